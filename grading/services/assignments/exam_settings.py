"""What an exam's settings and its questions' owe each other. All of it needs the exam's lock."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from grading.models import Assignment
from lsa_core import InputError
from lsa_core.scale import MOST_POINTS, Scale

# Each question holds a copy, so that code which reads them need not know of exams.
SHARED = (
    *("is_open", "due_at", "accepts_late", "attempts", "practice"),
    *("hide_names", "blind_assistants"),
)
SET_BY_EXAM = ("title", *SHARED)
LONGEST_TITLE = 185


def inherited(exam: Assignment, position: int) -> dict[str, Any]:
    title = f"{exam.title[:LONGEST_TITLE]}: question {position}"
    return {"title": title, "position": position} | {name: getattr(exam, name) for name in SHARED}


def check_change(assignment: Assignment, fields: Mapping[str, Any]) -> None:
    stored = {name: getattr(assignment, name) for name in SET_BY_EXAM}
    if assignment.exam_id and any(fields.get(name, now) != now for name, now in stored.items()):
        raise InputError("A question's title, dates, attempts and blind grading are its exam's.")


def follow(changed: Assignment) -> None:
    """Call this after any change to an exam's settings, or to which questions it has, or theirs."""
    exam = changed.whole
    if exam.is_exam:
        questions = list(exam.questions.all())
        for position, question in enumerate(questions, start=1):
            exam.questions.filter(pk=question.pk).update(**inherited(exam, position))
        exam.scale = total_scale([question.scale for question in questions])
        exam.save(update_fields=["scale_low", "scale_high", "scale_step"])


def check_questions_can_change(exam: Assignment) -> None:
    if released := exam.essays.filter(release__isnull=False).count():
        raise InputError(
            f"Students can see totals of the present questions ({released:,} released). "
            "Withdraw them on the release page, then add or remove a question."
        )


def total_scale(scales: Sequence[Scale]) -> Scale:
    """The coarsest scale on which every sum of the questions' marks lies."""
    if not scales:
        raise InputError("An exam needs at least one question.")
    if any(scale.labels or scale.low for scale in scales):
        raise InputError(
            "A question's marks are added up, and a blank answer gets none, "
            "so its scale must be numbers that start at 0."
        )
    steps = [Fraction(scale.step).limit_denominator(10**6) for scale in scales]
    step = gcd(*(one.numerator for one in steps)) / lcm(*(one.denominator for one in steps))
    high = round(sum(scale.high for scale in scales), 9)
    if high / step >= MOST_POINTS:
        raise InputError(
            f"A total of {high:g} in steps of {step:g} has more than {MOST_POINTS:,} possible "
            "values. Give the questions fewer marks, or larger steps."
        )
    return Scale(0, high, step)
