"""A class of any size, part of the way through its grading. It runs inside an installation."""

import random
from typing import Any

from benchmarks import asap
from grading.models import Assignment, Essay, Grade, Membership, Role, Student, User
from grading.services.assignments import domain_texts
from grading.services.essays import storing
from grading.services.marks import grades, releases
from grading.services.modelling import retraining
from tests.grading import factories

# No one prompt has 5,000 essays, so the assignment asks all three questions.
PROMPTS = (4, 5, 6)
EXAMPLES = 60
ABSENT = 50
GRADED_ONE_IN = 10
COPIED_ONE_IN = 25


def set_up(size: int) -> tuple[Assignment, dict[str, Any]]:
    """Trained and scored, with the grades that people gave released. Also who may look at it."""
    prompts = [asap.prompt(number) for number in PROMPTS]
    rows = [
        {"text": text, "grade": grade}
        for prompt in prompts
        for text, grade in zip(prompt.essays, prompt.grades.tolist(), strict=True)
    ]
    random.Random(0).shuffle(rows)
    examples, own = rows[:EXAMPLES], rows[EXAMPLES : EXAMPLES + size]
    assert len(own) == size
    for index in range(2, size, COPIED_ONE_IN):
        own[index] = own[index - 1]

    question = "\n\n".join(prompt.question for prompt in prompts)
    assignment = factories.make_assignment(prompt=question, scale_low=0, scale_high=4)
    course, instructor = assignment.course, assignment.course.instructor
    for number, prompt in zip(PROMPTS, prompts, strict=True):
        domain_texts.add(
            course, f"Source {number}", prompt.sources[0], [assignment], staff_only=False
        )
    factories.add_examples(assignment, examples)
    students = _enrol(assignment, size + ABSENT)
    handed_in = [Essay(student=s, text=row["text"]) for s, row in zip(students, own, strict=False)]
    stored = storing.store(assignment, handed_in)
    given = [
        Grade(essay=essay, value=row["grade"], reason=Grade.Reason.REVIEW, by=instructor)
        for essay, row in list(zip(stored, own, strict=True))[::GRADED_ONE_IN]
    ]
    grades.record_uploaded(assignment, given)
    retraining.train_now(assignment)
    factories.run_jobs()
    # The same verdict at both sizes, so that both draw the same parts of each page.
    assignment.versions.update(verdict="ready")
    assignment.refresh_from_db()
    release(assignment, with_scores=False)
    people = {
        "instructor": instructor,
        "student": students[0].user,
        "administrator": factories.make_user(is_superuser=True),
    }
    return assignment, people


def release(assignment: Assignment, with_scores: bool = True) -> None:
    token = releases.preview(assignment, with_scores=with_scores).token
    by = factories.instructor_of(assignment)
    releases.release_all(assignment, token=token, by=by, with_scores=with_scores)


def _enrol(assignment: Assignment, count: int) -> list[Student]:
    course, numbers = assignment.course, random.Random(0).sample(range(10**6), count)
    users = User.objects.bulk_create(
        User(username=f"student{number}", name=f"Sample Student {number}") for number in numbers
    )
    Membership.objects.bulk_create(
        Membership(course=course, user=user, role=Role.STUDENT) for user in users
    )
    return Student.objects.bulk_create(
        Student(course=course, user=user, name=user.name, external_id=user.username, position=place)
        for place, user in enumerate(users)
    )
