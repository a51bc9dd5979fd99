"""Every page of key points, in a course of its own, with the person who may see it."""

from django.urls import reverse

from grading.services.assignments.key_editing import EditedPoint
from grading.services.marks import releases
from tests.grading.factories import make_assignment, make_course, make_essay, make_member
from tests.grading.key_points import keyed
from tests.grading.key_points.keyed import MYTH, OSMOSIS, POINTS, SALT


def stops():
    course = make_course("Sample course with an answer key")
    points = [*POINTS[:2], EditedPoint(MYTH, -1)]
    assignment = keyed.keyed_assignment(points, course, scale_high=2, is_open=False)
    keyed.add_reading(assignment)
    instructor, student = course.instructor, make_member(course)
    texts = [f"{OSMOSIS} {MYTH}", f"{MYTH} So it bends.", keyed.RIGHT, f"{SALT} {OSMOSIS}"]
    own = make_essay(assignment, texts[0], student)
    second, third, ungraded = (make_essay(assignment, text) for text in texts[1:])
    for answer, letters in ((own, "yny"), (second, "nny"), (third, "yyn")):
        keyed.tick(answer, letters)
    releases.release_one(own, by=instructor)
    keyed.change_key(assignment, POINTS[2])

    def at(name, subject=assignment, person=instructor):
        return person, reverse(name, args=[subject.pk])

    return {
        **{name: at(name) for name in ("key_points", "edit_key_points")},
        "no_key_points": at("key_points", make_assignment(course)),
        "check_new_point": at("check_new_point", assignment.key_points.last()),
        "key_points_review": at("review", ungraded),
        "key_points_class": at("teach_next"),
        "key_points_result": at("result", own, student),
    }
