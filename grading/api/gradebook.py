"""The course's gradebook."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.exports import DOWNLOAD
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page, page_of
from grading.services.marks.teaching import gradebook, progress
from grading.views.gradebook import file_of

router = Router(tags=["Export"])


class GradebookCell(Output):
    assignment_id: int = Field(description="An exam is one, with its total.")
    standing: gradebook.WorkStatus
    mark: float | None = Field(description="As released. Null while names are hidden.")
    to_release: float | None = Field(description="People's grade less any penalty, if it differs.")
    late: bool


class GradebookRow(Output):
    student_id: int
    external_id: str
    name: str
    average: float | None = Field(description="Of the released marks, as percentages.")
    cells: list[GradebookCell] = Field(description="In the order that they were due.")


@router.get("/courses/{int:course_id}/gradebook", response=Page[GradebookRow])
@access.rule(Rule.STAFF)
def get_gradebook(
    request: SignedInRequest, course_id: int, cursor: Query[Cursor]
) -> Page[GradebookRow]:
    course = get_object_or_404(access.courses_staffed_by(request.user), pk=course_id)
    students, following = cursor.cut(request, course.students.all())
    return page_of(map(_row, progress.of_students(course, students, request.user)), following)


@router.get("/courses/{int:course_id}/gradebook.csv", openapi_extra=DOWNLOAD)
@access.rule(Rule.INSTRUCTOR)
def export_gradebook_csv(
    request: SignedInRequest, course_id: int, unreleased: bool = False
) -> HttpResponseBase:
    """Released marks. With `unreleased`, grades that wait for release take their place."""
    return file_of(request, course_id, "csv", unreleased=unreleased)


@router.get("/courses/{int:course_id}/gradebook.xlsx", openapi_extra=DOWNLOAD)
@access.rule(Rule.INSTRUCTOR)
def export_gradebook_workbook(
    request: SignedInRequest, course_id: int, unreleased: bool = False
) -> HttpResponseBase:
    return file_of(request, course_id, "xlsx", unreleased=unreleased)


def _row(row: progress.StudentProgress) -> GradebookRow:
    cells = [
        GradebookCell.of(
            entry,
            assignment_id=entry.assignment.pk,
            standing=gradebook.status_of(entry),
            mark=entry.mark.value if entry.mark else None,
        )
        for entry in row.entries
    ]
    return GradebookRow.of(row.student, student_id=row.student.pk, average=row.average, cells=cells)
