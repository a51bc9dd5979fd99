"""A class of short answers of three kinds, each of which deserves its own grade."""

from grading.models import Essay, Student
from grading.services.essays import storing
from grading.services.marks import grades
from grading.services.marks.answer_groups import dealing, deciding
from tests.grading.factories import instructor_of, make_assignment
from tests.grading.key_points.keyed import OSMOSIS, PROMPT, RIGHT, WRONG

KINDS = {WRONG: 0, OSMOSIS: 1, RIGHT: 3}


def answered(assignment=None, size=30, **fields):
    assignment = assignment or make_assignment(prompt=PROMPT, scale_low=0, scale_high=3, **fields)
    add_answers(assignment, [f"{list(KINDS)[at % 3]} See page {at}." for at in range(size)])
    assignment.refresh_from_db()
    return assignment, instructor_of(assignment)


def add_answers(assignment, texts):
    students = Student.objects.bulk_create(
        Student(course=assignment.course, name=f"Sample Student {at}") for at in range(len(texts))
    )
    pairs = zip(texts, students, strict=True)
    return storing.store(assignment, [Essay(text=text, student=one) for text, one in pairs])


def deserved(essay):
    return KINDS[essay.text.rpartition(" See")[0]]


def essays_in(group):
    return [member.essay for member in group.members.select_related("essay__grade")]


def grade_next(assignment, user, value=None, comment="", **exceptions):
    group = dealing.deal(assignment, user)
    value = deserved(essays_in(group)[0]) if value is None else value
    decision = deciding.GroupDecision(grades.Entry(value, comment=comment), **exceptions)
    deciding.give(group, decision, by=user)
    return group
