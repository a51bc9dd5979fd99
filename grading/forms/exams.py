"""An exam's settings and questions, its editor, and a request for its review."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms.models import model_to_dict
from django.http import QueryDict

from grading.forms.assignments import AssignmentForm
from grading.forms.student import DraftForm, ReviewRequestForm
from grading.forms.text import LinesField
from grading.models import Assignment
from grading.services.exams import setting
from lsa_core import InputError
from lsa_core.scale import Scale


class QuestionForm(forms.Form):
    """Leaves an `EditedQuestion` in `cleaned_data["question"]`."""

    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    prompt = LinesField(
        label="The question",
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        error_messages={"required": "Write the question, or remove it."},
    )
    marks = forms.FloatField(label="Marks", initial=5)
    step = forms.FloatField(label="In steps of", initial=1)

    def has_changed(self) -> bool:
        """A question that was added and left blank is ignored."""
        return "prompt" in self.changed_data

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.errors:
            try:
                scale = Scale(0, data["marks"], data["step"])
            except InputError as error:
                raise forms.ValidationError({"marks": str(error)}) from error
            data["question"] = setting.EditedQuestion(data["prompt"], scale, data["id"])


class OrderedForms(forms.BaseFormSet):
    ordering_widget = forms.HiddenInput


QuestionForms = forms.formset_factory(
    QuestionForm,
    formset=OrderedForms,
    extra=0,
    can_order=True,
    can_delete=True,
    max_num=setting.MOST_QUESTIONS,
    validate_max=True,
)


class ExamForm(forms.Form):
    last_seen = forms.CharField(required=False, widget=forms.HiddenInput)
    title = AssignmentForm.base_fields["title"]
    prompt = LinesField(
        label="Instructions",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="Students see these above the questions.",
    )
    is_open = forms.BooleanField(
        label="Students can see the questions and submit",
        required=False,
        help_text="Leave it closed until the exam starts, or if you will upload the answers.",
    )
    due_at = AssignmentForm.base_fields["due_at"]
    attempts = AssignmentForm.base_fields["attempts"]
    accepts_late = forms.BooleanField(
        label="Accept late answers", required=False, help_text="They are marked as late."
    )
    hide_names = AssignmentForm.base_fields["hide_names"]
    blind_assistants = AssignmentForm.base_fields["blind_assistants"]

    def __init__(self, data: Any, exam: Assignment | None) -> None:
        initial: dict[str, Any] = {"attempts": 1, "accepts_late": True}
        rows = []
        if exam:
            initial = model_to_dict(exam, setting.FIELDS) | {"last_seen": setting.version_of(exam)}
            rows = [_question_initial(question) for question in exam.questions]
        super().__init__(data, initial=initial)
        self.questions = QuestionForms(data, initial=rows, prefix="questions")
        self.questions.extra = 0 if exam else 2

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.questions.is_valid()])

    @property
    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in setting.FIELDS}

    @property
    def kept(self) -> list[setting.EditedQuestion]:
        return [form.cleaned_data["question"] for form in self.questions.ordered_forms]

    @property
    def removed(self) -> list[int]:
        ids = (form.cleaned_data.get("id") for form in self.questions.deleted_forms)
        return [pk for pk in ids if pk]


def _question_initial(question: Assignment) -> dict[str, Any]:
    marks, step = (f"{value:.10g}" for value in (question.scale_high, question.scale_step))
    return {"id": question.pk, "prompt": question.prompt, "marks": marks, "step": step}


def posted_drafts(posted: QueryDict) -> dict[int, DraftForm]:
    """By question's id. The editor repeats one draft's fields for each question, under the same
    names, so that the script that keeps an essay's draft can keep each answer's."""
    names = ("question", *DraftForm.base_fields)
    rows = [dict(zip(names, row, strict=True)) for row in _rows(posted, names)]
    forms_by_id = {row["question"]: DraftForm(row) for row in rows}
    if not all(
        pk.isdecimal() and len(pk) < 20 and form.is_valid() for pk, form in forms_by_id.items()
    ):
        raise InputError("This page is out of date, so nothing was submitted. Try again.")
    return {int(pk): form for pk, form in forms_by_id.items()}


def _rows(posted: QueryDict, names: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(posted.getlist(name) for name in names), strict=False))


class ExamReviewForm(ReviewRequestForm):
    questions = forms.TypedMultipleChoiceField(
        label="Which questions?",
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one question."},
    )
    field_order = ["questions", "reason"]

    def __init__(self, data: Any, questions: Sequence[Assignment]) -> None:
        super().__init__(data)
        choice: Any = self.fields["questions"]
        choice.choices = [(question.pk, f"Question {question.position}") for question in questions]
