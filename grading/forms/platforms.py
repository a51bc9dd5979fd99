from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.db.models import QuerySet

from grading.lms import remote
from grading.models import Assignment, Course
from grading.models.platforms import URL_LENGTH


def _require_https(url: str) -> None:
    URLValidator(message=f"'{url}' is not a web address.")(url)
    if not remote.origin(url):
        raise forms.ValidationError(f"'{url}' must start with https://")


def _url_field(label: str) -> forms.CharField:
    return forms.CharField(label=label, max_length=URL_LENGTH, validators=[_require_https])


class WordsField(forms.CharField):
    """A list, typed with spaces, commas or line ends between its items."""

    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return super().clean((value or "").replace(",", " ")).split()


class PlatformForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What your school calls it, such as Canvas.")
    origins = WordsField(
        label="Its addresses",
        help_text="Where people open it, one on each line. Grades are sent nowhere else.",
    )
    issuer = forms.CharField(label="Issuer, or platform ID", max_length=255)
    client_id = forms.CharField(label="Client ID", max_length=255)
    deployment_ids = WordsField(label="Deployment IDs", help_text="One on each line.")
    authentication_url = _url_field("Authentication request URL")
    token_url = _url_field("Access token URL")
    keys_url = _url_field("Public keyset URL")

    def clean_origins(self) -> list[str]:
        for url in self.cleaned_data["origins"]:
            _require_https(url)
        return sorted({remote.origin(url) for url in self.cleaned_data["origins"]})


class CodeForm(forms.Form):
    code = forms.CharField(label="Connection code", widget=forms.TextInput({"autocomplete": "off"}))


class CourseChoiceForm(forms.Form):
    course = forms.ModelChoiceField(
        Course.objects.none(),
        label="Where its essays and grades are kept",
        required=False,
        blank=True,
        empty_label="In a new course",
        widget=forms.RadioSelect,
    )

    def __init__(self, courses: QuerySet[Course], *args: Any) -> None:
        super().__init__(*args)
        field: Any = self.fields["course"]
        field.queryset = courses
        field.label_from_instance = lambda course: f"In {course.title_and_term}"


class AssignmentChoiceForm(forms.Form):
    assignment = forms.ModelChoiceField(Assignment.objects.none(), widget=forms.RadioSelect)

    def __init__(self, course: Course, *args: Any) -> None:
        super().__init__(*args)
        field: Any = self.fields["assignment"]
        field.queryset = course.assignments.filter(exam=None).order_by("-pk")


class QuickAssignmentForm(forms.Form):
    title = forms.CharField(max_length=200)
    prompt = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))
    scale = forms.CharField(
        initial="0-10", help_text="From lowest to highest, as in 1-6 or F,D,C,B,A."
    )
