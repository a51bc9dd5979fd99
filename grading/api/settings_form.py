"""An assignment's settings as JSON, checked by the form on its settings page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, Field, StrictFloat, StrictInt, model_validator

from grading.api.errors import Refusal
from grading.api.inputs import Id, Input, example, optional, problems_of
from grading.forms.assignments import AssignmentForm
from grading.forms.scales import MOST_TRAITS, ScaleFields, trait_initial
from grading.models import Assignment
from grading.services.assignments.conversion import Way
from grading.services.assignments.editing import Settings

# The form takes labels with commas between them, and a level as "label: description".
Label = Annotated[str, Field(pattern=r"^[^,]+$")]
LevelLabel = Annotated[str, Field(pattern=r"^[^:：\n]+$")]


class ScaleIn(Input):
    """Numbers from `low` to `high`, or else `labels` from the lowest up."""

    low: StrictFloat = optional()
    high: StrictFloat = optional()
    step: StrictFloat = 1
    labels: list[Label] = []

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        # A labelled scale that was read from the API has these numbers, and may be sent back.
        implied = {"low": 0, "high": len(self.labels) - 1, "step": 1}
        if self.labels and not self.given("labels").items() <= implied.items():
            raise ValueError("Give numbers or labels, not both.")
        return self

    def typed(self) -> dict[str, Any]:
        kind = "labels" if self.labels else "numbers"
        return self.model_dump() | {"kind": kind, "labels": ",".join(self.labels)}


class TraitIn(Input):
    id: Id = optional("Needed only to rename a trait: otherwise it is known by its name.")
    name: str
    scale: ScaleIn
    weight: StrictFloat = 1
    levels: dict[LevelLabel, str] = Field({}, description="Descriptions, by grade.")

    def typed(self, ids: dict[str, int]) -> dict[str, Any]:
        levels = (" ".join(f"{grade}: {text}".split()) for grade, text in self.levels.items())
        return self.scale.typed() | {
            "id": self.id or ids.get(self.name.strip().casefold()),
            "name": self.name,
            "weight": self.weight,
            "levels": "\n".join(levels),
        }


class AssignmentFields(Input):
    title: str = optional()
    prompt: str = optional()
    scale: ScaleIn = optional()
    traits: Annotated[list[TraitIn], Field(max_length=MOST_TRAITS)] = optional(
        "The whole rubric: a trait that is left out is removed."
    )
    overall: Assignment.Overall = optional("`total` makes it the traits' weighted total.")
    totals_by_percent: bool = optional("A total becomes a letter by the usual percentages.")
    domain_text_ids: list[Id] = optional()
    min_words: StrictInt | None = optional()
    max_words: StrictInt | None = optional()
    is_open: bool = optional("Students can submit.")
    due_at: AwareDatetime | None = optional()
    accepts_late: bool = optional()
    attempts: StrictInt | None = optional("Null allows any number.")
    practice: bool = optional("Students see an estimate and feedback at once.")
    hide_names: bool = optional()
    language: str = optional("A code such as `en`. Empty detects it.")
    method: Assignment.Method = optional()
    mechanics: bool = optional("Spelling and mechanics count.")
    proofreading: bool = optional("Errors are marked in the text. It changes no score.")


class NewAssignment(AssignmentFields):
    model_config = example(title="Why are there seasons?", scale={"low": 1, "high": 6})

    title: str
    scale: ScaleIn


class CarryOver(Input):
    way: Way
    token: str


class AssignmentChanges(AssignmentFields):
    model_config = example(max_words=500)

    carry_over: CarryOver = optional("The answer to a 409: what becomes of the grades given.")


def settings_for(assignment: Assignment, body: AssignmentFields) -> Settings:
    """Only what the body mentions. The assignment may be an unsaved one."""
    given = body.given("scale", "traits", "carry_over")
    if "domain_text_ids" in given:
        given["domain_texts"] = given.pop("domain_text_ids")
    typed = {**AssignmentForm(None, assignment).initial, "domain_texts": [], **given}
    if body.scale:
        typed |= body.scale.typed()
    if body.traits is not None:
        typed |= _typed_traits(assignment, body.traits)
    form = AssignmentForm({"traits-TOTAL_FORMS": 0, "traits-INITIAL_FORMS": 0} | typed, assignment)
    if not form.is_valid():
        raise Refusal(422, problems=_problems(form))
    whole = form.settings
    return replace(
        whole,
        fields={
            name: value for name, value in whole.fields.items() if name in body.model_fields_set
        },
        domain_texts=whole.domain_texts if "domain_texts" in given else None,
    )


def _typed_traits(assignment: Assignment, traits: Sequence[TraitIn]) -> dict[str, Any]:
    stored = list(assignment.traits.all()) if assignment.pk else []
    named = [trait.id for trait in traits if trait.id]
    if len(named) > len(set(named) & {trait.pk for trait in stored}):
        raise Refusal(422, problems=[("traits", "Each id must be a different trait of this one.")])
    ids = {trait.name.casefold(): trait.pk for trait in stored if trait.pk not in named}
    rows = [trait.typed(ids) for trait in traits]
    kept = [row["id"] for row in rows if row["id"]]
    if len(kept) > len(set(kept)):
        raise Refusal(422, problems=[("traits", "Give each trait a name of its own.")])
    rows += [trait_initial(trait) | {"DELETE": True} for trait in stored if trait.pk not in kept]
    cells = {f"traits-{n}-{name}": row[name] for n, row in enumerate(rows) for name in row}
    return cells | {"traits-TOTAL_FORMS": len(rows), "traits-INITIAL_FORMS": len(rows)}


def _problems(form: AssignmentForm) -> Iterator[tuple[str, str]]:
    parts = [("", form), *((f"traits.{n}.", trait) for n, trait in enumerate(form.traits))]
    names = dict.fromkeys(ScaleFields.base_fields, "scale") | {"domain_texts": "domain_text_ids"}
    for prefix, part in parts:
        for name, message in problems_of(part):
            yield prefix + names.get(name, name), message
