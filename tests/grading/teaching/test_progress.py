"""A student's work and trend over a course."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import Role
from grading.services.essays import adjustments
from grading.services.marks import releases
from grading.services.marks.teaching import progress
from lsa_core import Scale
from tests.grading import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def course():
    return factories.make_course()


@pytest.fixture
def user(course):
    return factories.make_member(course)


def marked(course, user, value, ideas=2, release=True, comment="", **fields):
    assignment = factories.make_assignment(course, **{"scale": Scale(0, 10)} | fields)
    trait = assignment.traits.create(name="Ideas", scale_high=4)
    essay = factories.make_essay(assignment, user=user)
    factories.give_grade(essay, value, traits={trait.key: ideas}, comment=comment)
    if release:
        releases.release_one(essay, by=course.instructor)
    return essay


def as_staff(course, user, viewer=None):
    return progress.of_students(course, [user.students.get()], viewer or course.instructor)[0]


def test_the_trend_puts_marks_on_different_scales_in_the_order_that_they_were_due(course, user):
    marked(course, user, 3, ideas=4, scale=Scale.labelled("FDCBA"), title="Later")
    marked(course, user, 6, title="First", due_at="2001-01-01T00:00Z")
    own = progress.own(course, user)
    assert (own.trend, own.average) == ([("First", 60), ("Later", 85)], 72.5)
    [(latest, line)] = own.criteria
    assert (latest.value, line) == (4, [("First", 50), ("Later", 100)])


def test_a_student_sees_released_marks_only_and_staff_also_what_waits(course, user, client):
    factories.give_grade(marked(course, user, 6, comment="Shown"), 9, comment="Secret")
    marked(course, user, 7, release=False, comment="Secret")
    assert [entry.unreleased for entry in as_staff(course, user).entries] == [9, 7]
    client.force_login(user)
    page = client.get(reverse("progress", args=[course.pk]))
    assert [percent for _, percent in page.context["progress"].trend] == [60]
    assert "Shown" in page.text
    assert not any(words in page.text for words in ("Secret", "not released"))


def test_an_excused_student_has_no_mark(course, user):
    essay = marked(course, user, 6)
    adjustments.adjust(essay.assignment, essay.student, by=course.instructor, excused=True)
    assert progress.own(course, user).trend == as_staff(course, user).trend == []


def test_hidden_names_keep_staff_from_tying_a_student_to_an_essay(course, user, client):
    essay = marked(course, user, 6, hide_names=True, comment="Telling")
    client.force_login(course.instructor)
    page = client.get(reverse("student_progress", args=[essay.student_id])).text
    assert not any(words in page for words in (essay.get_absolute_url(), "Telling", "of 10"))
    assert len(progress.own(course, user).trend) == 1


def test_an_assistant_does_not_see_their_own_unreleased_grade(course, user):
    marked(course, user, 6, release=False)
    user.memberships.update(role=Role.ASSISTANT)
    assert as_staff(course, user, viewer=user).entries[0].unreleased is None


def test_more_assignments_and_students_take_no_more_queries(course, user, client):
    def queries(viewer, name, pk):
        client.force_login(viewer)
        with CaptureQueriesContext(connection) as made:
            assert client.get(reverse(name, args=[pk])).status_code == 200
        return len(made)

    pages = [(user, "progress", course.pk), (course.instructor, "progress", course.pk)]
    pages.append((course.instructor, "student_progress", user.students.get().pk))
    counts = []
    for _ in range(2):
        for author in (user, user, factories.make_member(course)):
            marked(course, author, 5)
        counts.append([queries(*page) for page in pages])
    assert counts[0] == counts[1]
