from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from lsa_core import Scale
from lsa_core.regression import ridge
from lsa_core.regression.calibration import Calibration, Estimates, likely_range
from lsa_core.regression.curves import Curves
from lsa_core.scoring.classic import Classic, neighbour_score, neighbour_term, regress
from lsa_core.scoring.essay_points import FAMILY, EssayPoints
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.neighbours import GradedEssays
from lsa_core.space.cosine import cosines

rngs = st.integers(0, 10_000).map(np.random.default_rng)


def places(positions, families=0):
    relations = np.zeros((len(positions), FAMILY + 1), np.uint64)
    relations[:, FAMILY] = families
    return EssayPoints(positions, np.ones(len(positions), int), relations)


@given(rngs, st.integers(2, 400))
def test_the_neighbour_score_averages_the_ten_nearest_grades_by_cosine(rng, count):
    known, new, grades = rng.random((count, 6)), rng.random((1, 6)), rng.random(count)
    nearest = GradedEssays(places(known), grades).nearest(places(new))
    exact, found = cosines(new, known)[0], nearest.indices[0]
    assert np.sort(exact[found]) == pytest.approx(np.sort(exact)[-10:], abs=2e-3)
    assert neighbour_score(nearest)[0] == pytest.approx(
        np.average(grades[found], weights=exact[found]), 0.01
    )


@given(rngs)
def test_an_essays_neighbour_term_does_not_depend_on_its_familys_grades(rng):
    essays, grades = places(rng.normal(size=(14, 4)), np.arange(14) // 2 + 1), rng.random(14)
    changed = np.r_[grades[:2] + 5, grades[2:]]
    terms = [
        neighbour_term(GradedEssays(essays, each).nearest(essays))[:2] for each in (grades, changed)
    ]
    assert terms[0] == pytest.approx(terms[1])


@given(rngs)
def test_resembling_better_essays_never_lowers_a_classic_score(rng):
    regression, _ = regress(rng.normal(size=15), rng.integers(50, 300, 15), rng.normal(size=15))
    assert regression.slopes[0] >= 0


# Which grades are outliers depends on which are there.
@patch.object(ridge, "_OUTLIER", 1e9)
@given(rngs)
def test_the_ridges_shortcut_equals_refitting_without_the_family(rng):
    features, targets = rng.normal(size=(12, 20)), rng.normal(size=12)
    families, targets = np.arange(12) // 3, np.sign(targets)
    kernel = features @ features.T
    duals, intercept, influence = ridge._solve(kernel.copy(), targets, 2.0, families)
    without, offset, _ = ridge._solve(kernel[3:, 3:].copy(), targets[3:], 2.0, families[3:])
    shortcut = kernel[:3] @ duals + intercept - influence[:3]
    assert shortcut == pytest.approx(kernel[:3, 3:] @ without + offset, abs=1e-6)


@given(rngs, st.integers(0, 12), st.sampled_from([0, 10**6]))
def test_a_designs_kernel_and_weights_are_those_of_its_centred_features(rng, dense, most_cells):
    features, scales, duals = rng.random((6, 13), np.float32), rng.random(13), rng.normal(size=6)
    design = ridge.Design(features[:, :dense], sparse.csr_array(features[:, dense:]), scales)
    centred = (features - features.mean(axis=0)) * scales
    with patch.object(ridge, "_MOST_CELLS_WHOLE", most_cells):
        assert design.kernel() == pytest.approx(centred @ centred.T, abs=1e-5)
    assert design.weights(duals) == pytest.approx(duals @ centred * scales, abs=1e-5)


def noisy_line(count=600):
    """Grades that follow the first of two groups of 40 features."""
    rng = np.random.default_rng(0)
    features = rng.normal(size=(count, 80)).astype(np.float32) / np.sqrt(40, dtype=np.float32)
    truth = np.r_[rng.normal(size=40), np.zeros(40)]
    design = ridge.Design(features[:, :40], sparse.csr_array(features[:, 40:]), np.ones(80))
    return design, truth, 3 + features @ truth + rng.normal(0, 0.3, count)


def fitted(design, grades):
    priors = np.array([0.1, 0.1, 0.3])
    return ridge.fit_ridge(design, [40, 40], priors, grades, np.arange(len(grades)))


def test_a_mistyped_grade_hardly_moves_the_ridge():
    design, _, grades = noisy_line()
    clean, mistyped = fitted(design, grades), fitted(design, np.r_[grades[0] + 8, grades[1:]])
    assert np.abs(mistyped.left_out - clean.left_out).max() < 0.1


@pytest.mark.parametrize("panel", [2500, 150])
def test_the_ridge_finds_the_group_that_matters_in_one_panel_or_several(monkeypatch, panel):
    monkeypatch.setattr(ridge, "PANEL", panel)
    design, truth, grades = noisy_line()
    fit = fitted(design, grades)
    assert fit.weights == pytest.approx(truth, abs=0.35)
    assert fit.intercept == pytest.approx(3, abs=0.05)
    assert 0.29 < np.std(grades - fit.left_out) < 0.36


@given(rngs)
def test_curves_reproduce_their_kernel_at_the_landmarks(rng):
    points = rng.normal(size=(20, 5))
    curves = Curves.fit(points, decay=0.5)
    features = curves.features(points)
    assert features @ features.T == pytest.approx(curves.kernel(points), abs=0.01)


@pytest.mark.parametrize("count", [20, 500])
def test_ranges_hold_nine_grades_in_ten_and_scores_keep_the_spread(count):
    rng, scale, held, spreads = np.random.default_rng(0), Scale(0, 100), [], []
    for _ in range(60):
        outputs = rng.normal(50, 8, count + 300)
        grades = scale.snap(outputs + rng.normal(0, 6, len(outputs)))
        calibration = Calibration.fit(outputs[:count], grades[:count], outputs[count:], scale)
        parts = np.column_stack([np.full(300, 50), outputs[count:] - 50])
        estimates = calibration.estimates(parts, scale)
        low, high = likely_range(estimates, scale.snap(estimates.raw), scale)
        held.append(np.mean((low <= grades[count:]) & (grades[count:] <= high)))
        spreads.append(estimates.raw.std() / 10)
    assert 0.88 < np.mean(held) < 0.93
    assert np.mean(spreads) == pytest.approx(1, abs=0.04)


def test_a_range_of_one_point_is_no_less_sure_than_a_wider_one():
    rng, scale = np.random.default_rng(0), Scale(0, 3)
    outputs = rng.normal(1, 1.5, 4000)
    grades = scale.snap(outputs + rng.normal(0, 0.45, len(outputs)))
    calibration = Calibration.fit(outputs[:1000], grades[:1000], outputs[1000:], scale)
    estimates = calibration.estimates(np.column_stack([np.ones(3000), outputs[1000:] - 1]), scale)
    low, high = likely_range(estimates, scale.snap(estimates.raw), scale)
    assert (low == high).sum() > 300
    assert np.mean((low == grades[1000:])[low == high]) > 0.87


def test_the_classic_method_keeps_the_dimensions_that_predict_best():
    """Only the 11th to the 20th tell the grade, and those after them drown it."""
    rng = np.random.default_rng(0)
    grades = rng.integers(0, 2, 120).astype(float)
    positions = rng.normal(size=(120, 100)) * np.repeat([1, 1, 10], [10, 10, 80])
    positions[:, 10:20] += 2 * grades[:, None] - 1
    points = places(positions, np.arange(120) + 1)
    classic = Classic.fit(Essays(points, None, np.ones(120, bool)), grades, points, Scale(0, 1))
    assert classic.graded.points.positions.shape[1] == 20


@given(rngs, st.sampled_from([Scale(0, 1), Scale(1, 6, 0.5), Scale(0, 100)]))
def test_a_range_lies_on_the_scale_and_holds_both_the_score_and_the_expected_grade(rng, scale):
    """A score is stretched away from the mean, so it may lie beyond the expected grade's reach."""
    raw, expected = rng.uniform(scale.low, scale.high, (2, 50))
    error = scale.step * rng.uniform(0.3, 2, 50)
    scores = scale.snap(raw)
    low, high = likely_range(Estimates(raw, expected, error, 1.7 * error, None), scores, scale)
    for inside in (scores, scale.snap(expected)):
        assert ((low <= inside) & (inside <= high)).all()
    assert all(map(scale.contains, [*low, *high]))


def test_a_higher_output_never_gets_a_lower_score_even_where_the_grades_dip():
    outputs, scale = np.linspace(0, 10, 500), Scale(0, 10)
    grades = scale.snap(outputs - 6 * (outputs > 6))
    calibration = Calibration.fit(outputs, grades, outputs, scale)
    raw = calibration.estimates(np.column_stack([np.full(500, 5), outputs - 5]), scale).raw
    assert np.diff(raw).min() >= 0
    assert raw[0] < raw[-1]
