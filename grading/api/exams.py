"""Exams and their questions, as staff set and mark them."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Header, Query, Router
from pydantic import AwareDatetime, Field, StrictFloat, StrictInt

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.assignments import ScaleOut, version_in
from grading.api.errors import Refusal, refusing_with
from grading.api.inputs import Id, Input, example, optional, problems_of
from grading.api.outputs import Count, Output, one_of
from grading.api.paging import Cursor, Page, page_of
from grading.forms.exams import ExamForm
from grading.models import Assignment, State, User
from grading.services.assignments import editing
from grading.services.base.exam_parts import BLANK
from grading.services.exams import blanks, setting, staff_view
from grading.services.marks import graders

router = Router(tags=["Exams"])


class QuestionIn(Input):
    id: Id = optional("Of a question that the exam has already.")
    prompt: str
    marks: StrictFloat = Field(description="The top of its scale, which starts at 0.")
    step: StrictFloat = 1


Questions = Annotated[list[QuestionIn], Field(min_length=1, max_length=setting.MOST_QUESTIONS)]


class ExamFields(Input):
    title: str = optional()
    prompt: str = optional("Instructions, shown above the questions.")
    is_open: bool = optional("Students can see the questions and submit. At first they cannot.")
    due_at: AwareDatetime | None = optional()
    accepts_late: bool = optional()
    attempts: StrictInt | None = optional("At first 1. Null allows any number.")
    hide_names: bool = optional()
    blind_assistants: bool = optional("Assistants are shown no suggested grades.")
    questions: Questions = optional("In order: every one that stays or is new.")


class NewExam(ExamFields):
    model_config = example(title="Midterm", questions=[{"prompt": "Why seasons?", "marks": 3}])

    title: str
    questions: Questions


class ExamChanges(ExamFields):
    model_config = example(is_open=True)

    removed_question_ids: list[Id] = Field([], description="Deleted with their answers and grades.")


class QuestionOut(Output):
    id: int = Field(description="For staff it is an assignment, with essays, grades and a model.")
    position: int
    prompt: str
    scale: ScaleOut
    min_words: int | None
    max_words: int | None
    grader_id: int | None = Field(description="Always null for a student.")


class ExamOut(Output):
    id: int = Field(description="Its release, adjustments and exports are this assignment's.")
    course_id: int
    title: str
    prompt: str
    scale: ScaleOut = Field(description="Of the total.")
    is_open: bool
    due_at: datetime | None
    accepts_late: bool
    attempts: int | None
    hide_names: bool
    blind_assistants: bool
    questions: list[QuestionOut] = Field(
        description="Like `prompt`, empty for a student until it opens or they have handed it in."
    )


class GraderIn(Input):
    user_id: Id | None = Field(description="A member of staff, or null for anyone.")


class AnswerOut(Output):
    essay_id: int
    question_id: int
    state: str = one_of(State)
    blank: bool
    mark: float | None = Field(description="Its grade, or else a score that may be released.")


class ScriptOut(Output):
    id: int = Field(description="To release, withdraw or delete it, use this as an essay's id.")
    student_id: int | None = Field(description="Null while names are hidden.")
    attempt: int
    counts: bool
    state: str = one_of(State)
    late: bool
    outdated: bool
    submitted_at: datetime
    total: float | None = Field(description="Before any penalty. Null until each has a mark.")
    answers: list[AnswerOut]


class Blanks(Output):
    essay_ids: list[int]
    token: str


class Confirmation(Input):
    token: str = Field(description="From the list, which is exactly what is confirmed.")


@router.post("/courses/{int:course_id}/exams", response={201: ExamOut})
@access.rule(Rule.INSTRUCTOR)
def create_exam(request: SignedInRequest, course_id: int, body: NewExam) -> ExamOut:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    form = _checked(None, body)
    return _described(setting.create(course, form.settings, form.kept), request.user)


@router.get("/exams/{int:exam_id}", response=ExamOut)
@access.rule(Rule.MEMBER)
def get_exam(request: SignedInRequest, response: HttpResponse, exam_id: int) -> ExamOut:
    """Its `ETag` header stands for these settings: send it as `If-Match` with a change."""
    exam = get_object_or_404(access.exams_of(request.user), pk=exam_id)
    if _is_staff(exam, request.user):
        response["ETag"] = f'"{setting.version_of(exam)}"'
    return _described(exam, request.user)


@router.patch("/exams/{int:exam_id}", response=ExamOut)
@access.rule(Rule.INSTRUCTOR)
def change_exam(
    request: SignedInRequest,
    response: HttpResponse,
    exam_id: int,
    body: ExamChanges,
    etag: Annotated[str, Header(alias="If-Match")] = "*",
) -> ExamOut:
    """What is left out stays as it is. Questions are added or removed only while no total is
    released. With `If-Match`, it answers 412 if the exam has changed since you read it."""
    exam = _taught(request, exam_id)
    form, removed = _checked(exam, body), body.removed_question_ids
    fields = {name: value for name, value in form.settings.items() if name in body.model_fields_set}
    questions = form.kept if body.questions else None
    try:
        setting.change(exam, fields, questions, removed, last_seen=version_in(etag))
    except editing.ChangedMeanwhile as conflict:
        raise Refusal(412, str(conflict)) from conflict
    return get_exam(request, response, exam_id)


@router.put("/exams/{int:exam_id}/questions/{int:question_id}/grader", response=ExamOut)
@access.rule(Rule.INSTRUCTOR)
def give_question(
    request: SignedInRequest, exam_id: int, question_id: int, body: GraderIn
) -> ExamOut:
    """Its queue, and the answers that come later, go to this person."""
    exam = _taught(request, exam_id)
    question = get_object_or_404(exam.questions, pk=question_id)
    staff = graders.staff(exam)
    grader = get_object_or_404(staff, user=body.user_id).user if body.user_id else None
    setting.give_to(question, grader)
    return _described(exam, request.user)


@router.get("/exams/{int:exam_id}/scripts", response=Page[ScriptOut])
@access.rule(Rule.STAFF)
def list_scripts(request: SignedInRequest, exam_id: int, cursor: Query[Cursor]) -> Page[ScriptOut]:
    """A script is one attempt by one student. Grade each of its answers as an essay."""
    exam = get_object_or_404(access.exams_staffed_by(request.user), pk=exam_id)
    found = access.scripts_staffed_by(request.user).filter(assignment=exam).defer("text")
    shown, following = cursor.cut(request, found)
    return page_of(map(_script, staff_view.of(exam, shown, request.user)), following)


@router.get("/exams/{int:exam_id}/blanks", response=Blanks)
@access.rule(Rule.INSTRUCTOR)
def list_blanks(request: SignedInRequest, exam_id: int) -> Blanks:
    """The blank answers that are not yet confirmed as zeros. Each holds back a total."""
    ids = list(blanks.waiting(_taught(request, exam_id), request.user).values_list("pk", flat=True))
    return Blanks(essay_ids=ids, token=blanks.token_of(ids))


@router.post("/exams/{int:exam_id}/blanks", response=Count)
@access.rule(Rule.INSTRUCTOR)
def confirm_blanks(request: SignedInRequest, exam_id: int, body: Confirmation) -> Count:
    """409, and none is confirmed, if the list has changed."""
    exam = _taught(request, exam_id)
    with refusing_with(HTTPStatus.CONFLICT):
        return Count(count=blanks.confirm(exam, token=body.token, by=request.user))


def _taught(request: SignedInRequest, exam_id: int) -> Assignment:
    return get_object_or_404(access.exams_taught_by(request.user), pk=exam_id)


def _is_staff(exam: Assignment, user: User) -> bool:
    return access.role_in(exam.course_id, user) in access.STAFF_ROLES


def _checked(exam: Assignment | None, body: ExamFields) -> ExamForm:
    rows = [one.model_dump() | {"ORDER": n} for n, one in enumerate(body.questions or [])]
    typed: dict[str, Any] = {**ExamForm(None, exam).initial, **body.given("questions")}
    typed |= {f"questions-{n}-{name}": row[name] for n, row in enumerate(rows) for name in row}
    # As initial forms, none is passed over for being blank.
    typed |= {"questions-TOTAL_FORMS": len(rows), "questions-INITIAL_FORMS": len(rows)}
    form = ExamForm(typed, exam)
    if not form.is_valid():
        parts = [("", form), *((f"questions.{n}.", one) for n, one in enumerate(form.questions))]
        problems = [(at + name, why) for at, part in parts for name, why in problems_of(part)]
        raise Refusal(422, problems=problems)
    return form


def _described(exam: Assignment, user: User) -> ExamOut:
    staff, readable = _is_staff(exam, user), access.may_read_prompt(exam, user)
    questions = [
        QuestionOut.of(question, grader_id=question.grader_id if staff else None)
        for question in (exam.questions if readable else ())
    ]
    return ExamOut.of(exam, prompt=exam.prompt if readable else "", questions=questions)


def _script(seen: staff_view.Script) -> ScriptOut:
    script = seen.essay
    answers = [
        AnswerOut.of(
            one, essay_id=one.pk, question_id=one.assignment_id, blank=one.problem == BLANK
        )
        for one in seen.answers
    ]
    student_id = None if script.assignment.hide_names else script.student_id
    return ScriptOut.of(script, student_id=student_id, total=seen.total, answers=answers)
