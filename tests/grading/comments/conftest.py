import pytest

from tests.grading.factories import make_assignment, make_essay, make_member

TEXT = "🌍 The axis is tilted.\r\nSo says Maria Sample, and 👩‍🔬 agrees. Summer is warm."


@pytest.fixture
def assignment(db):
    return make_assignment()


@pytest.fixture
def teacher(assignment):
    return assignment.course.instructor


@pytest.fixture
def assistant(assignment):
    return make_member(assignment.course, "assistant")


@pytest.fixture
def student(assignment):
    return make_member(assignment.course, name="Maria Sample")


@pytest.fixture
def essay(assignment, student):
    return make_essay(assignment, TEXT, student)
