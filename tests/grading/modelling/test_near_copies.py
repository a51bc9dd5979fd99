import pytest

from grading.models import NearCopy
from grading.services.assignments import key_editing
from grading.services.modelling import near_copies
from tests.grading.factories import make_assignment, make_essay, sample_rows
from tests.grading.key_points.keyed import POINTS, add_reading

pytestmark = pytest.mark.django_db

SHARED = max((row["text"] for row in sample_rows()), key=len)


@pytest.mark.parametrize("given_in", ["nothing", "prompt", "reading", "key"])
def test_classmates_are_no_copies_for_words_that_everyone_was_given(given_in):
    assignment = make_assignment(prompt=SHARED if given_in == "prompt" else "")
    if given_in == "reading":
        add_reading(assignment, SHARED)
    if given_in == "key":
        key_editing.save(assignment, key_editing.EditedKey(POINTS, model_answer=SHARED))
    for own in ("I agree.", "So it says."):
        make_essay(assignment, f"{SHARED} {own}")
    assignment.refresh_from_db()
    assert near_copies.check_new(assignment)
    assert NearCopy.objects.exists() == (given_in == "nothing")
