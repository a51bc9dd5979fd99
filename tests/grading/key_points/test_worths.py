"""A point's worth is shown on the assignment's scale, so that it agrees with the mark beside it."""

import pytest
from django.urls import reverse

from grading.services.assignments.key_editing import EditedPoint
from tests.grading.factories import instructor_of
from tests.grading.key_points.keyed import MYTH, OSMOSIS, SALT, change_key, keyed_assignment, tick
from tests.grading.key_points.test_students import own_answer, release, shown
from tests.grading.roads import signed_in

pytestmark = pytest.mark.django_db

POINTS = [EditedPoint(OSMOSIS), EditedPoint(SALT, 2), EditedPoint(MYTH, -1)]


@pytest.mark.parametrize(
    ("scale", "worths", "in_words"),
    [
        ({"scale_high": 3}, [1, 2, 1], "costs 1 mark"),
        ({"scale_high": 6}, [2, 4, 2], "costs 2 marks"),
        ({"scale_low": 1, "scale_high": 5}, [1.33, 2.67, 1.33], "costs 1.33 marks"),
        ({"scale_labels": ["D", "C", "B", "A"]}, [None] * 3, "costs 1 mark"),
    ],
)
def test_worths_are_in_the_marks_that_the_grade_is_out_of(scale, worths, in_words):
    assignment = keyed_assignment(POINTS, is_open=False, **scale)
    answer = own_answer(assignment)
    tick(answer, "yyy")
    release(answer)
    assert [point.worth for point in shown(answer)] == worths
    assert in_words in signed_in(instructor_of(assignment)).get(answer.get_absolute_url()).text


def test_a_new_point_is_checked_at_that_worth_too():
    assignment = keyed_assignment(POINTS[:1], scale_high=6)
    tick(own_answer(assignment), "y")
    change_key(assignment, POINTS[1])
    page = reverse("check_new_point", args=[assignment.key_points.last().pk])
    assert "(4 marks)" in signed_in(instructor_of(assignment)).get(page).text
