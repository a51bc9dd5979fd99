import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from lsa_core.evaluation.agreement import agreement, correlation, prmse, qwk, qwk_interval
from lsa_core.evaluation.closeness import confusion, near_words
from lsa_core.evaluation.fairness import group_differences
from lsa_core.scale import Scale

pairs = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=40).map(
    lambda rows: np.array(rows, dtype=float).T
)


def graded_class(rng, count, reliability=0.8):
    """Grades and scores on a scale of 0 to 10."""
    cov = [[1, reliability], [reliability, 1]]
    return (5 + 1.7 * rng.multivariate_normal([0, 0], cov, count).T).round().clip(0, 10)


@given(pairs.filter(lambda pair: np.ptp(pair) > 0))
def test_qwk_is_the_kappa_of_a_table_over_the_whole_scale(pair):
    expected = cohen_kappa_score(*pair.astype(int), labels=range(7), weights="quadratic")
    assert qwk(*pair) == pytest.approx(expected, abs=1e-9)


@given(pairs)
def test_qwk_is_the_same_in_any_units(pair):
    assert qwk(*(pair / 2 + 90)) == pytest.approx(qwk(*pair), abs=1e-9)


@given(pairs, st.floats(0.1, 1))
def test_every_figure_is_finite_and_the_interval_holds_the_estimate(pair, spread):
    found = agreement(*pair, spread=spread)
    assert np.isfinite(dataclasses.astuple(found)).all()
    assert -1 <= found.low <= found.qwk <= found.high <= 1


def test_adjacent_agreement_counts_steps_of_the_scale():
    found = agreement([0.1, 0.2, 0.3, 0.4], [0.1, 0.1 + 0.2, 0.5, 0.5], step=0.1)
    assert (found.exact, found.adjacent) == (0.25, 0.75)
    assert found.mean_difference == pytest.approx(0.1)


@pytest.mark.parametrize("count", [10, 20, 100])
def test_the_interval_holds_the_true_qwk_nine_times_in_ten(count):
    rng = np.random.default_rng(0)
    truth = qwk(*graded_class(rng, 100_000))
    intervals = [qwk_interval(*graded_class(rng, count)) for _ in range(150)]
    assert 0.87 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.99


def test_perfect_agreement_on_ten_essays_is_not_certain():
    grades = [1, 2, 3, 4, 5] * 2
    assert qwk_interval(grades, grades)[0] < 0.75


def test_copies_of_an_essay_do_not_narrow_the_interval():
    grades, scores = graded_class(np.random.default_rng(0), 12)
    copied = qwk_interval(np.tile(grades, 8), np.tile(scores, 8), np.tile(np.arange(12), 8))
    assert copied == pytest.approx(qwk_interval(grades, scores))


def test_a_wide_pick_is_brought_back_to_the_agreement_of_its_class():
    grades, scores = graded_class(np.random.default_rng(0), 20_000, reliability=0.65)
    wide = np.abs(scores - 5) >= 2
    spread = scores.std() / scores[wide].std()
    assert qwk(grades[wide], scores[wide]) > qwk(grades, scores) + 0.1
    for figure in (qwk, correlation):
        corrected = figure(grades[wide], scores[wide], spread)
        assert corrected == pytest.approx(figure(grades, scores), abs=0.02)


def test_prmse_sees_through_the_graders_noise():
    rng = np.random.default_rng(0)
    true = rng.normal(size=20_000)
    first, second = true + rng.normal(size=(2, len(true)))
    second[5000:] = np.nan
    scores = true + rng.normal(scale=0.5, size=len(true))
    assert prmse(first, second, scores) == pytest.approx(0.75, abs=0.04)


def test_prmse_is_unknown_when_graders_share_nothing():
    grades = np.array([1.0, 2, 1, 2])
    assert prmse(grades, 3 - grades, grades) is None


def test_a_favoured_group_stands_out_and_a_shared_lean_does_not():
    grades = np.tile([1.0, 2, 3, 4], 20)
    groups = ["North"] * 20 + [" north"] * 20 + ["South"] * 39 + [""]
    assert [g.difference for g in group_differences(grades, grades + 1, groups)] == [0, 0]
    north, south = group_differences(grades, grades + (np.arange(80) < 40), groups)
    assert (north.name, north.count, south.count) == ("North", 40, 39)
    assert north.difference > north.margin > 0 > south.difference


def test_the_confusion_matrix_has_grades_in_rows_and_the_scales_labels():
    table = confusion(np.array([0.0, 0, 2]), np.array([0.0, 1, 2]), Scale.labelled("FDCB"))
    assert table.labels == ["F", "D", "C"]
    assert table.counts == [[1, 1, 0], [0, 0, 0], [0, 0, 1]]


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 200)), min_size=1))
def test_a_long_scale_is_banded_and_loses_no_essay(rows):
    table = confusion(*np.array(rows).T / 2, Scale(0, 100, 0.5))
    assert len(set(table.labels)) == len(table.counts) <= 13
    assert np.sum(table.counts) == len(rows)


@pytest.mark.parametrize(
    ("scale", "words"),
    [
        (Scale(0, 1), "The same as your grade"),
        (Scale(1, 6), "Within one point of your grade"),
        (Scale(1, 5, 0.5), "Within 0.5 points of your grade"),
        (Scale(0, 100, 0.5), "Within 5 points of your grade"),
        (Scale.labelled("FDCBA"), "Within one step of your grade"),
    ],
)
def test_closeness_is_told_in_the_scales_terms(scale, words):
    assert near_words(scale) == words
