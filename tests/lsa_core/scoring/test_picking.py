import numpy as np
import pytest

from lsa_core.scoring.picking import pick_essays
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES


def test_picks_span_the_class_and_later_ones_follow_on():
    picks = pick_essays(ESSAYS, 12)
    assert len(set(picks)) == 12
    assert np.ptp(GRADES[picks]) >= np.ptp(GRADES) - 1
    assert pick_essays(ESSAYS, 5) == picks[:5]


def test_blanks_and_copies_of_graded_essays_come_last():
    picks = pick_essays(["", ESSAYS[0], *ESSAYS[10:30]], 22, graded=ESSAYS[:10])
    assert set(picks[-2:]) == {0, 1}


@pytest.mark.parametrize("essays", [[], [""], ["", ""], ["Same."] * 4, ["a b", "b a", "A b"]])
def test_a_class_with_nothing_to_choose_between_is_given_whole(essays):
    assert sorted(pick_essays(essays, 20)) == list(range(len(essays)))
