"""Courses, people and essays for tests, made through the services."""

from functools import cache
from itertools import count
from pathlib import Path

from django.utils import timezone

from grading import sample
from grading.models import (
    Assignment,
    Course,
    DomainText,
    Essay,
    Grade,
    Job,
    Membership,
    Role,
    State,
    Student,
    User,
)
from grading.services.base import job_runner, jobs
from grading.services.essays import storing
from grading.services.marks import grades, suggestions
from grading.services.modelling import retraining

SAMPLE = Path(sample.__file__).parent
PASSWORD = "a sample password"
_numbers = count(1)


@cache
def sample_rows(name="essays.csv"):
    return sample.rows(name)


sample_text = sample.text


def make_user(name="", **fields):
    number = next(_numbers)
    fields.setdefault("username", f"sample{number}")
    return User.objects.create_user(
        password=PASSWORD, name=name or f"Sample Person {number}", **fields
    )


def make_course(title="Sample course", **fields):
    """A course with an instructor, who is its `instructor` attribute."""
    course = Course.objects.create(title=title, **fields)
    course.instructor = make_member(course, Role.INSTRUCTOR)
    return course


def make_member(course, role=Role.STUDENT, name=""):
    user = make_user(name, can_teach=role == Role.INSTRUCTOR)
    Membership.objects.create(course=course, user=user, role=role)
    if role == Role.STUDENT:
        storing.student_for(course.pk, user)
    return user


def instructor_of(assignment):
    return assignment.course.memberships.filter(role=Role.INSTRUCTOR).earliest("pk").user


def make_assignment(course=None, **fields):
    fields = {"title": "Sample essay", "scale_low": 1, "scale_high": 6, **fields}
    return Assignment.objects.create(course=course or make_course(), **fields)


def make_essay(assignment, text="A short sample essay.", user=None, **fields):
    """An essay of the class: by this account, or else by a new student who has none."""
    if user:
        fields["student"] = storing.student_for(assignment.course_id, user)
    elif "student" not in fields:
        name = f"Sample Student {next(_numbers)}"
        fields["student"] = Student.objects.create(course=assignment.course, name=name)
    [essay] = storing.store(assignment, [Essay(text=text, **fields)])
    return Essay.objects.get(pk=essay.pk)


def give_grade(essay, value, by=None, **entry):
    """As from the essay's page, where its score is in view unless it is set aside."""
    by = by or instructor_of(essay.assignment)
    suggestions.note_seen(by, Essay.objects.filter(pk=essay.pk))
    grade = grades.give(essay, grades.Entry(value, **entry), by=by)
    essay.refresh_from_db()
    return grade


def add_examples(assignment, rows):
    stored = storing.store(assignment, [Essay(text=row["text"]) for row in rows])
    by = instructor_of(assignment)
    uploaded = [
        Grade(essay=essay, value=float(row["grade"]), reason=Grade.Reason.UPLOADED, by=by)
        for essay, row in zip(stored, rows, strict=True)
    ]
    grades.record_uploaded(assignment, uploaded)
    return stored


def add_reading(assignment):
    text = sample_text("reading.md")
    reading = DomainText.objects.create(
        course=assignment.course,
        title="Sample reading",
        text=text,
        digest=storing.digest(text),
        staff_only=False,
    )
    assignment.domain_texts.add(reading)
    return reading


def trained_assignment(course=None, examples=24, verdict=None, **fields):
    """An assignment trained on the first sample essays; the later ones are free to submit."""
    assignment = make_assignment(course, prompt=sample_text("prompt.txt"), **fields)
    add_reading(assignment)
    add_examples(assignment, sample_rows()[:examples])
    retraining.train_now(assignment)
    run_jobs()
    if verdict:
        assignment.versions.update(verdict=verdict, more=10 * (verdict == "unproven"))
    assignment.refresh_from_db()
    return assignment


def scored_essays(assignment, count):
    """Essays of the class that a `trained_assignment` has scored and has not held."""
    texts = sorted((row["text"] for row in sample_rows()[24:]), key=len, reverse=True)
    made = [make_essay(assignment, text).pk for text in texts[: count + 4]]
    run_jobs()
    kept = list(Essay.objects.filter(pk__in=made, state=State.SCORED).order_by("pk")[:count])
    storing.remove(assignment, set(made) - {essay.pk for essay in kept})
    assert len(kept) == count
    return kept


def run_jobs(delayed=False):
    """Do the workers' part here: the jobs that are due, or also those that are put off."""
    for number, _ in enumerate(each_job_run(delayed)):
        assert number < 200, "The jobs never came to an end."


def each_job_run(delayed=False, kinds=()):
    """Yields each job, of these kinds or else of any, once it has had a try."""
    while True:
        waiting = Job.objects.filter(state__in=jobs.WAITING)
        if kinds:
            waiting = waiting.filter(kind__in=kinds)
        if delayed:
            waiting.update(run_after=timezone.now())
        else:
            # Whether a failed job's second of rest is over would depend on the machine's speed.
            waiting = waiting.exclude(state=Job.State.RETRYING)
        job = waiting.filter(run_after__lte=timezone.now()).order_by("pk").first()
        if job is None:
            return
        job_runner.run(job.pk)
        yield job
