from typing import Any

from django import forms

from grading.forms.imports import FilesField
from grading.models import Assignment, Course


class UsedByForm(forms.Form):
    used_by = forms.ModelMultipleChoiceField(
        Assignment.objects.none(),
        label="Use for these assignments",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    staff_only = forms.BooleanField(
        label="Keep from students",
        help_text="For your notes or a model answer, which then only teach the model. Otherwise "
        "students can read and search the whole text, and their feedback quotes it.",
        required=False,
    )

    def __init__(self, course: Course, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field: Any = self.fields["used_by"]
        field.queryset = course.assignments.order_by("-pk")


class TextFilesForm(UsedByForm):
    files = FilesField(label="Drop files here, or choose them")  # type: ignore[assignment]


class TitleForm(UsedByForm):
    title = forms.CharField(max_length=255)


class PastedTextForm(TitleForm):
    text = forms.CharField(
        help_text="Start a line with # and a space to make it a section's heading.",
        widget=forms.Textarea(attrs={"rows": 10}),
    )
