"""Which of an exam's totals may be released: those whose every answer may be."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from grading.models import Assignment, Essay, Grade, Role, State
from grading.services.base.exam_parts import BLANK

ONLY_WHOLE = "A question's marks are released and withdrawn with its exam's totals, never alone."


@dataclass(frozen=True)
class Readiness:
    script_ids: list[int]
    # How many of them have a model's score among their marks.
    scored: int
    left_out: list[tuple[int, str]]


def of(exam: Assignment, ready_answers: Collection[int], *, only_outdated: bool) -> Readiness:
    """`ready_answers` are those that their own question would let go in bulk."""
    scripts = exam.essays.filter(counts=True).exclude(state=State.RELEASED)
    if only_outdated:
        scripts = scripts.filter(outdated=True)
    answers = defaultdict(list)
    rows = Essay.objects.filter(script__in=scripts).order_by("script", "assignment__position")
    for answer in rows.values_list(
        "pk", "script", "state", "grade", "problem", "assignment__position", named=True
    ):
        answers[answer.script].append(answer)
    reasons = {pk: _why_left_out(own, ready_answers) for pk, own in answers.items()}
    ready = [pk for pk, reason in reasons.items() if pk and not reason]
    return Readiness(
        script_ids=ready,
        scored=sum(any(answer.grade is None for answer in answers[pk]) for pk in ready),
        left_out=[(n, why) for why, n in Counter(reasons.values()).most_common() if why],
    )


def _why_left_out(answers: list[Any], ready: Collection[int]) -> str:
    waiting = [one for one in answers if one.state != State.RELEASED and one.pk not in ready]
    states = {answer.state for answer in waiting}
    if State.EXCUSED in states:
        return "excused"
    if State.REQUESTED in states:
        return "waiting for an answer to the student's request"
    if written := [answer for answer in waiting if answer.problem != BLANK]:
        return f"waiting for a grade on question {written[0].assignment__position}"
    return "with a blank answer that is not confirmed as zero" if waiting else ""


def only_replies_are_new(script: Essay) -> bool:
    """Whether releasing it would tell its student nothing but instructors' replies to a request."""
    new = script.answers.exclude(state=State.RELEASED)
    replied = new.filter(
        state=State.GRADED, grade__reason=Grade.Reason.REQUEST, grade__role=Role.INSTRUCTOR
    )
    return script.release_id is not None and new.count() == replied.count()


def joined_comments(comments: Iterable[tuple[int, str]]) -> str:
    """From each question's number and comment, for a gradebook that has one box for them."""
    return "\n\n".join(f"Question {number}: {text}" for number, text in comments if text)
