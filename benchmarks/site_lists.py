"""The site's lists and dashboards, and what one visit costs. It runs inside an installation."""

import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from unittest.mock import patch

from django.db import connection
from django.db.models import Model
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import Assignment, State, User
from grading.services.marks import dashboard, releases, student_marks
from grading.services.people import api_tokens

ROWS_OF_ESSAYS = ("dashboard.PAGE_SIZE", "releases.PAGE_SIZE", "exports.SHEETS_AT_ONCE")


@dataclass(frozen=True)
class Visit:
    person: User
    address: str
    # Where a page is not full in a small class: the rows that it has there.
    rows: int | None = None


def before_release(assignment: Assignment, people: dict[str, User]) -> dict[str, Visit]:
    instructor, student = people["instructor"], people["student"]
    course, own = assignment.course, assignment.essays.get(student__user=student)
    scored = assignment.essays.filter(counts=True, state=State.SCORED)
    to_release = len(releases.preview(assignment).essay_ids)

    def visit(
        name: str,
        subject: Model | None = assignment,
        query: str = "",
        rows: int | None = None,
        person: User = instructor,
    ) -> Visit:
        arguments = [subject.pk] if subject else []
        return Visit(person, f"{reverse(name, args=arguments)}?{query}", rows)

    return {
        "Your courses": visit("home", None),
        "Course": visit("course", course),
        "People": visit("people", course),
        "Class list": visit("class_list", course),
        "Assignment": visit("assignment"),
        "Essays": visit("dashboard"),
        "Essays, last page": visit("dashboard", query="page=100"),
        **{
            f"Essays, by {label}": visit("dashboard", query=f"order={order}")
            for order, label in (("name", "name"), ("high", "mark"), ("newest", "time"))
        },
        "Essays, only scored": visit("dashboard", query="state=scored", rows=scored.count()),
        "Essays, searched for a name": visit("dashboard", query=f"q={student.name}", rows=1),
        "One essay": visit("review", scored.earliest("pk")),
        "Not submitted": visit("missing"),
        "Near copies": visit("copies", rows=dashboard.near_copies(assignment).count()),
        "Graders": visit("graders"),
        "Second look": visit("second_look"),
        "Model": visit("model"),
        "Uploads": visit("import_essays"),
        "Release preview": visit("release", rows=to_release),
        "Export": visit("exports"),
        "A student's course": visit("course", course, person=student),
        "A student's result": visit("result", own, person=student),
        "Accounts": visit("administration", None, person=people["administrator"]),
        "API: courses": visit("api:list_courses", None),
        "API: assignments": visit("api:list_assignments", course),
        "API: students": visit("api:list_students", course),
        "API: essays": visit("api:list_essays"),
        "API: essays, only scored": visit(
            "api:list_essays", query="state=scored", rows=scored.count()
        ),
        "API: an essay's grades": visit("api:list_grades", own),
        "API: a student's attempts": visit("api:list_submissions", person=student),
        "API: domain texts": visit("api:list_domain_texts", course),
        "API: uploads": visit("api:list_uploads"),
        "API: models": visit("api:list_models"),
        "API: progress": visit("api:get_progress"),
        "API: release preview": visit("api:preview_release", rows=to_release),
    }


def after_release(assignment: Assignment, people: dict[str, User]) -> dict[str, Visit]:
    def visit(name: str, rows: int | None = None) -> Visit:
        return Visit(people["instructor"], f"{reverse(name, args=[assignment.pk])}?", rows)

    return {
        "Assignment, after release": visit("assignment"),
        "Essays, after release": visit("dashboard"),
        "Feedback sheets": visit("feedback_sheets", len(student_marks.of_class(assignment))),
    }


def cost(visit: Visit, rows: int | None, times: int) -> tuple[list[float], int]:
    """Each visit's seconds of processor time, and its queries, with pages cut to `rows`."""
    client, address = _client(visit.person), visit.address
    with ExitStack() as stack:
        if rows:
            address += f"&limit={rows}"
            for name in ROWS_OF_ESSAYS:
                stack.enter_context(patch(f"grading.views.{name}", rows))
        assert client.get(address).status_code == 200, address
        seconds = []
        for _ in range(times):
            start = time.process_time()
            client.get(address)
            seconds.append(time.process_time() - start)
        with CaptureQueriesContext(connection) as queries:
            client.get(address)
    return seconds, len(queries)


@cache
def _client(person: User) -> Client:
    token = api_tokens.create(person, "Benchmark")
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    client.force_login(person)
    return client
