"""The course's gradebook, and its downloads."""

from io import BytesIO
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.models import Role
from grading.services.exports import class_exports
from grading.services.marks.teaching import gradebook, progress
from grading.views.teaching import STUDENTS_ON_A_PAGE
from lsa_core.files.tables.spreadsheets import csv_text, xlsx_bytes


@access.rule(Rule.STAFF)
def course_gradebook(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_staffed_by(request.user), pk=course_id)
    query, kind = request.GET.get("q", "").replace("\0", "").strip(), request.GET.get("with", "")
    students = course.students.filter(Q(name__icontains=query) | Q(external_id__icontains=query))
    page: Page[Any]
    if kind in gradebook.FILTERS:
        found = gradebook.with_any(kind, course, list(students), request.user)
        page = Paginator(found, STUDENTS_ON_A_PAGE).get_page(request.GET.get("page"))
        rows = list(page)
    else:
        page = Paginator(students, STUDENTS_ON_A_PAGE).get_page(request.GET.get("page"))
        rows = progress.of_students(course, list(page), request.user)
    context = {
        "course": course,
        "page": page,
        "query": query,
        "kind": kind,
        "assignments": [entry.assignment for entry in rows[0].entries] if rows else [],
        "rows": [(row, [(one, gradebook.status_of(one)) for one in row.entries]) for row in rows],
        "teaches": access.role_in(course.pk, request.user) == Role.INSTRUCTOR,
    }
    return render(request, "teaching/gradebook.html", context)


@access.rule(Rule.INSTRUCTOR)
def download(request: SignedInRequest, course_id: int, ending: str) -> FileResponse:
    return file_of(request, course_id, ending, unreleased="unreleased" in request.GET)


def file_of(
    request: SignedInRequest, course_id: int, ending: str, *, unreleased: bool
) -> FileResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    table = gradebook.table(course, request.user, unreleased=unreleased)
    data = xlsx_bytes(table) if ending == "xlsx" else csv_text(table).encode("utf-8-sig")
    name = f"{class_exports.file_name(course.title)} gradebook.{ending}".strip()
    return FileResponse(BytesIO(data), as_attachment=True, filename=name)
