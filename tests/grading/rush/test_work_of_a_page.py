"""The database's work for a page grows no faster than the class. SQLite counts its own steps."""

import pytest
from django.db import connection
from django.urls import reverse

from grading.models import Draft, Essay, Student
from grading.services.essays import storing
from grading.services.marks import grades
from tests.grading import factories
from tests.grading.marks.test_releases import release_all

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.skipif(connection.vendor != "sqlite", reason="SQLite's own count"),
]

OF_THE_COURSE = ("course", "people", "class_list", "course_gradebook", "progress")
PAGES = (
    *("assignment", "dashboard", "missing", "copies", "graders", "second_look", "teach_next"),
    *("release", "exports", "export_csv", "feedback_sheets", "redrafts", "invite_redrafts"),
    *OF_THE_COURSE,
)


def class_of(size):
    """Each has two attempts and a draft, and half have a mark. As many more handed nothing in."""
    assignment = factories.make_assignment()
    students = Student.objects.bulk_create(
        Student(course=assignment.course, name=f"Sample Student {n}") for n in range(2 * size)
    )[:size]
    for text in ("A first try.", "A second try."):
        essays = storing.store(assignment, [Essay(student=one, text=text) for one in students])
    Draft.objects.bulk_create(Draft(assignment=assignment, student=one) for one in students)
    entries = {essay.pk: grades.Entry(3) for essay in essays[::2]}
    grades.give_together(assignment, entries, by=factories.instructor_of(assignment))
    release_all(assignment)
    return assignment


def steps_by_page(client, assignment):
    client.force_login(factories.instructor_of(assignment))
    found = {}
    for name in PAGES:
        steps, subject = [], assignment.course if name in OF_THE_COURSE else assignment
        connection.connection.set_progress_handler(lambda steps=steps: steps.append(1), 10)
        try:
            assert client.get(reverse(name, args=[subject.pk])).status_code == 200
        finally:
            connection.connection.set_progress_handler(None, 0)
        found[name] = len(steps)
    return found


def test_ten_times_the_class_is_at_most_twelve_times_the_work(client):
    small, large = (steps_by_page(client, class_of(size)) for size in (30, 300))
    assert {
        name: large[name] / small[name] for name in PAGES if large[name] > 12 * small[name]
    } == {}


def test_a_page_of_feedback_sheets_has_the_next_students_with_a_mark(client, monkeypatch):
    monkeypatch.setattr("grading.views.exports.SHEETS_AT_ONCE", 2)
    assignment = class_of(6)
    client.force_login(factories.instructor_of(assignment))
    address = reverse("feedback_sheets", args=[assignment.pk])
    pages = [client.get(address, {"page": n}).context["sheets"] for n in (1, 2)]
    names = [[str(essay.student)[-1] for essay, _ in sheets] for sheets in pages]
    assert names == [["0", "2"], ["4"]]
    assert client.get(address, {"essay": "first"}).status_code == 404
    assert client.get(address, {"essay": "9" * 30}).context["sheets"] == []
