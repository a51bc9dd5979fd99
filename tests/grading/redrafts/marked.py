"""A first draft that has been marked, commented on and released."""

from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from grading.models import Assignment
from grading.services.base import essay_state
from grading.services.essays import allowances, attempts, submissions
from tests.grading.comments.commenting import comment, release
from tests.grading.factories import give_grade, make_essay, make_member
from tests.harness.marking import class_to_mark

OPENING = "🌍 Seasons happen because the Earth is nearer to the Sun. Everyone knows that."
TILT = "The axis is tilted, and so in summer the light comes in more steeply. The days are longer."
SOUTH = "When it is winter here it is summer in Australia, which leans the other way."
ENDING = "That is why we have seasons, says Maria Sample."
FIRST = "\n\n".join([OPENING, TILT, SOUTH, ENDING])
SECOND = "\n\n".join(
    [
        "🌍 Seasons happen because the Earth is leaning on its side.",
        SOUTH,
        f"{TILT} In Oslo a June day lasts over eighteen hours.",
        ENDING,
    ]
)
COMMENTS = {
    "nearer to the Sun": "Check this against the reading.",
    "Everyone knows that.": "This is no reason.",
    "The days are longer.": "Give an example.",
    "says Maria Sample": "You need not sign it.",
}


def mark(essay, level, **entry):
    keys = [trait.key for trait in essay.assignment.traits.all()]
    return give_grade(essay, None, traits=dict.fromkeys(keys, level), **entry)


def add_student(assignment, text=FIRST, level=2, name=""):
    student = make_member(assignment.course, name=name)
    essay = make_essay(assignment, text, student, submitted_at=timezone.now() - timedelta(days=9))
    key = assignment.traits.first().key
    mark(essay, level, comment="A fair start.", trait_comments={key: "Which cause do you mean?"})
    for words, said in COMMENTS.items():
        if words in text:
            comment(essay, words, said)
    release(essay)
    return student, essay


def marked_class():
    """The assignment is closed, past due and takes one attempt."""
    assignment, teacher, _ = class_to_mark([])
    student, first = add_student(assignment, name="Maria Sample")
    shut = {"is_open": False, "attempts": 1, "due_at": timezone.now() - timedelta(days=7)}
    Assignment.objects.filter(pk=assignment.pk).update(**shut, accepts_late=False)
    assignment.refresh_from_db()
    essay_state.refresh(assignment)
    return SimpleNamespace(assignment=assignment, teacher=teacher, student=student, first=first)


def revise(room, text=SECOND, student=None):
    return submissions.submit(room.assignment, student or room.student, text)


def counted_and_released(essay, level):
    mark(essay, level)
    attempts.choose(essay)
    release(essay)


def allowance(room, student=None):
    return allowances.of(room.assignment, student or room.student)


def in_days(days):
    return timezone.now() + timedelta(days=days)
