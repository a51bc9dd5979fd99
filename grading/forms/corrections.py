"""Which button was pressed among an essay's corrections."""

from django import forms

from lsa_core.proofreading.correction import Kind


class DismissalForm(forms.Form):
    correction = forms.RegexField(r"\A[0-9]{1,9} \w+\Z", required=False)
    word = forms.CharField(required=False)
    kind = forms.TypedChoiceField(
        choices=[(kind.value, kind.label) for kind in Kind], coerce=Kind, required=False
    )
    restore = forms.IntegerField(required=False)

    def clean_correction(self) -> tuple[int, str] | None:
        """Its start and its kind."""
        start, _, kind = self.cleaned_data["correction"].partition(" ")
        return (int(start), kind) if start else None
