"""How an exam's scripts and their answers bear on each other.

A script is one attempt at an exam, stored as an essay of the exam. It has one answer for each
question, stored as an essay of that question. Which attempt counts, lateness and excusal pass down
from the script; marks pass up from the answers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from grading.models import Assignment, Essay, State
from grading.services.base import bulk

# The `problem` of an answer with nothing in it, which keeps it from every model.
BLANK = "This answer is blank."


@dataclass(frozen=True)
class Total:
    """What a script's answers add up to. `value` is None while any of them has no mark."""

    value: float | None
    graded: bool
    held: bool
    blind: bool
    requested: bool
    released: bool
    doubt: float


def script_text(answers: Iterable[tuple[int, str]]) -> str:
    """What exports and downloads have of a script, from each question's number and its answer."""
    return "\n\n".join(f"Question {number}\n\n{text}".rstrip() for number, text in answers)


def rewrite_scripts(locked: Assignment) -> None:
    """Join each script's text again, after questions were added, moved or removed.

    Its digest is left as it was, since that is printed on the student's receipt.
    """
    for ids in bulk.chunks(locked.essays.values_list("pk", flat=True)):
        answers = Essay.objects.filter(script__in=ids).order_by("script", "assignment__position")
        rows = answers.values_list("script", "assignment__position", "text", "word_count")
        scripts = []
        for pk, own in groupby(rows, key=itemgetter(0)):
            _, numbers, texts, words = zip(*own, strict=True)
            text = script_text(zip(numbers, texts, strict=True))
            scripts.append({"id": pk, "text": text, "word_count": sum(words)})
        bulk.save_columns(locked, scripts)


def totals(exam: Assignment, script_ids: list[int]) -> dict[int, Total]:
    """Read from the answers' derived columns, so those must be refreshed first."""
    answers = defaultdict(list)
    for answer in Essay.objects.filter(script__in=script_ids).values_list(
        *("script", "mark", "grade", "held", "blind", "state", "assessment__doubt"), named=True
    ):
        answers[answer.script].append(answer)
    questions = exam.questions.count()
    return {pk: _total(answers[pk], questions) for pk in script_ids}


def _total(answers: list[Any], questions: int) -> Total:
    complete = 0 < len(answers) == questions
    marks = [answer.mark for answer in answers]
    ungraded = [answer for answer in answers if answer.grade is None]
    return Total(
        value=round(sum(marks), 9) if complete and None not in marks else None,
        graded=complete and not ungraded,
        held=any(answer.held for answer in ungraded),
        blind=any(answer.blind for answer in answers),
        requested=any(answer.state == State.REQUESTED for answer in answers),
        released=complete and all(answer.state == State.RELEASED for answer in answers),
        doubt=max((answer.assessment__doubt or 0 for answer in ungraded), default=0),
    )


def affected(
    assignment: Assignment, essay_ids: Iterable[int]
) -> Iterator[tuple[Assignment, list[int]]]:
    """All that may change with these scripts or answers, by assignment, the scripts last."""
    exam = assignment.whole
    for ids in bulk.chunks(essay_ids):
        authors = Essay.objects.filter(pk__in=ids).values("student")
        scripts = list(exam.essays.filter(student__in=authors).values_list("pk", "student"))
        # One question's grade reaches the others only by changing which attempt counts.
        reattempted = len({student_id for _, student_id in scripts}) < len(scripts)
        for question in exam.questions.all() if assignment.is_exam or reattempted else ():
            if question != assignment:
                answers = question.essays.filter(student__in=authors)
                yield question, list(answers.values_list("pk", flat=True))
        if not assignment.is_exam:
            yield assignment, ids
        yield exam, [pk for pk, _ in scripts]
