"""All that a student may see of each of their answers. Their total is the script's own mark."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import prefetch_related_objects

from grading.models import Assignment, Essay
from grading.services.base import coursework
from grading.services.base.exam_parts import BLANK
from grading.services.marks import results
from grading.services.marks.result_parts import Result


@dataclass(frozen=True)
class AnswerResult:
    question: Assignment
    # As its student has it.
    answer: Essay
    result: Result

    @property
    def blank(self) -> bool:
        return self.answer.problem == BLANK


def of(script: Essay) -> list[AnswerResult]:
    return of_each(script.assignment, [script])[script.pk]


def of_each(exam: Assignment, scripts: Sequence[Essay]) -> dict[int, list[AnswerResult]]:
    """By script, in the order of the questions."""
    found: dict[int, list[AnswerResult]] = {script.pk: [] for script in scripts}
    answers = own_answers(exam, scripts)
    for answer, result in zip(answers, results.results_of(answers), strict=True):
        shown = AnswerResult(answer.assignment, answer, result)
        found[answer.script_id or 0].append(shown)
    return found


def own_answers(exam: Assignment, scripts: Sequence[Essay]) -> list[Essay]:
    questions = list(exam.questions.select_related("course", "exam").prefetch_related("traits"))
    works = coursework.across(questions, [script.student_id or 0 for script in scripts])
    work_on = {pk: work for work in works for pk in work.attempts}
    answers = Essay.objects.filter(script__in=scripts).order_by("assignment__position")
    answers = answers.select_related("assessment__model", "feedback", "proofreading")
    own = [work_on[answer.pk].own(answer) for answer in answers if answer.pk in work_on]
    prefetch_related_objects(own, "requests", "release__assessment")
    return own
