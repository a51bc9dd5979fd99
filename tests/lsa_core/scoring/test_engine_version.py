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
        [0.602, 3.404, 0.473, 0.25, 0.352, 0.041, 0.09],
        [0.477, 3.404, -0.5, -0.33, -0.487, -0.085, -0.057],
        [0.588, 3.404, 0.112, 0.551, 0.337, 0.173, 0.076],
    ],
    "total": [
        [0.583, 8.123, 0.857, 0.504, 0.758, 0.028, 0.186],
        [0.605, 8.123, -0.968, -0.705, -1.012, -0.174, -0.158],
        [0.71, 8.123, 0.284, 1.07, 0.527, 0.22, 0.119],
    ],
    "key": [
        [0.735, 1.143, -0.057, -0.014, -0.028, -0.006, 0.0],
        [0.733, 1.143, -0.163, -0.012, -0.023, -0.006, 0.0],
        [0.777, 1.143, 0.076, -0.014, -0.026, -0.007, -0.002],
    ],
}


@pytest.mark.parametrize("name", TRAININGS)
def test_training_gives_what_this_engine_version_always_gave(name):
    found = [[each.doubt, *each.explanation.values()][:-1] for each in TRAININGS[name]()]
    assert np.round(found, 3) == pytest.approx(np.array(EXPECTED[name]), abs=0.01)
