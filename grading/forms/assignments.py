"""An assignment's settings, its rubric, and the questions asked before copying or deleting it."""

from datetime import datetime
from operator import itemgetter
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import QuerySet
from django.forms.models import model_to_dict

from grading.forms.rubric_grid import RubricGrid
from grading.forms.scales import ScaleFields, scale_initial
from grading.forms.text import LinesField
from grading.models import Assignment, Course, DomainText, Trait
from grading.services.assignments.conversion import Way
from grading.services.assignments.editing import Settings, version_of
from grading.services.assignments.exam_settings import SET_BY_EXAM
from lsa_core import InputError, limits
from lsa_core.scoring.levels import is_plain_sum
from lsa_core.text.language import LANGUAGES

MOST_ATTEMPTS = 1000
# A date at either end of the calendar cannot be shown in every time zone.
DUE_YEARS = range(1970, 3000)
FIELDS = [
    *("title", "prompt", "domain_texts", "overall", "min_words", "max_words", "is_open", "due_at"),
    *("accepts_late", "attempts", "practice", "hide_names", "language", "method", "mechanics"),
    *("totals_by_percent", "proofreading", "blind_assistants"),
]
# Folded away on the page, until one of them has an error.
MORE = {"attempts", "min_words", "max_words", "language", "method"}
# A total whose scale is the rubric's own, and follows it. It is stored as any other total.
SUM = "sum"


class DueField(forms.DateTimeField):
    def __init__(self, **options: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
        super().__init__(required=False, widget=widget, **options)

    def validate(self, value: datetime | None) -> None:
        if value and value.year not in DUE_YEARS:
            raise forms.ValidationError(f"Check the year: {value.year} cannot be right.")


class AssignmentForm(ScaleFields):
    last_seen = forms.CharField(required=False, widget=forms.HiddenInput)
    title = forms.CharField(max_length=200)
    prompt = LinesField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="The question as students see it. Text copied from it earns no marks.",
    )
    domain_texts = forms.ModelMultipleChoiceField(
        DomainText.objects.none(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label="Readings",
        help_text="Students can read these, except those that are kept to staff.",
    )
    overall = forms.ChoiceField(
        label="The essay's grade is",
        choices=[
            (SUM, "The rubric's total"),
            (
                Assignment.Overall.TOTAL,
                "The total, turned into a percentage, letter or other grade",
            ),
            (Assignment.Overall.GRADED, "One that I give separately"),
        ],
        widget=forms.RadioSelect,
    )
    totals_by_percent = forms.BooleanField(
        label="Give letters by the total's percentage",
        required=False,
        help_text="90% is an A, 80% a B, and under 60% an F. Otherwise the letters are spread "
        "evenly over the possible totals.",
    )
    min_words = forms.IntegerField(
        label="Fewest words", required=False, min_value=1, max_value=limits.ESSAY_WORDS
    )
    max_words = forms.IntegerField(
        label="Most words", required=False, min_value=1, max_value=limits.ESSAY_WORDS
    )
    is_open = forms.BooleanField(label="Students can submit", required=False)
    due_at = DueField(
        label="Due",
    )
    accepts_late = forms.BooleanField(label="Accept late essays, marked as late", required=False)
    attempts = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_ATTEMPTS,
        widget=forms.NumberInput({"placeholder": "Any"}),
    )
    practice = forms.BooleanField(
        required=False,
        help_text="Students get an automatic estimate and feedback at once, with no release.",
    )
    hide_names = forms.BooleanField(label="Hide students' names while grading", required=False)
    blind_assistants = forms.BooleanField(
        label="Hide suggested grades from assistants", required=False
    )
    language = forms.ChoiceField(
        required=False,
        choices=[("", "Detect from the essays"), *sorted(LANGUAGES.items(), key=itemgetter(1))],
    )
    method = forms.ChoiceField(
        label="Suggested grades go by",
        widget=forms.RadioSelect,
        choices=[
            ("neural", "Content, wording and grammar (neural). The most accurate in English."),
            ("full", "Content, wording and spelling (full)."),
            ("classic", "The ten most alike graded essays, and length (classic)."),
        ],
    )
    mechanics = forms.BooleanField(
        label="Spelling and grammar count in suggested grades",
        required=False,
        help_text="Turn this off if you do not grade them, as for language learners.",
    )
    proofreading = forms.BooleanField(
        label="Mark errors of spelling and grammar",
        required=False,
        help_text="You see them as you grade, and can dismiss any. Students see them with their "
        "mark, or at once in practice. This changes no grade.",
    )

    def __init__(self, data: Any, assignment: Assignment) -> None:
        """The assignment may be an unsaved one, which gives the defaults."""
        initial = model_to_dict(assignment, FIELDS) | scale_initial(assignment.scale)
        initial["last_seen"] = version_of(assignment) if assignment.pk else ""
        traits = list(assignment.traits.all()) if assignment.pk else []
        initial["overall"] = SUM if _follows_rubric(assignment, traits) else assignment.overall
        super().__init__(data, initial=initial)
        self.assignment = assignment
        for name in SET_BY_EXAM if assignment.exam_id else ():
            del self.fields[name]
        texts: Any = self.fields["domain_texts"]
        texts.queryset = assignment.course.domain_texts.only("title", "course")
        self.grid = RubricGrid.of(traits, data)

    def clean_prompt(self) -> str:
        return "\n".join(self.cleaned_data["prompt"].splitlines())

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.grid.is_valid():
            raise forms.ValidationError("Nothing is saved yet. Correct the rubric, where it says.")
        traits = [trait for _, trait in self.grid.traits]
        if not traits:
            data["overall"] = Assignment.Overall.GRADED
        if data.get("overall") != SUM:
            return super().clean()
        stored = self.assignment.scale
        data["overall"] = Assignment.Overall.TOTAL
        try:
            keep = self.assignment.pk and is_plain_sum(traits, stored)
            data["scale"] = stored if keep else self.grid.total()
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return None

    @property
    def more_has_errors(self) -> bool:
        """A refusal of the whole form may be about the word limits."""
        return not self.errors.keys().isdisjoint({*MORE, NON_FIELD_ERRORS})

    @property
    def differences(self) -> list[str]:
        """What a valid form would change in the stored settings, by name."""
        settings, stored = self.settings, self.assignment
        names = [str(self[name].label) for name in FIELDS if name in self.changed_data]
        if settings.fields["scale"] != stored.scale:
            names.append("Scale")
        if list(settings.traits) != [(one.pk, one.for_engine()) for one in stored.traits.all()]:
            names.append("Rubric")
        return names

    @property
    def settings(self) -> Settings:
        fields = {name: self.cleaned_data[name] for name in FIELDS if name in self.fields}
        fields["scale"] = self.cleaned_data["scale"]
        domain_texts = list(fields.pop("domain_texts"))
        return Settings(
            fields,
            domain_texts=domain_texts,
            traits=self.grid.traits,
            removed_traits=[trait.pk for trait in self.grid.removed],
        )


def _follows_rubric(assignment: Assignment, traits: list[Trait]) -> bool:
    """A first rubric is totalled by default, unless there are grades on the present scale."""
    if not traits:
        return not (assignment.pk and assignment.essays.filter(grade__isnull=False).exists())
    totalled = assignment.overall == Assignment.Overall.TOTAL
    return totalled and is_plain_sum([trait.for_engine() for trait in traits], assignment.scale)


class CarryOverForm(forms.Form):
    """The answer to `rescaling.ChoiceNeeded`, which comes with the settings sent again."""

    way = forms.TypedChoiceField(choices=[(way.value, way.value) for way in Way], coerce=Way)
    token = forms.CharField()

    @property
    def answer(self) -> tuple[Way | None, str]:
        if not self.is_valid():
            return None, ""
        return self.cleaned_data["way"], self.cleaned_data["token"]


class CourseChoice(forms.ModelChoiceField):
    def label_from_instance(self, course: Any) -> str:
        return str(course.title_and_term)


class CopyForm(forms.Form):
    course = CourseChoice(None, label="Copy it to", empty_label=None)
    title = forms.CharField(max_length=200)
    with_essays = forms.BooleanField(
        label="Bring the graded essays",
        required=False,
        initial=True,
        help_text="They become examples that train the copy's model, without their authors, files "
        "or comments. If they were picked, others come too, ungraded, to show what is typical. "
        "That course's staff can read them, with any name written in the text.",
    )

    def __init__(self, data: Any, assignment: Assignment, courses: QuerySet[Course]) -> None:
        super().__init__(data, initial={"title": assignment.title})
        choice: Any = self.fields["course"]
        choice.queryset = courses.filter(archived=False).order_by("-pk")


class DeleteForm(forms.Form):
    title = forms.CharField(label="Type the assignment's title to confirm")

    def __init__(self, data: Any, assignment: Assignment) -> None:
        super().__init__(data)
        self.assignment = assignment

    def clean_title(self) -> str:
        if (
            self.cleaned_data["title"].casefold().split()
            != self.assignment.title.casefold().split()
        ):
            raise forms.ValidationError(f"That is not the title. Type '{self.assignment.title}'.")
        return self.assignment.title
