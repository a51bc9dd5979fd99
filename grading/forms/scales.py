"""A scale and a rubric's traits, as an instructor types them."""

from typing import Any

from django import forms

from grading.models import Trait
from lsa_core import InputError
from lsa_core import scale as scales

MOST_TRAITS = 30


class ScaleFields(forms.Form):
    """Leaves a `Scale` in `cleaned_data["scale"]`."""

    kind = forms.ChoiceField(
        label="Grades are",
        choices=[("numbers", "Numbers"), ("labels", "Letters or words")],
        widget=forms.RadioSelect,
    )
    low = forms.FloatField(label="Lowest", required=False)
    high = forms.FloatField(label="Highest", required=False)
    step = forms.FloatField(label="In steps of", required=False)
    labels = forms.CharField(
        label="Grades, from the lowest up",
        required=False,
        max_length=2000,
        help_text="With commas between them, as in F, D, C, B, A.",
    )

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors.keys() & ScaleFields.base_fields.keys():
            return
        ends = [data["low"], data["high"], data["step"]]
        try:
            if data["kind"] == "labels":
                data["scale"] = scales.Scale.labelled(data["labels"].strip(" ,").split(","))
            elif None in ends:
                raise InputError("Give the lowest grade, the highest, and the step between grades.")
            else:
                data["scale"] = scales.Scale(*ends)
        except InputError as error:
            self.add_error("labels" if data["kind"] == "labels" else "high", str(error))


class TraitForm(ScaleFields):
    """Leaves the engine's `Trait` in `cleaned_data["trait"]`."""

    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(label="Trait", max_length=100)
    weight = forms.FloatField(min_value=0, max_value=1e6, initial=1)
    levels = forms.CharField(
        label="Level descriptions",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One grade to a line, as in '4: Every claim is supported.'",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = scale_initial(scales.Scale(1, 4)) | dict(self.initial)

    def has_changed(self) -> bool:
        """A trait that was added and left blank is ignored."""
        return bool({"name", "levels"} & set(self.changed_data))

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not self.errors:
            try:
                levels = _levels(data["levels"], data["scale"])
            except InputError as error:
                raise forms.ValidationError({"levels": str(error)}) from error
            data["trait"] = scales.Trait(data["name"], data["scale"], data["weight"], levels)


TraitForms = forms.formset_factory(
    TraitForm, extra=0, can_delete=True, max_num=MOST_TRAITS, validate_max=True
)


def scale_initial(scale: scales.Scale) -> dict[str, str]:
    ends = {"low": scale.low, "high": scale.high, "step": scale.step}
    return {name: f"{value:.10g}" for name, value in ends.items()} | {
        "kind": "labels" if scale.labels else "numbers",
        "labels": ", ".join(scale.labels),
    }


def trait_initial(trait: Trait) -> dict[str, Any]:
    return scale_initial(trait.scale) | {
        "id": trait.pk,
        "name": trait.name,
        "weight": f"{trait.weight:.10g}",
        "levels": "\n".join(f"{label}: {text}" for label, text in _in_order(trait)),
    }


def _in_order(trait: Trait) -> list[tuple[str, str]]:
    # PostgreSQL does not keep the order of a JSON object's keys.
    return sorted(trait.levels.items(), key=lambda level: -trait.scale.parse(level[0]))


def _levels(text: str, scale: scales.Scale) -> dict[str, str]:
    levels: dict[str, str] = {}
    for line in filter(str.strip, text.splitlines()):
        grade, _, description = line.replace("：", ":", 1).partition(":")
        if not description.strip():
            raise InputError(f"Write '{line.strip()}' as a grade, a colon and its description.")
        label = scale.label(scale.parse(grade))
        if label in levels:
            raise InputError(f"The grade {label} is described twice.")
        levels[label] = description.strip()
    return levels
