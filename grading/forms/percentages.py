from typing import Any

from django import forms

from grading.models import Assignment
from grading.services.marks import percentages


class PercentagesForm(forms.Form):
    """What each label of an assignment's scale is worth, highest first."""

    def __init__(self, assignment: Assignment, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.labels = {f"percent_{n}": label for n, label in enumerate(assignment.scale_labels)}
        for name, label in reversed(self.labels.items()):
            percent = percentages.suggested(assignment, label)
            self.fields[name] = forms.FloatField(
                label=f"{label}, in percent",
                min_value=0,
                max_value=100,
                initial=None if percent is None else f"{percent:g}",
            )

    def by_label(self) -> dict[str, float]:
        return {label: self.cleaned_data[name] for name, label in self.labels.items()}
