from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import Any

from django import forms
from django.core import signing
from django.db.models import QuerySet

from grading.forms.text import LinesField
from grading.models import Course, Essay, Student
from grading.services.people import class_lists
from lsa_core.files.class_lists import Listed
from lsa_core.files.people import Id, Person

# Past this, a list of every student would be too heavy a page, so the class is searched.
MOST_CHOICES = 600
EMPTY_MEMBER_FIELDS = 3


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


class PreviewForm(forms.Form):
    """A list as it was read, and a question for each line that may be someone already listed."""

    lines = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, course: Course, listed: Sequence[Listed], data: Any = None) -> None:
        packed = signing.dumps([astuple(line) for line in listed], compress=True)
        super().__init__(data, initial={"lines": packed})
        self.changes = class_lists.plan(course, listed)
        for change in (change for change in self.changes if change.candidates):
            person = change.line.person
            details = ", ".join(filter(None, [person.name, person.id, person.email]))
            same = [(one.pk, f"The same person as {describe(one)}") for one in change.candidates]
            self.fields[f"line{change.index}"] = forms.TypedChoiceField(
                label=details,
                choices=[*same, (0, "A different student")],
                coerce=int,
                widget=forms.RadioSelect,
            )

    @staticmethod
    def unpack(data: Any) -> list[Listed]:
        """Raises BadSignature unless this site read the list."""
        return [
            Listed(row, Person(name, tuple(Id(*each) for each in ids), email), tuple(groups))
            for row, (name, ids, email, *_), groups in signing.loads(data.get("lines", ""))
        ]

    def chosen(self) -> dict[int, int]:
        doubtful = (change.index for change in self.changes if change.candidates)
        return {index: self.cleaned_data[f"line{index}"] for index in doubtful}


class StudentForm(forms.Form):
    name = forms.CharField(max_length=200, required=False)
    external_id = forms.CharField(label="Student id", max_length=200, required=False)
    email = forms.CharField(max_length=254, required=False)
    other_names = LinesField(
        label="Also known as",
        help_text="One name to a line. Uploads under these names go to this student too.",
        max_length=2000,
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
    )

    def clean_other_names(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cleaned_data["other_names"].splitlines())))


class Chooser:
    """The students to offer in a page's lists: all of them, or in a large class a search."""

    def __init__(self, course: Course, students: QuerySet[Student] | None = None) -> None:
        self.course = course
        self.students = (course.students if students is None else students).select_related("user")
        self._all = options(self.students[: MOST_CHOICES + 1])
        self.is_searched = len(self._all) > MOST_CHOICES

    def choices(self, shown: Student | None) -> list[tuple[int, str]]:
        if self.is_searched:
            return options([shown] if shown and shown.pk else [])
        return self._all


class StudentWidget(forms.Widget):
    template_name = "class_lists/_chooser_widget.html"

    def __init__(self, chooser: Chooser, blank: str) -> None:
        super().__init__()
        self.chooser, self.blank = chooser, blank

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        is_key = str(value).isdecimal() and len(str(value)) < 18
        shown = self.chooser.students.filter(pk=value).first() if is_key else None
        return super().get_context(name, value, attrs) | {
            "chooser": self.chooser,
            "blank": self.blank,
            "choices": self.chooser.choices(shown),
            "chosen": shown and shown.pk,
        }


def student_field(chooser: Chooser, blank: str, **settings: Any) -> forms.Field:
    widget = StudentWidget(chooser, blank)
    return forms.ModelChoiceField(chooser.students, widget=widget, **settings)


class JoinForm(forms.Form):
    def __init__(self, student: Student, data: Any) -> None:
        super().__init__(data)
        others = student.course.students.exclude(pk=student.pk)
        chooser = Chooser(student.course, others.filter(user=None) if student.user_id else others)
        self.fields["other"] = student_field(chooser, "Choose…", label="The same person as")


class AuthorsForm(forms.Form):
    def __init__(self, essay: Essay, data: Any) -> None:
        super().__init__(data)
        chooser, (first, *partners) = Chooser(essay.assignment.course), essay.authors()
        self.fields["author"] = student_field(chooser, "Choose…", label="Author", initial=first.pk)
        keys = [partner.pk for partner in partners] + [None] * EMPTY_MEMBER_FIELDS
        for number, key in enumerate(keys, 2):
            self.fields[f"member{number}"] = student_field(
                chooser, "Nobody", label=f"Group member {number}", initial=key, required=False
            )

    def students(self) -> list[Student]:
        return list(dict.fromkeys(filter(None, self.cleaned_data.values())))


def options(students: Iterable[Student]) -> list[tuple[int, str]]:
    return [(student.pk, describe(student)) for student in students]


def describe(student: Student) -> str:
    """A student's name, with what tells them from a namesake."""
    account = f"account {student.user.username}" if student.user else ""
    name = student.name or str(student)
    known_by = student.external_id or student.distinction or student.email
    details = ", ".join(filter(None, [student.name and known_by, account]))
    return f"{name} ({details})" if details else name
