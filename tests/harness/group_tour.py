"""The pages of grading in groups, each in a course of its own, with the person who may see it."""

from django.urls import reverse

from grading.services.assignments.key_editing import EditedPoint
from grading.services.base import answer_keys
from grading.services.key_points import checking
from tests.grading.answer_groups.grouping import add_answers, answered, grade_next
from tests.grading.factories import instructor_of
from tests.grading.key_points.keyed import keyed_assignment


def stops():
    keyed, begun, finished = answered(keyed_assignment(), 6), answered(size=15), answered(size=3)
    grade_next(*begun, own_grades={0: 2})
    grade_next(*finished)
    classes = {"groups_by_ticks": keyed, "groups": begun, "groups_finished": finished}
    return {
        "hub_with_groups": (begun[1], begun[0].get_absolute_url()),
        **{
            name: (teacher, reverse("answer_groups", args=[assignment.pk]))
            for name, (assignment, teacher) in classes.items()
        },
    }


def keyed_class(texts, points, **fields):
    """Any three of the points earn full marks."""
    assignment = keyed_assignment([EditedPoint(text) for text in points], key={"cap": 3}, **fields)
    add_answers(assignment, texts)
    return assignment, instructor_of(assignment)


def is_checked(assignment):
    assignment.refresh_from_db()
    progress = checking.progress(answer_keys.of(assignment))
    return progress.checked == progress.answers and not progress.is_under_way
