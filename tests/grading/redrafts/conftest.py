import pytest

from tests.grading.redrafts.marked import marked_class


@pytest.fixture
def room(db):
    return marked_class()
