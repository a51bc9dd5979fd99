"""A teacher at the marking page, and classes whose model has just scored them."""

from django.urls import reverse

from grading.models import Assessment, Essay, Grade, Student
from grading.services.base import essay_state
from grading.services.essays import storing
from grading.services.marks import grades
from tests.grading import factories

ROWS = factories.sample_rows()
GRADE_OF = {row["text"]: int(row["grade"]) for row in ROWS}


def ungraded_class(size):
    assignment = factories.make_assignment(prompt=factories.sample_text("prompt.txt"))
    students = Student.objects.bulk_create(Student(course=assignment.course) for _ in range(size))
    pairs = zip(students, ROWS, strict=False)
    storing.store(assignment, [Essay(student=who, text=row["text"]) for who, row in pairs])
    return assignment


def scored_class(size, examples=12, **fields):
    assignment = factories.trained_assignment(examples=examples, **fields)
    return assignment, factories.scored_essays(assignment, size)


def address(page):
    return page.wsgi_request.get_full_path()


def save(client, page, value=None):
    """Grade the essay that is on screen, by default as the sample does, and go on."""
    essay = page.context["essay"]
    typed = {"value": value or GRADE_OF[essay.text], "last_seen": grades.latest_id(essay)}
    return client.post(address(page), typed, follow=True)


def hub(client, assignment):
    return client.get(reverse("assignment", args=[assignment.pk]))


def check(essay, score, value):
    """Grade an essay that was drawn for a check while it had this score."""
    Assessment.objects.filter(essay=essay).update(score=score)
    essay.picks.create(reason=Grade.Reason.SPOT_CHECK)
    essay_state.refresh(essay.assignment, [essay.pk])
    return factories.give_grade(essay, value)


def model_of(assignment):
    assignment.refresh_from_db()
    return assignment.model
