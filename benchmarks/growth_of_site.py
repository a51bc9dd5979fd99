"""The cases of `growth` for the pages, the API and the jobs. They run inside an installation."""

import csv
import io
import random
import re
from collections.abc import Sequence

from django.core.files.base import ContentFile
from django.db.models import Model
from django.test import Client
from django.urls import reverse

from benchmarks import growth_of_engine as texts
from benchmarks.graded_class import release
from benchmarks.stopwatch import Stopwatch
from grading.models import Comment, Course, Essay, Job, SavedComment, User
from grading.services.assignments.key_editing import EditedPoint
from grading.services.imports import lifecycle
from grading.services.marks import grades, releases
from grading.services.marks.comments import bank
from grading.services.marks.redrafts import inviting
from grading.services.people import api_tokens
from lsa_core.text.sentences import sentence_spans
from tests.grading import factories
from tests.grading.answer_groups.grouping import add_answers
from tests.grading.key_points import keyed
from tests.harness import marking

WORDS, QUESTIONS, COMMENTS_ON_AN_ESSAY = 2000, 4, 6


class Visitor:
    def __init__(self, watch: Stopwatch, person: User) -> None:
        token = api_tokens.create(person, "Benchmark")
        self._watch = watch
        self._client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
        self._client.force_login(person)

    def opens(self, subject: Model, *routes: str) -> None:
        for route in routes:
            address = reverse(route, args=[subject.pk])
            self._watch.best(_named("GET", address), self._get, address)

    def posts(self, subject: Model, route: str, **fields: object) -> None:
        address = reverse(route, args=[subject.pk])
        answer = self._watch.once(_named("POST", address), self._client.post, address, fields)
        assert answer.status_code < 400, (address, answer.status_code)

    def _get(self, address: str) -> None:
        answer = self._client.get(address)
        assert answer.status_code == 200, (address, answer.status_code)
        answer.getvalue()


def comments(watch: Stopwatch, count: int) -> None:
    assignment = factories.make_assignment(attempts=2)
    student, teacher = factories.make_member(assignment.course), assignment.course.instructor
    essay = factories.make_essay(assignment, texts.essay_of(WORDS), student)
    _comment([essay], count - 1, _bank(assignment.course, 20))
    _do_jobs()
    staff = Visitor(watch, teacher)
    staff.posts(essay, "essay_comments", key="last", start=0, end=20, text="Say more.")
    factories.give_grade(essay, 3)
    watch.once("Releasing", releases.release_one, essay, by=teacher)
    staff.opens(essay, "review", "word_file", "api:list_comments", "api:get_essay")
    staff.opens(assignment, "feedback_sheets")
    author = Visitor(watch, student)
    author.opens(essay, "result", "api:get_submission")
    inviting.invite(assignment, due_at=None)
    author.opens(assignment, "student_assignment")
    draft = factories.make_essay(assignment, texts.revised(essay.text), student)
    staff.opens(draft, "essay_changes")


def saved_comments(watch: Stopwatch, count: int) -> None:
    assignment = factories.make_assignment()
    course, essays = assignment.course, add_answers(assignment, texts.some_essays(30))
    saved = _bank(course, count)
    _comment(essays, count // 10 + 1, saved)
    staff = Visitor(watch, course.instructor)
    staff.opens(assignment, "saved_comments")
    staff.opens(essays[0], "review")
    staff.posts(essays[0], "essay_comments", key="last", start=0, end=20, saved=saved[0].pk)
    staff.opens(course, "api:list_saved_comments")
    next_term = factories.make_assignment()
    watch.once("Bringing them to another course", bank.copy, course, next_term, by=saved[0].owner)
    Job.objects.all().delete()


def points(watch: Stopwatch, count: int) -> None:
    _key(watch, count, texts.USUAL_ANSWERS)


def answers(watch: Stopwatch, count: int) -> None:
    _key(watch, texts.USUAL_POINTS, count)


def scripts(watch: Stopwatch, count: int) -> None:
    course, table = factories.make_course(), io.StringIO()
    header = ["Name", *(f"Explain step {n} of making a protein." for n in range(QUESTIONS))]
    rows = ([f"Sample Student {n}", *texts.some_answers(QUESTIONS)] for n in range(count))
    csv.writer(table).writerows([header, *rows])
    watch.once("Importing", _import, course, table.getvalue())
    exam = course.assignments.get(is_exam=True)
    assert Essay.objects.filter(assignment__exam=exam).count() == count * QUESTIONS
    # Reading, training and scoring have benchmarks of their own.
    Job.objects.all().delete()
    for question in exam.questions:
        entries = {answer.pk: grades.Entry(1) for answer in question.essays.all()}
        step = "Grading a question, and so the totals"
        watch.once(step, grades.give_together, question, entries, by=course.instructor)
    staff = Visitor(watch, course.instructor)
    staff.opens(exam, "exam", "exam_scripts", "exam_blanks", "release", "api:list_scripts")
    watch.once("Releasing", release, exam)
    assert not exam.essays.filter(release=None).exists()
    staff.opens(exam, "export_csv", "export_xlsx", "feedback_sheets", "api:get_exam")
    staff.opens(exam.essays.earliest("pk"), "script")
    _open_gradebook(staff, course)
    Job.objects.all().delete()


def marked_class(watch: Stopwatch, count: int) -> None:
    assignment, teacher, _ = marking.class_to_mark([])
    essays = add_answers(assignment, texts.some_essays(count))
    _comment(essays, COMMENTS_ON_AN_ESSAY, _bank(assignment.course, 20))
    _do_jobs()
    keys = [trait.key for trait in assignment.traits.all()]
    entries = {e.pk: grades.Entry(traits=dict.fromkeys(keys, 1 + e.pk % 4)) for e in essays}
    grades.give_together(assignment, entries, by=teacher)
    watch.once("Releasing", release, assignment)
    watch.once("Inviting drafts", inviting.invite, assignment, due_at=None)
    staff = Visitor(watch, teacher)
    staff.opens(assignment, "teach_next", "redrafts", "invite_redrafts", "feedback_sheets")
    staff.opens(assignment, "export_csv", "export_word_files")
    staff.opens(essays[0], "review", "api:list_corrections")
    staff.opens(essays[0].student, "student_progress")
    _open_gradebook(staff, assignment.course)
    Job.objects.all().delete()


def _key(watch: Stopwatch, point_count: int, answer_count: int) -> None:
    key = [EditedPoint(text) for text in texts.some_points(point_count)]
    assignment = keyed.keyed_assignment(key, scale_high=point_count)
    teacher = factories.instructor_of(assignment)
    stored = add_answers(assignment, texts.some_answers(answer_count))
    watch.once("Examining and judging", _do_jobs, "examine", "examine_awaited", "judge")
    draw = random.Random(0)
    ticked = {
        answer.pk: grades.Entry(ticks=keyed.ticks(assignment, draw.choices("yn", k=point_count)))
        for answer in stored[: len(stored) // 2]
    }
    watch.once("Ticking half", grades.give_together, assignment, ticked, by=teacher)
    watch.once("Judging again", _do_jobs, "judge")
    staff = Visitor(watch, teacher)
    staff.opens(stored[-1], "review", "api:get_suggested_ticks")
    staff.opens(assignment, "key_points", "edit_key_points", "answer_groups", "teach_next")
    staff.opens(assignment, "api:get_key_points")
    watch.once("Changing a point's worth", keyed.change_key, assignment, changed={0: {"worth": 2}})
    Job.objects.all().delete()


def _open_gradebook(staff: Visitor, course: Course) -> None:
    staff.opens(course, "course_gradebook", "gradebook_csv", "progress", "api:get_gradebook")


def _bank(course: Course, count: int) -> list[SavedComment]:
    return SavedComment.objects.bulk_create(
        SavedComment(course=course, text=f"{number}. {text}", owner=course.instructor)
        for number, text in enumerate(texts.some_points(count))
    )


def _comment(essays: Sequence[Essay], count: int, saved: Sequence[SavedComment]) -> None:
    draw, made = random.Random(0), []
    for essay in essays:
        sentences = sentence_spans(essay.text)
        for key in range(count):
            (start, end), one = draw.choice(sentences), draw.choice(saved)
            said = {"key": key, "text": one.text, "saved": one, "by": one.owner}
            made.append(Comment(essay=essay, start=draw.randrange(start, end), end=end, **said))
    Comment.objects.bulk_create(made)


def _import(course: Course, table: str) -> None:
    source = lifecycle.start(course, [ContentFile(table.encode(), "a.csv")], by=course.instructor)
    _do_jobs("import")
    source.refresh_from_db()
    lifecycle.confirm(source)
    _do_jobs("import")


def _do_jobs(*kinds: str) -> None:
    """Those of these kinds, or else all, without their pauses."""
    for job in factories.each_job_run(delayed=True, kinds=kinds):
        job.refresh_from_db()
        assert not job.error, job.error


def _named(method: str, address: str) -> str:
    return f"`{method} {re.sub(r'/[0-9]+', '/N', address)}`"
