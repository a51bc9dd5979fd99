"""A scale, as an instructor types it."""

from django import forms

from lsa_core import InputError
from lsa_core import scale as scales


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


def scale_initial(scale: scales.Scale) -> dict[str, str]:
    ends = {"low": scale.low, "high": scale.high, "step": scale.step}
    return {name: f"{value:.10g}" for name, value in ends.items()} | {
        "kind": "labels" if scale.labels else "numbers",
        "labels": ", ".join(scale.labels),
    }
