from typing import Any

from django import forms
from django.db.models.functions import Coalesce

from grading.forms.imports import FilesField
from grading.models import Assignment, Course

# An exam's questions stay together.
NEWEST_FIRST = Coalesce("exam", "pk").desc()


class UsedByForm(forms.Form):
    used_by = forms.ModelMultipleChoiceField(
        Assignment.objects.none(),
        label="Use for these assignments",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    shared = forms.BooleanField(
        label="Share with students",
        help_text="They can then read and search the whole text, and their feedback points to it. "
        "Leave this off for your notes or a model answer, which then only teach the model.",
        required=False,
    )

    def __init__(self, course: Course, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field: Any = self.fields["used_by"]
        field.queryset = course.assignments.filter(is_exam=False).order_by(NEWEST_FIRST, "position")

    def choices(self, *, unticked: bool | None = None) -> dict[str, Any]:
        """As the services take them. `unticked` is `staff_only` when the box is left empty."""
        chosen = dict(self.cleaned_data)
        chosen["staff_only"] = False if chosen.pop("shared") else unticked
        return chosen


class TextFilesForm(UsedByForm):
    files = FilesField(label="Drop files here, or choose them")  # type: ignore[assignment]


class TitleForm(UsedByForm):
    title = forms.CharField(max_length=255)


class PastedTextForm(TitleForm):
    text = forms.CharField(
        help_text="Start a line with # and a space to make it a section's heading.",
        widget=forms.Textarea(attrs={"rows": 10}),
    )
