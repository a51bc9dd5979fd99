"""Uploads of essays and grades: read, previewed, corrected, and only then confirmed."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated

from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field, StrictBool, StrictFloat, StrictInt

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import MOST_PROBLEMS, Problem, Refusal, refusing_with
from grading.api.inputs import Id, Input, Text, optional
from grading.api.outputs import Output, Work, one_of
from grading.api.paging import Cursor, Page
from grading.models import Assignment, Import
from grading.services.imports import exam_columns, lifecycle, planning
from grading.services.imports.attribution import Author
from grading.services.imports.exam_planning import ExamPlan, ScriptRow
from grading.services.imports.interpreting import Row
from lsa_core import InputError
from lsa_core.files import found

router = Router(tags=["Uploads"])

WORDS_SHOWN = 20


class ColumnChoice(Input):
    column: StrictInt = Field(description="Of the answers, as the preview lists it.")
    question_id: Id | None = optional("In an exam that exists. Null leaves the column out.")
    use: StrictBool = optional("False leaves the column out.")
    prompt: Text = optional("For a new exam, like `marks` and `step`.")
    marks: StrictFloat = optional()
    step: StrictFloat = optional()
    marks_column: StrictInt | None = optional("Null takes no marks from the file.")
    keep_zeros: StrictBool = optional("Its `unsure_zeros` are marks that a person gave.")


class Corrections(Input):
    examples: bool = optional()
    columns: dict[Text, dict[Text, StrictInt] | None] = optional(
        "By table: each role's column, counted from 0. Null leaves a table out."
    )
    authors: dict[Text, Id | None] = optional(
        "By row's place, or a member's: a student's id, or null if new."
    )
    left_out: list[Text] = optional("Names of documents.")
    title: Annotated[Text, Field(max_length=200)] = optional("Of a new exam.")
    questions: list[ColumnChoice] = optional("For an exam. What is left out stays as it is.")


class AnswerColumnOut(Output):
    column: int
    header: str
    use: bool
    unwritten: str = Field(description="Why it was not taken for a written question.")
    question_id: int | None
    is_guess: bool = Field(description="You must choose its `question_id` before you confirm.")
    prompt: str
    marks: float
    marks_are_guessed: bool = Field(description="The file does not say what it is worth.")
    step: float
    marks_column: int | None
    unsure_zeros: int = Field(description="Read as ungraded, unless you set `keep_zeros`.")
    keep_zeros: bool
    problem: str


class TableOut(Output):
    name: str
    header: list[str]
    columns: dict[str, int] | None = Field(description="Each role's column. Null if left out.")
    rivals: dict[str, list[int]] = Field(description="Roles that you must choose a column for.")


class UploadPreview(Output):
    counts: dict[str, int]
    tables: list[TableOut]
    questions: list[AnswerColumnOut] = Field(description="Empty unless it is an exam's upload.")
    looks_like_exam: bool = Field(description="It has several written answers in each row.")
    notes: list[str]
    problems: list[Problem] = Field(description=f"The first {MOST_PROBLEMS}.")


class UploadSummary(Output):
    id: int
    assignment_id: int | None = Field(description="Null until a new exam is made.")
    title: str
    state: str = one_of(Import.State)
    examples: bool
    error: str
    outcome: dict[str, int] = Field(description="What it added, once it is done.")
    created_at: datetime


class UploadOut(UploadSummary):
    job: Work | None = Field(description="While it is being read, stored or undone.")
    preview: UploadPreview | None


class MemberOut(Output):
    place: str
    name: str = Field(description="Empty if the file does not name them.")
    student_id: int | None
    suggested_student_id: int | None


class RowOut(Output):
    place: str
    external_id: str
    name: str
    student_id: int | None = Field(description="Null for a new student, and for an example.")
    suggested_student_id: int | None = Field(description="Used only if you choose them.")
    members: list[MemberOut] = Field(
        description="Of a group. To add one, choose a student for the place of the empty last one."
    )
    existing_essay_id: int | None
    beginning: str
    grade: float | None
    marks: list[float | None] = Field(description="For an exam: of each column that is used.")
    problem: str


@router.get("/assignments/{int:assignment_id}/uploads", response=Page[UploadSummary])
@access.rule(Rule.INSTRUCTOR)
def list_uploads(
    request: SignedInRequest, assignment_id: int, cursor: Query[Cursor]
) -> Page[UploadSummary]:
    taught = Assignment.objects.filter(course__in=access.courses_taught_by(request.user))
    assignment = get_object_or_404(taught, pk=assignment_id)
    return cursor.page(request, assignment.imports.all(), UploadSummary.of)


@router.post("/assignments/{int:assignment_id}/uploads", response={201: UploadOut})
@access.rule(Rule.INSTRUCTOR)
def upload_essays(
    request: SignedInRequest,
    assignment_id: int,
    files: File[list[UploadedFile]],
    examples: Form[bool] = False,
) -> UploadOut:
    """Tables, documents or ZIPs. `examples` are from another class, and only train the model.
    Nothing is added until you confirm. A large upload is `reading` at first: ask again."""
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    return _described(lifecycle.start(assignment, files, by=request.user, examples=examples))


@router.post("/courses/{int:course_id}/exams/uploads", response={201: UploadOut})
@access.rule(Rule.INSTRUCTOR)
def upload_new_exam(
    request: SignedInRequest, course_id: int, files: File[list[UploadedFile]]
) -> UploadOut:
    """A table with a column for each answer, or a quiz's export. Confirming makes the exam."""
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    return _described(lifecycle.start(course, files, by=request.user))


@router.post("/exams/{int:exam_id}/uploads", response={201: UploadOut})
@access.rule(Rule.INSTRUCTOR)
def upload_answers(
    request: SignedInRequest, exam_id: int, files: File[list[UploadedFile]]
) -> UploadOut:
    """The same into an exam that exists. The preview matches columns to its questions."""
    exam = get_object_or_404(access.exams_taught_by(request.user), pk=exam_id)
    return _described(lifecycle.start(exam, files, by=request.user))


@router.get("/uploads/{int:import_id}", response=UploadOut)
@access.rule(Rule.INSTRUCTOR)
def get_upload(request: SignedInRequest, import_id: int) -> UploadOut:
    return _described(_taught(request, import_id))


@router.patch("/uploads/{int:import_id}", response=UploadOut)
@access.rule(Rule.INSTRUCTOR)
def correct_upload(request: SignedInRequest, import_id: int, body: Corrections) -> UploadOut:
    source = _taught(request, import_id)
    previewed = source.state == Import.State.PREVIEW
    with refusing_with(HTTPStatus.UNPROCESSABLE_ENTITY if previewed else HTTPStatus.CONFLICT):
        questions = {one.column: one.given("column") for one in body.questions or ()}
        lifecycle.revise(source, **body.given("questions"), questions=questions)
    return _described(source)


@router.delete("/uploads/{int:import_id}", response={204: None})
@access.rule(Rule.INSTRUCTOR)
def discard_upload(request: SignedInRequest, import_id: int) -> None:
    """Forget an upload that has added nothing."""
    with refusing_with(HTTPStatus.CONFLICT):
        lifecycle.discard(_taught(request, import_id))


@router.get("/uploads/{int:import_id}/rows", response=Page[RowOut])
@access.rule(Rule.INSTRUCTOR)
def list_upload_rows(
    request: SignedInRequest, import_id: int, cursor: Query[Cursor]
) -> Page[RowOut]:
    """How each essay of the preview was read."""
    return cursor.page(request, _plan(_taught(request, import_id)).rows, _row)


@router.get("/uploads/{int:import_id}/problems", response=Page[Problem])
@access.rule(Rule.INSTRUCTOR)
def list_upload_problems(
    request: SignedInRequest, import_id: int, cursor: Query[Cursor]
) -> Page[Problem]:
    return cursor.page(request, _plan(_taught(request, import_id)).problems, _problem)


@router.post("/uploads/{int:import_id}/confirm", response=UploadOut)
@access.rule(Rule.INSTRUCTOR)
def confirm_upload(
    request: SignedInRequest, import_id: int, skip_problems: bool = False
) -> UploadOut:
    """With any problem it imports nothing, unless told to skip those. A large upload is
    `storing` at first. Confirming twice imports once."""
    source = _taught(request, import_id)
    if source.state in (Import.State.STORING, Import.State.DONE):
        lifecycle.try_again(source)
        return _described(source)
    try:
        return _described(lifecycle.confirm(source, skip_problems=skip_problems))
    except InputError as refusal:
        problems = [(problem.place, problem.message) for problem in _plan(source).problems]
        raise Refusal(409, str(refusal), problems) from refusal


@router.post("/uploads/{int:import_id}/undo", response=UploadOut)
@access.rule(Rule.INSTRUCTOR)
def undo_upload(
    request: SignedInRequest, import_id: int, with_later_grades: bool = False
) -> UploadOut:
    """Remove the essays that it added, and take back the grades that it gave."""
    source = _taught(request, import_id)
    with refusing_with(HTTPStatus.CONFLICT):
        return _described(lifecycle.undo(source, with_later_grades=with_later_grades))


def _taught(request: SignedInRequest, import_id: int) -> Import:
    return get_object_or_404(access.imports_taught_by(request.user), pk=import_id)


def _plan(source: Import) -> planning.Plan:
    with refusing_with(HTTPStatus.CONFLICT):
        return lifecycle.plan_of(source)


def _described(source: Import) -> UploadOut:
    preview = None
    if source.state == Import.State.PREVIEW:
        preview = _preview(_plan(source))
    return UploadOut.of(source, job=lifecycle.job_of(source), preview=preview)


def _preview(plan: planning.Plan) -> UploadPreview:
    tables = [TableOut.of(s.table, columns=s.columns, rivals=s.rivals) for s in plan.sheets]
    problems, parts = list(map(_problem, plan.problems[:MOST_PROBLEMS])), []
    if isinstance(plan, ExamPlan):
        arranged = plan.arrangement
        tables = [TableOut.of(arranged.tables[0], columns=arranged.layout.who, rivals={})]
        problems = [Problem(place="questions", message=why) for why in plan.obstacles] or problems
        parts = arranged.parts
        written = len(arranged.layout.written)
    else:
        written = exam_columns.written_questions([sheet.table for sheet in plan.sheets])
    questions = [AnswerColumnOut.of(part, unwritten=part.asked.unwritten) for part in parts]
    return UploadPreview.of(
        plan, tables=tables, problems=problems, questions=questions, looks_like_exam=written > 1
    )


def _problem(problem: found.Problem) -> Problem:
    return Problem(place=problem.place, message=problem.message)


def _member(author: Author) -> MemberOut:
    return MemberOut(
        place=author.place,
        name=author.person.name if author.person else "",
        student_id=author.student.pk if author.student else None,
        suggested_student_id=author.suggestion.pk if author.suggestion else None,
    )


def _row(row: Row) -> RowOut:
    author = row.author
    return RowOut.of(
        row.found,
        external_id=row.found.id,
        student_id=author.student.pk if author and author.student else None,
        members=list(map(_member, row.authors or ())) if row.is_by_group else [],
        suggested_student_id=author.suggestion.pk if author and author.suggestion else None,
        marks=[one.mark for one in row.answers] if isinstance(row, ScriptRow) else [],
        existing_essay_id=row.existing_id,
        beginning=" ".join(row.found.text.split(maxsplit=WORDS_SHOWN)[:WORDS_SHOWN]),
        problem=row.problem or row.found.failure or row.found.unread,
    )
