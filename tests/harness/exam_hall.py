"""A classroom's students at an exam with key points, and an audit of what became of the scripts."""

import time
from itertools import count, cycle

import requests
from django.urls import reverse

from grading.models import Assignment, Job, Unread
from grading.services.assignments.key_editing import EditedPoint
from grading.services.base import answer_keys
from grading.services.key_points import checking, judging
from lsa_core.text.sentences import sentence_spans
from tests.grading.exams.sitting import answers_of, make_exam
from tests.grading.key_points.keyed import change_key
from tests.harness.classroom import shuffled_samples
from tests.harness.students import Student
from tests.harness.waiting import PATIENCE_SECONDS, wait_until

POINTS = ("The Earth's axis is tilted.", "Sunlight arrives at a steeper angle in summer.")


class ExamHall:
    def __init__(self, room):
        self.site = room.site
        self.exam = self.site.call(_set_up, room.assignment.pk)
        editor = self.site.url + reverse("exam_editor", args=[self.exam.pk])
        self._students = cycle([Student(editor, one.browser.cookies) for one in room.students])
        self._texts, self._rewordings = shuffled_samples(), count(1)
        # The answers, by script's id.
        self.receipts = {}
        self.failed_tries = 0

    def hand_in(self):
        """The next student's script. They try again until a receipt is shown."""
        student, text = next(self._students), next(self._texts)
        ends = [end for _, end in sentence_spans(text)]
        answers = [text[: ends[1]], text[ends[1] : ends[3]].strip()]

        def received():
            try:
                student.open_editor()
                self.receipts[student.submit_exam(answers)] = answers
            except requests.RequestException:
                self.failed_tries += 1
                time.sleep(0.5)
                return False
            return True

        wait_until(received, "an exam's receipt")

    def reword_a_point(self):
        """It must then be looked for again in every answer."""
        self.site.call(_reword, self.exam, f"The axis leans by {next(self._rewordings)} degrees.")

    def jobs(self):
        exam = self.exam
        return self.site.call(lambda: list(Job.objects.filter(assignment__exam=exam)))

    def losses(self):
        """What is wrong with the scripts that got a receipt, once the work has ended."""
        seconds = PATIENCE_SECONDS + len(self.receipts)
        wait_until(lambda: self.site.call(_is_idle, self.exam), "all work to end", seconds)
        return self.site.call(_audit, self.exam, self.receipts)


def _set_up(assignment_id):
    exam = make_exam(Assignment.objects.get(pk=assignment_id).course, attempts=None)
    for question in exam.questions:
        change_key(question, *map(EditedPoint, POINTS))
    return exam


def _reword(exam, wording):
    change_key(exam.questions[0], changed={0: {"other_wordings": (wording,)}})


def _is_idle(exam):
    waiting = Job.objects.filter(state__in=Job.OPEN), Unread.objects.all()
    return not any(rows.filter(assignment__exam=exam).exists() for rows in waiting)


def _audit(exam, receipts):
    stored, wrong = exam.essays.in_bulk(), []
    for pk, texts in receipts.items():
        answers = answers_of(stored.pop(pk)) if pk in stored else []
        if [answer.text for answer in answers] != texts:
            wrong.append(f"Script {pk} is missing or changed.")
        elif not all(hasattr(answer, "proofreading") for answer in answers):
            wrong.append(f"Script {pk} has not been proofread.")
    for question in exam.questions:
        key = answer_keys.of(question)
        progress = checking.progress(key)
        examined = judging.evidence(key, question.essays.values_list("pk", flat=True))
        unchecked = progress.answers - min(progress.checked, len(examined))
        wrong += [f"An answer to {question} was not checked for its points."] * unchecked
    return wrong + [f"Script {pk} was stored a second time." for pk in stored]
