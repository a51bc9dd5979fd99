"""An exam and its scripts for tests, made through the services."""

from grading.models import Essay, Student
from grading.services.exams import scripts, setting
from lsa_core.scale import Scale
from tests.grading import factories

ANSWERS = ("The axis is tilted.", "Light strikes at an angle.")


def make_exam(course=None, **fields):
    """Its questions are worth 3, and 2 in half marks."""
    questions = [
        setting.EditedQuestion("Why are there seasons?", Scale(0, 3)),
        setting.EditedQuestion("Why is winter cold?", Scale(0, 2, 0.5)),
    ]
    fields = {"title": "Sample exam", "is_open": True, **fields}
    return setting.create(course or factories.make_course(), fields, questions)


def by_question(exam, texts):
    return dict(zip(exam.questions.values_list("pk", flat=True), texts, strict=False))


def hand_in(exam, texts=ANSWERS, student=None):
    student = student or Student.objects.create(course=exam.course, name="Sample Student")
    new = scripts.NewScript(Essay(student=student), by_question(exam, texts))
    return fresh(scripts.store(exam, [new])[0])


def fresh(essay):
    return Essay.objects.get(pk=essay.pk)


def answers_of(script):
    return list(script.answers.order_by("assignment__position"))


def grade(script, *values, **entry):
    """A value of None leaves that answer as it is."""
    for answer, value in zip(answers_of(script), values, strict=False):
        if value is not None:
            factories.give_grade(answer, value, **entry)
    return fresh(script)
