"""An exam's answers on its printed sheets."""

from django import template

from grading.models import Essay
from grading.services.exams.answer_results import AnswerResult

register = template.Library()


@register.filter
def of_script(answers: dict[int, list[AnswerResult]], script: Essay) -> list[AnswerResult]:
    return answers[script.pk]
