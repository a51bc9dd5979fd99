"""A blank essay gets the lowest score for its length, and nothing is learned from it."""

import pytest

from lsa_core import EssayScorer
from lsa_core.key_points.examining import examine
from lsa_core.key_points.judging import Judge
from tests.lsa_core.scoring.keyed_class import KEY, keyed_class
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES


@pytest.fixture(scope="module")
def scorers():
    """With a blank graded at either end of a scale that starts far below any other grade."""
    return [EssayScorer((-20, 6)).fit([*ESSAYS[:24], ""], [*GRADES[:24], end]) for end in (-20, 6)]


def test_its_length_explains_its_score(scorers):
    [found] = scorers[1].assess([""])
    assert (found.score, found.explanation["rounding"]) == (-20, pytest.approx(0, abs=1e-4))
    assert min(found.explanation, key=found.explanation.get) == "length"


def test_its_grade_hardly_moves_any_score(scorers):
    low, high = ([each.raw for each in scorer.assess(ESSAYS[45:50])] for scorer in scorers)
    assert low == pytest.approx(high, abs=0.1)


def test_it_is_no_part_of_what_is_typical_of_the_class(scorers):
    without = EssayScorer((-20, 6)).fit(ESSAYS[:24], GRADES[:24])
    expected, found = (each._trained.vectorizer.style for each in (without, scorers[0]))
    words = found.measure_names.index("words")
    assert found.means[words] == pytest.approx(expected.means[words], rel=0.01)
    assert found.scales[words] == pytest.approx(expected.scales[words], rel=0.05)


def test_its_zero_changes_no_suggested_tick():
    answers, grades = keyed_class(12)
    evidence = list(zip(*(examine([*answers, "", ""], point) for point in KEY), strict=True))
    ungraded, with_zeroes = (
        Judge().fit(evidence, grades=[*grades[:4], *[None] * 8, mark, mark]).probabilities(evidence)
        for mark in (None, 0)
    )
    assert with_zeroes == pytest.approx(ungraded)
    assert not with_zeroes[-2:].any()
