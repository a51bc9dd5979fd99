"""An assignment's settings as JSON, checked by the form on its settings page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, Field, StrictFloat, StrictInt, model_validator

from grading.api.errors import Refusal
from grading.api.inputs import NO_NUL, Id, Input, Text, example, optional, problems_of
from grading.forms.assignments import AssignmentForm
from grading.forms.scales import ScaleFields
from grading.models import Assignment, Trait
from grading.services.assignments import exam_settings
from grading.services.assignments.conversion import Way
from grading.services.assignments.editing import Settings
from lsa_core import InputError
from lsa_core import scale as scales
from lsa_core.files.tables.rubrics.criteria import HEAVIEST_WEIGHT, LONGEST_NAME, MOST_CRITERIA

# The form takes labels with commas between them.
Label = Annotated[str, Field(pattern=r"^[^,]+$")]
Name = Annotated[str, Field(max_length=LONGEST_NAME, pattern=NO_NUL)]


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
    name: Name
    scale: ScaleIn
    weight: Annotated[StrictFloat, Field(ge=0, le=HEAVIEST_WEIGHT)] = 1
    levels: dict[str, Text] = Field({}, description="Descriptions, by grade.")
    level_names: dict[str, Name] = optional(
        "By grade. Only these grades are offered as levels, so 10, 8, 5 and 0 may be named on a "
        "scale of 0 to 10. Left out, they stay while the scale does."
    )

    def for_engine(self, stored: Trait | None, place: str) -> scales.Trait:
        if not self.name.strip():
            raise Refusal(422, problems=[(f"{place}.name", "This field is required.")])
        form = ScaleFields(self.scale.typed())
        if not form.is_valid():
            raise Refusal(422, problems=[(f"{place}.scale", why) for _, why in problems_of(form)])
        scale, names = form.cleaned_data["scale"], self.level_names
        if names is None:
            names = stored.level_names if stored and stored.scale == scale else {}
        levels = _by_label(self.levels, scale, f"{place}.levels")
        return scales.Trait(
            self.name.strip(),
            scale,
            self.weight,
            levels={label: text for label, text in levels.items() if text},
            level_names=_by_label(names, scale, f"{place}.level_names"),
        )


class AssignmentFields(Input):
    title: str = optional()
    prompt: str = optional()
    scale: ScaleIn = optional()
    traits: Annotated[list[TraitIn], Field(max_length=MOST_CRITERIA)] = optional(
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
    blind_assistants: bool = optional("Assistants are shown no score.")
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
    exam_settings.check_change(assignment, given)
    if "domain_text_ids" in given:
        given["domain_texts"] = given.pop("domain_text_ids")
    # A program states its scale, which therefore never follows from the rubric.
    typed = {**AssignmentForm(None, assignment).initial, "overall": assignment.overall}
    typed |= {"domain_texts": [], **given, **(body.scale.typed() if body.scale else {})}
    form = AssignmentForm(typed, assignment)
    if not form.is_valid():
        raise Refusal(422, problems=_problems(form))
    whole = form.settings
    fields = {**whole.fields, "overall": typed["overall"]}
    settings = Settings(
        {name: value for name, value in fields.items() if name in body.model_fields_set},
        domain_texts=whole.domain_texts if "domain_texts" in given else None,
    )
    return settings if body.traits is None else _with_traits(settings, assignment, body.traits)


def _with_traits(settings: Settings, assignment: Assignment, traits: Sequence[TraitIn]) -> Settings:
    stored = assignment.traits.in_bulk() if assignment.pk else {}
    named = [trait.id for trait in traits if trait.id]
    if len(named) > len(set(named) & stored.keys()):
        raise Refusal(422, problems=[("traits", "Each id must be a different trait of this one.")])
    by_name = {trait.name.casefold(): pk for pk, trait in stored.items() if pk not in named}
    ids = [trait.id or by_name.get(trait.name.strip().casefold()) for trait in traits]
    kept = list(filter(None, ids))
    if len(kept) > len(set(kept)):
        raise Refusal(422, problems=[("traits", "Give each trait a name of its own.")])
    rows = [
        (pk, trait.for_engine(stored.get(pk), f"traits.{number}"))
        for number, (pk, trait) in enumerate(zip(ids, traits, strict=True))
    ]
    return replace(settings, traits=rows, removed_traits=stored.keys() - kept)


def _by_label(texts: Mapping[str, str], scale: scales.Scale, place: str) -> dict[str, str]:
    """Under each grade as the scale writes it."""
    try:
        found = {scale.label(scale.parse(at)): " ".join(text.split()) for at, text in texts.items()}
    except InputError as error:
        raise Refusal(422, problems=[(place, str(error))]) from error
    if len(found) < len(texts):
        raise Refusal(422, problems=[(place, "A grade is given twice.")])
    return found


def _problems(form: AssignmentForm) -> Iterator[tuple[str, str]]:
    names = dict.fromkeys(ScaleFields.base_fields, "scale") | {"domain_texts": "domain_text_ids"}
    return ((names.get(name, name), message) for name, message in problems_of(form))
