"""A person's grade, and the adjustments for one student."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms

from grading.forms.assignments import DueField
from grading.forms.text import LinesField
from grading.models import Adjustment, Assignment, Essay, Grade, Trait
from grading.services.marks import grades
from grading.services.modelling import versions
from lsa_core import InputError
from lsa_core.scale import Scale

MOST_BUTTONS = 13
LONGEST_COMMENT = 20_000


class Segmented(forms.RadioSelect):
    template_name = "review/_segmented.html"

    def __init__(self, labels: list[str], levels: Mapping[str, str]) -> None:
        super().__init__(choices=[(label, label) for label in labels])
        self.levels = levels

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["title"] = self.levels.get(value, False)
        return option


class GradeField(forms.CharField):
    """A row of buttons for a short scale, and a box to type in for a long one."""

    def __init__(self, scale: Scale, levels: Mapping[str, str], **options: Any) -> None:
        self.scale = scale
        labels = [scale.label(point) for point in scale.points]
        if len(labels) <= MOST_BUTTONS:
            options["widget"] = Segmented(labels, levels)
        else:
            options["widget"] = forms.TextInput({"autocomplete": "off"})
            options["help_text"] = f"On the scale of {scale}."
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
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, essay: Essay, data: Any = None, start: Grade | None = None) -> None:
        """`start` is the grade to fill the form in from."""
        super().__init__(data, label_suffix="")
        assignment = essay.assignment
        self.traits: list[Trait] = list(assignment.traits.all())
        totalled = bool(self.traits) and assignment.overall == Assignment.Overall.TOTAL
        for trait in self.traits:
            field = GradeField(trait.scale, trait.levels, label=trait.name, required=totalled)
            self.fields[f"trait_{trait.key}"] = field
            self.fields[f"comment_{trait.key}"] = LinesField(
                label=f"Comment on {trait.name}",
                required=False,
                max_length=LONGEST_COMMENT,
                widget=forms.Textarea({"rows": 1, "data-criterion": trait.key}),
            )
        if not totalled:
            label = "Overall grade" if self.traits else "Grade"
            self.fields["value"] = GradeField(assignment.scale, {}, label=label)
        request = grades.request_to_answer(essay)
        if request:
            self.fields["reply"] = LinesField(
                label="Your reply to the request",
                max_length=LONGEST_COMMENT,
                widget=forms.Textarea({"rows": 3}),
                required=not request.reply,
                initial=request.reply,
                help_text=request.reply and "The student has not seen it yet. Check that it fits.",
            )
        self.order_fields([name for name in self.fields if name not in ("comment", "reply")])
        scales = json.dumps(versions.model_settings(assignment)["scales"], sort_keys=True)
        self.initial = {"last_seen": grades.latest_id(essay), "scales": scales}
        if start:
            self.initial["comment"] = start.comment
            self.initial |= {f"comment_{key}": text for key, text in start.trait_comments.items()}
            if not essay.blind:
                traits = {f"trait_{key}": value for key, value in start.traits.items()}
                self.initial |= {"value": start.value, **traits}

    def clean(self) -> None:
        if self.cleaned_data.get("scales", "") not in ("", self.initial["scales"]):
            # They have now been told, so saving again is a choice.
            self.data["scales"] = self.initial["scales"]  # type: ignore[index]
            raise forms.ValidationError(
                "The scale or rubric changed while you had this essay open, so your grade is "
                "not saved yet. Check it, and save again."
            )

    def entry(self) -> grades.Entry:
        data = self.cleaned_data
        traits = {trait.key: data[f"trait_{trait.key}"] for trait in self.traits}
        return grades.Entry(
            value=data.get("value"),
            traits={key: value for key, value in traits.items() if value is not None},
            trait_comments={key: data[f"comment_{key}"] for key in traits},
            comment=data["comment"],
            reply=data.get("reply", ""),
        )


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


class RoundForm(forms.Form):
    until = forms.IntegerField(min_value=1)


class SeenMarkForm(forms.Form):
    mark = forms.FloatField()
