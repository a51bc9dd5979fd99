"""Which essays a model holds for a person, at each of its limits."""

from types import SimpleNamespace

import numpy as np
import pytest

from lsa_core import EssayScorer
from lsa_core.features.key_signals import MADE
from lsa_core.scoring.holds import TrainingRange
from lsa_core.screening.flags import Reason
from tests.lsa_core.screening import samples

RANGE = TrainingRange(fewest_words=10, most_words=100, least_cosine=0.3, most_outlyingness=4)


def is_unlike(words=50, cosine=0.8, own_cosine=-2, deviation=1, made=0):
    signals = np.zeros((1, 2, MADE + 1))
    signals[0, 1, MADE] = made
    seen = SimpleNamespace(measures=np.array([[deviation, -deviation, 0]]), key_points=signals)
    essays = SimpleNamespace(points=SimpleNamespace(words=np.array([words])), observations=seen)
    nearest = SimpleNamespace(cosines=np.array([[0, cosine]]), own_cosine=np.array([own_cosine]))
    return RANGE.is_unlike(essays, nearest).item()


@pytest.mark.parametrize(
    ("within", "beyond", "a_key_point_excuses_it"),
    [
        ({"words": 10}, {"words": 9}, True),
        ({"words": 100}, {"words": 101}, False),
        ({"cosine": 0.3}, {"cosine": 0.29}, True),
        ({"cosine": 0, "own_cosine": 0.3}, {"cosine": 0, "own_cosine": 0.29}, True),
        ({"deviation": 2}, {"deviation": 2.1}, True),
    ],
)
def test_an_essay_is_held_just_beyond_each_limit(within, beyond, a_key_point_excuses_it):
    assert not is_unlike(**within)
    assert is_unlike(**beyond, made=0.49)
    assert is_unlike(**beyond, made=0.5) != a_key_point_excuses_it


def test_holds_scores_ranges_and_doubts_do_not_depend_on_the_scales_unit():
    sentences = np.tile(np.arange(8, 14), 6)
    essays = [samples.essay(seed, count) for seed, count in enumerate(sentences)]
    texts = [f"{samples.essay(100, count)} {samples.OFF_TOPIC}" for count in (10, 16)]
    found = []
    for unit in (0.01, 100):
        scorer = EssayScorer((8 * unit, 13 * unit), unit).fit(essays, sentences * unit)
        middling, full_marks = scorer.assess(texts)
        assert [flag.reason for flag in middling.flags if flag.holds] == [Reason.LOWERED]
        assert not full_marks.held
        found.append([middling.raw / unit, middling.low / unit, middling.high / unit])
        found[-1].append(middling.doubt)
    assert found[0] == pytest.approx(found[1], abs=0.01)
