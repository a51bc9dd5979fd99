import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from lsa_core import InputError, Scale
from lsa_core.key_points import learning
from lsa_core.key_points.marking import Scheme


@pytest.mark.parametrize(
    ("scheme", "made", "scale", "total"),
    [
        (Scheme([1, 2]), [0, 1], Scale(0, 3), 2),
        (Scheme([1, 1, 1, 1], cap=3), [1, 1, 1, 1], Scale(0, 3), 3),
        (Scheme([1, 3, 2], cap=2), [1, 0, 1], Scale(0, 10), 6),
        (Scheme([2, 1, 1], cap=1, capped=[False, True, True]), [0, 1, 1], Scale(0, 3), 1),
        (Scheme([1, 1, 1, -1], cap=2), [1, 1, 1, 1], Scale(0, 2), 1),
        (Scheme([1, -2]), [1, 1], Scale(1, 6), 1),
        (Scheme([1, 1, 1, -1], cap=2, capped=[True] * 4), [1, 1, 1, 1], Scale(0, 2), 1),
        (Scheme([2, 1, 1], cap=1, capped=[False, True, True]), [1, 0, 1], Scale(1, 7), 7),
    ],
)
def test_worths_a_cap_and_misconceptions_add_up_on_the_scale(scheme, made, scale, total):
    assert scheme.total(made, scale) == total


@given(st.lists(st.tuples(st.integers(-3, 5), st.booleans()), max_size=7), st.integers(1, 8))
def test_making_a_point_never_lowers_the_marks_and_a_misconception_never_raises_them(rest, cap):
    worths, made = map(np.array, zip((1, False), *rest, strict=True))
    scheme = Scheme(worths, cap)
    assert 0 <= scheme.marks(made) <= scheme.full_marks
    for point, worth in enumerate(worths):
        more = made | (np.arange(len(made)) == point)
        assert (scheme.marks(more) - scheme.marks(made)) * worth >= 0


@pytest.mark.parametrize("settings", [([0, -1],), ([1], 0), ([np.nan, 1],), ([1], 1, [True, True])])
def test_a_scheme_that_cannot_add_up_is_refused(settings):
    with pytest.raises(InputError):
        Scheme(*settings)


def test_ticks_lead_to_the_most_probable_log_odds():
    chance = np.random.default_rng(0)
    places = chance.normal(size=(12, 3)) / 2
    point = learning.Taught(chance.normal(size=12) / 2, places @ places.T, np.arange(12) % 2.0)
    weights = learning.from_ticks(point)
    # At the mode, each weight is its answer's residual.
    fitted = expit(point.log_odds + point.covariance @ weights)
    np.testing.assert_allclose(weights, point.ticks - fitted, atol=1e-4)


def test_a_grade_is_put_down_to_the_point_that_was_not_ticked():
    points = [
        learning.Taught(np.zeros(1), np.ones((1, 1)), np.array([tick])) for tick in (1, np.nan)
    ]
    for marks, sign in ((1, -1), (2, 1)):
        first, second = learning.from_ticks_and_marks(points, Scheme([1, 1]), np.array([marks]))
        assert (first, np.sign(second)) == (pytest.approx(learning.from_ticks(points[0])), sign)


@pytest.mark.parametrize(
    ("chances", "expected"),
    [([0.5, 0, 0, 0], 3), ([0, 0.5, 0.25, 0], 2.5), ([1, 1, 1, 0.5], 6), ([0, 0, 0.5, 1], 1)],
)
def test_unsure_points_count_in_part_within_the_cap_and_above_the_scales_foot(chances, expected):
    scheme = Scheme([2, 1, 1, -1], cap=1, capped=[False, True, True, True])
    assert scheme.expected_totals(np.array([chances]), Scale(1, 7)).tolist() == [expected]
