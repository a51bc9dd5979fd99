"""A class at work on a real installation, and an audit of what became of its essays."""

import random
import threading
import time
from contextlib import contextmanager
from itertools import cycle, islice
from uuid import uuid4

import requests
from django.db import transaction
from django.urls import reverse

from grading.models import Assignment, Course, Essay, Job, Role, Unread, User
from grading.services.essays import storing
from grading.services.modelling import encoders, retraining
from grading.services.people import courses
from lsa_core.text.sentences import sentence_spans
from tests.grading import factories
from tests.harness.installation import signed_in_cookies
from tests.harness.students import Student
from tests.harness.waiting import PATIENCE_SECONDS, wait_until


class Classroom:
    """A practice assignment that the real workers have trained, and its signed-in students."""

    def __init__(self, site, students, examples=None, **fields):
        self.site = site
        if site.environment["GRADESERVER_NEURAL"] == "true":
            wait_until(lambda: site.call(encoders.is_ready), "the encoder")
        examples = examples or factories.sample_rows()[:24]
        self.assignment, cookies = site.call(_set_up, students, examples, fields)
        editor = site.url + reverse("student_assignment", args=[self.assignment.pk])
        self.students = [Student(editor, each) for each in cookies]
        self.receipts = []
        self.failed_tries = 0
        self.train()
        self.settle()

    def train(self):
        self.site.call(retraining.train_now, self.assignment)

    def upload(self, texts):
        """As ungraded examples, which are read by the long jobs."""
        self.site.call(storing.store, self.assignment, [Essay(text=text) for text in texts])

    def jobs(self, **filters):
        return self.site.call(_jobs, self.assignment.pk, filters)

    def model(self):
        pk = self.assignment.pk
        return self.site.call(lambda: Assignment.objects.get(pk=pk).model)

    def hand_in(self, student, text, upload=False):
        """Try again, as a student would, until a receipt is shown."""

        def received():
            try:
                student.open_editor()
                self.receipts.append(student.submit(text, upload))
            except requests.RequestException:
                self.failed_tries += 1
                time.sleep(0.5)
                return False
            return True

        wait_until(received, "a receipt")

    @contextmanager
    def essays_arriving(self, texts=None, pause=0.3):
        """Essays come in meanwhile, every third as a file, and ten at most from each student."""
        enough, failures = threading.Event(), []
        turns = zip(cycle(self.students), texts or shuffled_samples())

        def submit_all():
            try:
                for number, (student, text) in enumerate(islice(turns, 10 * len(self.students))):
                    self.hand_in(student, text, upload=number % 3 == 2)
                    if enough.wait(pause):
                        break
            except Exception as error:
                failures.append(error)

        thread = threading.Thread(target=submit_all, daemon=True)
        thread.start()
        try:
            yield
        finally:
            enough.set()
            thread.join(PATIENCE_SECONDS)
        assert not failures

    def await_receipts(self, more=2):
        wanted = len(self.receipts) + more
        wait_until(lambda: len(self.receipts) >= wanted, "more receipts")

    def settle(self):
        # Reading a large class takes minutes.
        unread = self.site.call(lambda: Unread.objects.count())
        wait_until(
            lambda: self.site.call(_is_idle, self.assignment.pk),
            "all work to end",
            PATIENCE_SECONDS + unread,
        )

    def losses(self):
        """What is wrong with the essays that got a receipt, once the work has ended."""
        self.settle()
        return self.site.call(_audit, self.assignment.pk, self.receipts)


def shuffled_samples():
    """Endless different essays, drawn from the sample course's sentences."""
    texts = [row["text"] for row in factories.sample_rows()]
    sentences = [text[start:end] for text in texts for start, end in sentence_spans(text)]
    draw = random.Random(0)
    while True:
        yield " ".join(" ".join(draw.sample(sentences, 10)).split())


@transaction.atomic
def _set_up(students, examples, fields):
    course = Course.objects.create(title="Sample course")
    # Without passwords, whose hashing would take most of the time.
    teacher, *users = User.objects.bulk_create(
        User(username=uuid4().hex, name=f"Sample Person {number}") for number in range(students + 1)
    )
    courses.enrol(course, teacher, Role.INSTRUCTOR)
    for user in users:
        courses.enrol(course, user, Role.STUDENT)
    assignment = factories.make_assignment(course, practice=True, **fields)
    factories.add_examples(assignment, examples)
    return assignment, [signed_in_cookies(user) for user in users]


def _jobs(assignment_id, filters):
    return list(Job.objects.filter(assignment=assignment_id, **filters).order_by("pk"))


def _is_idle(assignment_id):
    owed = Assignment.objects.filter(pk=assignment_id, essays__needs_score=True).exclude(model=None)
    jobs = _jobs(assignment_id, {"state__in": Job.OPEN})
    unread = Unread.objects.filter(assignment=assignment_id)
    return not jobs and not owed.exists() and not unread.exists()


def _audit(assignment_id, receipts):
    assignment = Assignment.objects.get(pk=assignment_id)
    essays = assignment.essays.filter(student__isnull=False).prefetch_related("assessments")
    stored = {essay.pk: essay for essay in essays}
    wrong = []
    for receipt in receipts:
        essay = stored.pop(receipt.essay_id, None)
        if essay is None or essay.text.split() != receipt.text.split():
            wrong.append(f"Essay {receipt.essay_id} is missing or changed.")
            continue
        current = [
            each.pk for each in essay.assessments.all() if each.model_id == assignment.model_id
        ]
        if current != [essay.assessment_id] or essay.problem:
            wrong.append(f"Essay {essay.pk} has the assessments {current}. {essay.problem}")
        if not hasattr(essay, "proofreading"):
            wrong.append(f"Essay {essay.pk} has not been proofread.")
        if receipt.uploaded:
            with essay.file.open() as file:
                if file.read() != receipt.text.encode():
                    wrong.append(f"The file of essay {essay.pk} has changed.")
    return wrong + [f"Essay {pk} was stored a second time." for pk in stored]
