"""A person's grade, and the adjustments for one student."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.http import QueryDict

from grading.forms import grade_rows, ticks
from grading.forms.assignments import DueField
from grading.forms.text import LinesField
from grading.models import Adjustment, Assignment, Essay, Grade, Trait
from grading.services.base import answer_keys
from grading.services.base.coursework import Coursework
from grading.services.marks import grades, running_total
from grading.services.marks.rubric import Rubric
from grading.services.marks.running_total import RunningTotal
from grading.services.marks.suggestions import Suggestion
from grading.services.modelling import model_sources
from lsa_core import InputError
from lsa_core.scale import Scale

LONGEST_COMMENT = 20_000


class GradeField(forms.CharField):
    def __init__(self, scale: Scale, **options: Any) -> None:
        self.scale = scale
        super().__init__(error_messages={"required": "Give a grade."}, **options)

    def prepare_value(self, value: Any) -> Any:
        return self.scale.label(value) if isinstance(value, int | float) else value

    def clean(self, value: Any) -> float | None:
        typed = super().clean(value)
        try:
            return self.scale.parse(typed) if typed else None
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class GradeForm(forms.Form):
    last_seen = forms.IntegerField(widget=forms.HiddenInput)
    scales = forms.CharField(widget=forms.HiddenInput, required=False)
    comment = LinesField(
        label="Comment for the student",
        required=False,
        max_length=LONGEST_COMMENT,
        widget=forms.Textarea({"rows": 1, "placeholder": "Comment for the student", "dir": "auto"}),
    )

    def __init__(self, essay: Essay, data: Any = None, start: Grade | None = None) -> None:
        """`start` is the grade to fill the form in from."""
        super().__init__(data, label_suffix="")
        assignment = essay.assignment
        self.traits: list[Trait] = list(assignment.traits.all())
        self.rubric = Rubric.of(assignment, self.traits)
        totalled = bool(self.traits) and assignment.overall == Assignment.Overall.TOTAL
        for trait in self.traits:
            field = GradeField(trait.scale, label=trait.name, required=totalled)
            self.fields[f"trait_{trait.key}"] = field
            self.fields[f"comment_{trait.key}"] = LinesField(
                label=f"Comment on {trait.name}",
                required=False,
                max_length=LONGEST_COMMENT,
                widget=forms.Textarea({"rows": 2, "data-criterion": trait.key, "dir": "auto"}),
            )
        self.key = answer_keys.of(assignment)
        self.ticks_give_grade = self.key is not None and self.key.sets_grade
        if self.key:
            self.fields |= ticks.fields(self.key)
        if self.ticks_give_grade:
            label = "Or give a grade yourself"
            self.fields["value"] = GradeField(assignment.scale, label=label, required=False)
        elif not totalled:
            label = "Overall grade" if self.traits else "Grade"
            self.fields["value"] = GradeField(assignment.scale, label=label)
        request = grades.request_to_answer(essay)
        if request:
            self.fields["reply"] = LinesField(
                label="Your reply to the request",
                max_length=LONGEST_COMMENT,
                widget=forms.Textarea({"rows": 3}),
                required=not request.reply,
                error_messages={"required": "Write a reply. The student gets it with the mark."},
                initial=request.reply,
                help_text=request.reply and "The student has not seen it yet. Check that it fits.",
            )
        scales = json.dumps(model_sources.model_settings(assignment)["scales"], sort_keys=True)
        scales += self.key.meaning if self.key else ""
        self.initial = {"last_seen": grades.latest_id(essay), "scales": scales}
        if start:
            self.initial["comment"] = start.comment
            self.initial |= {f"comment_{key}": text for key, text in start.trait_comments.items()}
            if not essay.blind:
                traits = {f"trait_{key}": value for key, value in start.traits.items()}
                by_hand = None if start.by_points and self.ticks_give_grade else start.value
                self.initial |= {"value": by_hand, **traits}
                self.initial |= ticks.initial(self.key, start.ticks) if self.key else {}

    def clean(self) -> None:
        if self.cleaned_data.get("scales", "") not in ("", self.initial["scales"]):
            # They have now been told, so saving again is a choice.
            self.data["scales"] = self.initial["scales"]  # type: ignore[index]
            changed = "scale, rubric or key points" if self.key else "scale or rubric"
            raise forms.ValidationError(
                f"The {changed} changed while you had this essay open, so your grade is "
                "not saved yet. Check it, and save again."
            )

    def rows(self, suggestion: Suggestion | None) -> list[grade_rows.Row]:
        rows = []
        for trait in self.traits:
            found = suggestion.traits.get(trait.key) if suggestion else None
            suggested = trait.nearest_level_grade(found.value) if found else None
            field, comment = self[f"trait_{trait.key}"], self[f"comment_{trait.key}"]
            rows.append(grade_rows.row(field, trait.scale, suggested, trait, comment))
        if "value" in self.fields:
            suggested = suggestion.value if suggestion and not self.ticks_give_grade else None
            rows.append(grade_rows.row(self["value"], self.rubric.scale, suggested))
        return rows

    def entry(self) -> grades.Entry:
        data = self.cleaned_data
        traits = {trait.key: data[f"trait_{trait.key}"] for trait in self.traits}
        return grades.Entry(
            value=data.get("value"),
            traits={key: value for key, value in traits.items() if value is not None},
            trait_comments={key: data[f"comment_{key}"] for key in traits},
            ticks=ticks.given(self.key, data) if self.key else {},
            comment=data["comment"],
            reply=data.get("reply", ""),
        )


def with_suggestions_accepted(sent: QueryDict) -> QueryDict:
    """A row that was left alone takes the suggestion that the page showed, and never a newer.

    Not so a key point beside a grade that is given by hand, which may well be against its tick.
    """
    data = sent.copy()
    by_hand = "ticks_give_grade" in sent and sent.get("value", "").strip()
    for name in sent:
        row = name.removeprefix("suggested_")
        is_overruled = by_hand and row.startswith(ticks.PREFIX)
        if row != name and not data.get(row, "").strip() and not is_overruled:
            data[row] = sent.get(name, "")
    return data


def total_so_far(
    rubric: Rubric, typed: Mapping[str, Any], answer_key: answer_keys.Key | None = None
) -> RunningTotal | None:
    """What is not a grade, as while it is being typed, counts as not yet given."""
    if answer_key and answer_key.sets_grade:
        return ticks.total_so_far(answer_key, typed)
    given = {}
    for key, trait in rubric.summed.items():
        with suppress(InputError):
            given[key] = trait.scale.parse(typed.get(f"trait_{key}") or "")
    return running_total.of(rubric, given)


class AdjustmentForm(forms.ModelForm):
    due_at = DueField(label="Extend the due date to")

    class Meta:
        model = Adjustment
        fields = ["due_at", "extra_attempts", "penalty", "excused", "note"]
        labels = {
            "penalty": "Late penalty",
            "excused": "Excused from this assignment",
        }
        help_texts = {
            "penalty": "Points taken off, or steps on a scale of letters. The student sees it "
            "beside their mark, and it never changes the grade that the model learns from.",
            "excused": "Their essay is left out of the queue and of releases.",
        }

    def offer_revision_date(self, work: Coursework) -> None:
        # A page from before the invitation has no such box, which must not read as an emptied one.
        if self.is_bound and "revise_by" not in self.data:
            return
        for_group = " It is their whole group's." if work.latest_id in work.shared_ids else ""
        due_at = work.next_revision.revision_due_at
        self.fields["revise_by"] = DueField(
            label="Their revised draft is due",
            initial=due_at and due_at.replace(second=0, microsecond=0),
            show_hidden_initial=True,
            help_text=f"Empty it for no date. Earlier drafts keep any late penalty.{for_group}",
        )
        self.fields["due_at"].label = "Extend the first draft's due date to"
        self.order_fields(["revise_by"])

    def terms(self) -> dict[str, Any]:
        """Without a revision's date that was left as the page showed it. The class's invitation, or
        another member's page, may have moved that since."""
        terms = dict(self.cleaned_data)
        if "revise_by" not in self.changed_data:
            terms.pop("revise_by", None)
        return terms


class SeenMarkForm(forms.Form):
    mark = forms.FloatField()
