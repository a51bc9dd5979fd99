"""The sample people and their courses."""

from grading import sample
from grading.models import Course, Role, User
from grading.services.assignments import domain_texts
from grading.services.people import courses

INSTRUCTOR, STUDENT = "sample-instructor", "sample-student-01"
TERM = "Model-written sample"


def course(title: str, instructor: User) -> Course:
    made = courses.create(title, TERM, by=instructor)
    domain_texts.add(made, "Why the Earth has seasons", sample.text("reading.md"), staff_only=False)
    return made


def enrol(course: Course, name: str) -> User:
    user = User.objects.create_user(name.lower().replace(" ", "-"), name=name)
    courses.enrol(course, user, Role.STUDENT)
    return user
