"""Handing in an exam, and a student's result."""

from http import HTTPStatus
from typing import Annotated

from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import AfterValidator, Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import refusing_with
from grading.api.inputs import Id, Input, checked
from grading.api.outputs import Output
from grading.api.submissions import (
    MOST_AT_ONCE,
    Attempt,
    BulkReceipt,
    Keyed,
    Review,
    Stored,
    StudentIn,
    refusing_entries_of,
    within_limit,
)
from grading.forms.student import ReviewRequestForm
from grading.services.essays import bulk_submissions
from grading.services.exams import answer_results, handing_in, reviews, scripts, setting
from grading.services.marks import results
from grading.services.marks.result_parts import Result
from grading.views.exams.sitting import own_script

router = Router(tags=["Exams"])


class AnswerIn(Input):
    question_id: Id
    text: Annotated[str, AfterValidator(within_limit)]


def _each_once(answers: list[AnswerIn]) -> list[AnswerIn]:
    if len({answer.question_id for answer in answers}) < len(answers):
        raise ValueError("Give one answer for each question.")
    return answers


class Answers(Input):
    answers: Annotated[list[AnswerIn], AfterValidator(_each_once)] = Field(
        max_length=setting.MOST_QUESTIONS, description="A question that is left out is blank."
    )

    @property
    def texts(self) -> dict[int, str]:
        return {answer.question_id: answer.text for answer in self.answers}


class NewScript(Answers, Keyed):
    pass


class ScriptForStudent(Answers, StudentIn):
    pass


class BulkScripts(Input):
    scripts: list[ScriptForStudent] = Field(min_length=1, max_length=MOST_AT_ONCE)


class ExamReview(Review):
    question_ids: list[Id] = Field(min_length=1, max_length=setting.MOST_QUESTIONS)


class AnswerResultOut(Output):
    question_id: int
    text: str
    result: Result


class ExamResult(Attempt):
    """Its `mark` is the total."""

    answers: list[AnswerResultOut]


@router.post("/exams/{int:exam_id}/submissions", response={201: ExamResult})
@access.rule(Rule.STUDENT)
def submit_exam(request: SignedInRequest, exam_id: int, body: NewScript) -> ExamResult:
    """Repeating your latest answers, or an earlier `key`, returns that attempt and uses up
    nothing. Your terms and the list of your attempts are under the exam's id as an assignment."""
    exam = get_object_or_404(access.exams_set_for(request.user), pk=exam_id)
    written = scripts.content(body.texts)
    with refusing_with(HTTPStatus.CONFLICT if written else HTTPStatus.UNPROCESSABLE_ENTITY):
        script = handing_in.submit(exam, request.user, body.texts, key=body.key)
    return _described(request, script.pk)


@router.post("/exams/{int:exam_id}/submissions/bulk", response={201: BulkReceipt})
@access.rule(Rule.INSTRUCTOR)
def submit_exams_in_bulk(request: SignedInRequest, exam_id: int, body: BulkScripts) -> BulkReceipt:
    """Hand in the exam for students: all of them, or none. Answers that their student has handed
    in before are not stored again. Each `essay_id` is a script's."""
    exam = get_object_or_404(access.exams_taught_by(request.user), pk=exam_id)
    entries = [(bulk_submissions.Author(**one.given("answers")), one.texts) for one in body.scripts]
    with refusing_entries_of("scripts"):
        stored = handing_in.store_for_students(exam, entries)
    return BulkReceipt(essays=[Stored.of(one) for one in stored])


@router.get("/scripts/{int:script_id}/result", response=ExamResult)
@access.rule(Rule.AUTHOR)
def get_exam_result(request: SignedInRequest, script_id: int) -> ExamResult:
    """Your answers, and their results and total as far as you may see them."""
    return _described(request, script_id)


@router.post("/scripts/{int:script_id}/review-request", response={201: ExamResult})
@access.rule(Rule.AUTHOR)
def request_exam_review(request: SignedInRequest, script_id: int, body: ExamReview) -> ExamResult:
    """Ask for a person to grade your answers to these questions."""
    script, _ = own_script(request, script_id)
    form = checked(ReviewRequestForm(body.given("question_ids")))
    with refusing_with(HTTPStatus.CONFLICT):
        reviews.ask(script, body.question_ids, **form.cleaned_data)
    return _described(request, script_id)


def _described(request: SignedInRequest, script_id: int) -> ExamResult:
    script, _ = own_script(request, script_id)
    answers = [
        AnswerResultOut(question_id=part.question.pk, text=part.answer.text, result=part.result)
        for part in answer_results.of(script)
    ]
    return ExamResult.of(script, mark=results.mark_of(script), answers=answers)
