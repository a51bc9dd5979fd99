from typing import Any

from django import forms

from grading.models import Student


class ClassListForm(forms.Form):
    text = forms.CharField(
        label="Paste the list",
        help_text="One student to a line, with an id or email if you like, or cells from a sheet.",
        required=False,
        strip=False,
        widget=forms.Textarea(attrs={"rows": 6}),
    )
    file = forms.FileField(label="Or drop a table or a gradebook export here", required=False)

    def clean(self) -> None:
        given = [self.cleaned_data.get("text", "").strip(), self.cleaned_data.get("file")]
        if not self.errors and sum(map(bool, given)) != 1:
            raise forms.ValidationError("Either paste a list or choose a file.")


class StudentForm(forms.Form):
    name = forms.CharField(max_length=200, required=False)
    external_id = forms.CharField(label="Student id", max_length=200, required=False)
    email = forms.CharField(max_length=254, required=False)


class LineField(forms.ModelChoiceField):
    def label_from_instance(self, student: Any) -> str:
        return describe(student)


class JoinForm(forms.Form):
    other = LineField(Student.objects.none(), label="The same person as", empty_label="Choose…")

    def __init__(self, student: Student, data: Any) -> None:
        super().__init__(data)
        others = student.course.students.exclude(pk=student.pk).select_related("user")
        field: Any = self.fields["other"]
        field.queryset = others.filter(user=None) if student.user_id else others


def describe(student: Student) -> str:
    """A student's name, with what tells them from a namesake."""
    account = f"account {student.user.username}" if student.user else ""
    details = ", ".join(filter(None, [student.name and student.external_id, account]))
    return f"{student} ({details})" if details else str(student)
