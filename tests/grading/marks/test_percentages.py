"""From marks to percentages, and from percentages to letters."""

import pytest

from grading.models import Assignment
from grading.services.marks import percentages
from grading.services.marks.rubric import letter_for
from lsa_core import Scale


@pytest.mark.parametrize(
    ("low", "high", "percents"),
    [(0, 8, {0: 0, 2: 25}), (1, 4, {1: 25, 3: 75, 4: 100}), (-2, 8, {-2: 0, 0: 20, 8: 100})],
)
def test_a_mark_is_taken_over_the_top_and_is_never_negative(low, high, percents):
    assignment = Assignment(scale_low=low, scale_high=high)
    assert {mark: percentages.of(assignment, mark) for mark in percents} == percents


@pytest.mark.parametrize(
    ("labels", "letters"),
    [
        ("F,D,C,B,A", {0: "F", 59: "F", 60: "D", 69: "D", 70: "C", 79: "C", 89: "B", 90: "A"}),
        ("F,B-,B,B+,A-,A,A+", {83: "B-", 84: "B", 86: "B", 87: "B+", 89: "B+", 100: "A+"}),
        ("F,E,D,A", {52: "F", 53: "E", 59: "E", 100: "A"}),
    ],
)
def test_a_letter_covers_its_ten_points_exactly(labels, letters):
    scale = Scale.from_text(labels)
    assert {at: scale.label(letter_for(at, scale)) for at in letters} == letters
