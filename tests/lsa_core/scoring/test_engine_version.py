"""What training gives. Sites retrain only when ENGINE_VERSION rises, so raise it with these."""

import numpy as np
import pytest

from lsa_core import EssayScorer, Scale, Trait
from tests.lsa_core.scoring import keyed_class
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES, PROMPT, READING, SCALE, TRAIT_GRADES

TRAITS = [Trait("science", Scale(0, 4), 2), Trait("clarity", Scale(0, 4))]


def on_essays(scorer, **options):
    given = {"domain_texts": [READING], "prompt": PROMPT, "ungraded": ESSAYS[30:45]}
    return scorer.fit(ESSAYS[:30], **given, **options).assess(ESSAYS[45:48])


def with_a_key():
    answers, grades = keyed_class.keyed_class(60)
    scorer = EssayScorer((0, 3), language="en")
    scorer.fit(answers[:8], grades[:8], ungraded=answers[8:], key_points=keyed_class.KEY)
    return scorer.assess([f"{said[0]} {keyed_class.FILLER[1]}" for said in keyed_class.SAID])


TRAININGS = {
    "classic": lambda: on_essays(EssayScorer(SCALE, method="classic"), scores=GRADES[:30]),
    "full": lambda: on_essays(EssayScorer(SCALE), scores=GRADES[:30]),
    "total": lambda: on_essays(
        EssayScorer((0, 12), traits=TRAITS, overall="total"),
        trait_grades={name: grades[:30] for name, grades in TRAIT_GRADES.items()},
    ),
    "key": with_a_key,
}
# For each of three texts: its doubt, then its explanation from the baseline to the mechanics.
EXPECTED = {
    "classic": [
        [0.626, 3.382, 1.206, 0.267, 0.0, 0.0, 0.0],
        [0.564, 3.382, -0.337, -0.444, 0.0, 0.0, 0.0],
        [0.734, 3.382, 1.168, 1.137, 0.0, 0.0, 0.0],
    ],
    "full": [
        [0.598, 3.406, 0.503, 0.25, 0.353, 0.039, 0.089],
        [0.489, 3.406, -0.461, -0.33, -0.488, -0.086, -0.059],
        [0.588, 3.406, 0.137, 0.551, 0.335, 0.172, 0.074],
    ],
    "total": [
        [0.891, 8.127, 0.931, 0.504, 0.757, 0.03, 0.187],
        [0.61, 8.127, -0.982, -0.706, -1.013, -0.17, -0.157],
        [0.714, 8.127, 0.248, 1.069, 0.525, 0.219, 0.121],
    ],
    "key": [
        [0.734, 1.143, -0.059, -0.014, -0.028, -0.006, 0.0],
        [0.733, 1.143, -0.165, -0.012, -0.023, -0.006, 0.0],
        [0.774, 1.143, 0.07, -0.014, -0.026, -0.007, -0.002],
    ],
}


@pytest.mark.parametrize("name", TRAININGS)
def test_training_gives_what_this_engine_version_always_gave(name):
    found = [[each.doubt, *each.explanation.values()][:-1] for each in TRAININGS[name]()]
    assert np.round(found, 3) == pytest.approx(np.array(EXPECTED[name]), abs=0.01)
