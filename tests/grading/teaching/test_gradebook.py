"""The course's gradebook shows every student's standing, and gives nothing hidden away."""

import csv
from datetime import timedelta
from io import StringIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from grading.models import Essay, Release, Role, Sighting, Student
from grading.services.essays import adjustments, review_requests
from grading.services.marks import releases
from lsa_core.files.tables.grids import read_grids
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.exams.sitting import grade, hand_in, make_exam

pytestmark = pytest.mark.django_db

DAY = timedelta(days=1)


def graded(assignment, student, value, release=True, **fields):
    essay = factories.make_essay(assignment, student=student, **fields)
    factories.give_grade(essay, value)
    if release:
        releases.release_one(essay, by=factories.instructor_of(assignment))
    return essay


def enrol(course, *names):
    return [Student.objects.create(course=course, name=name) for name in names]


def cells(course, viewer=None):
    rows = Caller(viewer or course.instructor).every(f"courses/{course.pk}/gradebook")
    wanted = ("standing", "mark", "to_release", "late")
    return {row["name"]: [tuple(map(one.get, wanted)) for one in row["cells"]] for row in rows}


def exported(course, **query):
    path = f"courses/{course.pk}/gradebook.csv"
    data = Caller(course.instructor).response("GET", path, query=query).getvalue()
    return list(csv.reader(StringIO(data.decode("utf-8-sig"))))


@pytest.fixture
def course():
    course, now = factories.make_course(), timezone.now()
    essay, by = (
        factories.make_assignment(course, title="Essay", due_at=now - DAY),
        course.instructor,
    )
    ann, bo, cy, _, ed, flo = enrol(course, "Ann", "Bo", "Cy", "Di", "Ed", "Flo")
    graded(essay, ann, 6, submitted_at=now - 2 * DAY)
    adjustments.adjust(essay, bo, by=by, penalty=1)
    graded(essay, bo, 4, release=False)
    factories.give_grade(graded(essay, cy, 3, submitted_at=now - 2 * DAY), 5)
    adjustments.adjust(essay, ed, by=by, excused=True)
    adjustments.adjust(essay, flo, by=by, due_at=now + DAY)
    exam = make_exam(course, title="Exam")
    releases.release_one(grade(hand_in(exam, student=ann), 2, 0.5), by=by)
    grade(hand_in(exam, student=bo), 3, 1)
    grade(hand_in(exam, student=cy), 3)
    return course


def test_each_cell_tells_released_unreleased_late_missing_and_excused_apart(course):
    awaited = ("awaited", None, None, False)
    assert cells(course) == {
        "Ann": [("released", 6, None, False), ("released", 2.5, None, False)],
        "Bo": [("unreleased", None, 3, True), ("unreleased", None, 4, False)],
        "Cy": [("released", 3, 5, False), ("handed_in", None, None, False)],
        "Di": [("missing", None, None, False), awaited],
        "Ed": [("excused", None, None, False), awaited],
        "Flo": [awaited, awaited],
    }
    course.assignments.filter(is_exam=True).update(is_open=False)
    assert cells(course)["Flo"][1][0] == "missing"


def test_the_export_has_released_marks_alone_unless_asked(course):
    header, ann, bo, cy, di, ed, _ = (row[1:2] + row[3:] for row in exported(course))
    assert header[1:5] == ["Essay (out of 6)", "Essay status", "Exam (out of 5)", "Exam status"]
    assert ann == ["Ann", "6", "", "2.5", "", "75"]
    assert bo == ["Bo", "", "not released, late", "", "not released", ""]
    assert (cy[1:3], di[2], ed[2]) == (["3", "a change is not released"], "missing", "excused")
    assert [row[3:6] for row in exported(course, unreleased=True)[2:4]] == [
        *(["3", "not released, late", "4"], ["5", "not released", ""])
    ]


def test_the_page_narrows_to_students_with_such_work_and_leads_to_their_progress(client, course):
    client.force_login(course.instructor)
    for kind, names in {"missing": ["Di"], "late": ["Bo"], "unreleased": ["Bo", "Cy"]}.items():
        page = client.get(reverse("course_gradebook", args=[course.pk]), {"with": kind})
        students = [row.student for row, _ in page.context["rows"]]
        assert [student.name for student in students] == names
        assert reverse("student_progress", args=[students[0].pk]) in page.text


def test_hidden_names_hide_all_that_would_tell_whose_an_essay_is(client, course):
    course.assignments.update(hide_names=True)
    assert {row[0] for name, row in cells(course).items() if name < "D"} == {
        ("hidden", None, None, False)
    }
    assert {row[3] for row in exported(course, unreleased=True)[1:]} == {""}
    client.force_login(course.instructor)
    page = client.get(reverse("course_gradebook", args=[course.pk]))
    assert not any(essay.get_absolute_url() in page.text for essay in Essay.objects.all())


def test_no_suggested_grade_is_shown_nor_an_automatic_mark_to_a_blind_assistant():
    course = factories.make_course()
    assignment = factories.make_assignment(course, blind_assistants=True)
    ann, bo = enrol(course, "Ann", "Bo")
    scored = factories.make_essay(assignment, student=ann)
    Essay.objects.filter(pk=scored.pk).update(mark=4, state="scored")
    graded(assignment, bo, 5)
    Release.objects.update(automatic=True, grade=None)
    Essay.objects.update(grade=None)
    seen = cells(course, factories.make_member(course, Role.ASSISTANT))
    assert seen["Ann"] == seen["Bo"] == [("handed_in", None, None, False)]
    assert [row[0][:3] for row in cells(course).values()] == [
        *(("handed_in", None, None), ("released", 5, None))
    ]
    assert not Sighting.objects.exists()


def test_text_stays_text_in_both_files(client):
    course = factories.make_course()
    letters = {"scale_low": 0, "scale_high": 1, "scale_labels": ["-", "+"]}
    assignment = factories.make_assignment(course, title="=1+1", **letters)
    graded(assignment, Student.objects.create(course=course, name="@Ann", external_id="007"), 1)
    assert [row[:4] for row in exported(course)] == [
        *(["id", "name", "email", "'=1+1"], ["007", "'@Ann", "", "'+"])
    ]
    client.force_login(course.instructor)
    data = client.get(reverse("gradebook_xlsx", args=[course.pk])).getvalue()
    assert [row[:4] for row in read_grids("a.xlsx", data)[0].rows] == [
        *(["id", "name", "email", "=1+1"], ["007", "@Ann", "", "+"])
    ]


@pytest.mark.parametrize("page", ["course_gradebook", "gradebook_csv"])
def test_more_students_and_assignments_take_no_more_queries(client, course, page):
    client.force_login(course.instructor)

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert client.get(reverse(page, args=[course.pk])).status_code == 200
        return len(made)

    queries()
    before = queries()
    for student in enrol(course, "Gil", "Hal"):
        graded(factories.make_assignment(course), student, 2)
        grade(hand_in(make_exam(course), student=student), 1, 1)
    assert queries() == before


def test_a_mark_under_review_is_kept_from_its_graders_but_stays_in_the_file(client, course):
    ann = course.students.get(name="Ann")
    essay = ann.essays.get(assignment__title="Essay")
    review_requests.ask(essay, "Please look again.", throttled=False)
    assert cells(course)["Ann"] == [
        ("under_review", None, None, False),
        ("released", 2.5, None, False),
    ]
    client.force_login(course.instructor)
    for page in (
        reverse("course_gradebook", args=[course.pk]),
        reverse("student_progress", args=[ann.pk]),
    ):
        assert client.get(page).text.count("Under review") == 1
    listed = client.get(reverse("progress", args=[course.pk])).context["rows"]
    assert listed[0].trend == [("Exam", 50)]
    assert exported(course)[1][3] == "6"
    factories.give_grade(essay, 5, reply="I have read it again.")
    assert cells(course)["Ann"][0][:2] == ("released", 5)
