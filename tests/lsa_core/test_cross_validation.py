import dataclasses
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core import EssayScorer, InputError, Scale, Trait
from lsa_core.evaluation.acceptance import acceptance_rules
from lsa_core.evaluation.cross_validation import evaluate
from lsa_core.evaluation.essay_map import essay_map
from lsa_core.evaluation.folds import make_folds
from lsa_core.evaluation.report import GroupDifference, Report, Verdict
from tests.grading.factories import sample_rows

ROWS = sample_rows()
TEXTS = [row["text"] for row in ROWS]
GRADES = np.array([float(row["grade"]) for row in ROWS])


@pytest.fixture(scope="module")
def scorer():
    clarity = np.array([float(row["clarity"]) for row in ROWS])
    clarity[:7] = np.nan
    unfitted = EssayScorer(scale=(1, 6), traits=[Trait("clarity", Scale(1, 4))])
    return unfitted.fit(TEXTS, GRADES, trait_grades={"clarity": clarity})


@pytest.fixture(scope="module")
def report(scorer):
    second = np.where(np.arange(len(GRADES)) < 30, GRADES, np.nan)
    return evaluate(scorer, second_grades=second, groups=["a", "b"] * 30)


@given(st.lists(st.integers(0, 30), min_size=10).filter(lambda rows: len(set(rows)) >= 5))
def test_each_essay_is_tested_once_and_never_beside_its_family(families):
    families = np.array(families)
    folds = make_folds(np.arange(len(families)) % 4.0, families)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(families)))
    for train, test in folds:
        assert len(test)
        assert not set(families[train]) & set(families[test])


def test_a_pile_of_copies_cannot_be_tested():
    with pytest.raises(InputError, match="copies of each other"):
        make_folds(np.arange(12.0), np.arange(12) % 3)


def test_the_report_sets_the_method_beside_simpler_ones_at_each_size(report):
    assert list(report.methods) == ["full", "classic", "length"]
    assert report.agreement.qwk > 0.6
    assert [point.graded for point in report.curve] == [5, 10, 20, 60]
    assert report.curve[-1].qwk["classic"] == report.methods["classic"].qwk
    assert np.trace(report.confusion.counts) == round(60 * report.agreement.exact)


def test_a_trait_is_judged_on_the_essays_that_have_its_grade(report):
    assert report.traits["clarity"].count == 53


def test_a_trait_with_the_fewest_grades_is_reported_though_folds_have_fewer():
    few = np.where(np.arange(60) < 10, GRADES, np.nan)
    scorer = EssayScorer(scale=(1, 6), traits=[Trait("few", Scale(1, 6))])
    report = evaluate(scorer.fit(TEXTS, GRADES, trait_grades={"few": few}))
    assert report.traits["few"].count == 10
    json.dumps(report.to_dict(), allow_nan=False)


def test_the_second_grader_and_the_model_are_judged_on_the_same_essays(report):
    second = report.second_grader
    assert (second.person.count, second.model.count, second.person.qwk) == (30, 30, 1)
    assert second.model.exact == np.mean(GRADES[:30] == report.predictions[:30])


def test_an_empty_second_grader_column_leaves_that_part_out(scorer):
    report = evaluate(scorer, second_grades=np.full(60, np.nan), groups=[""] * 60)
    assert (report.second_grader, report.groups) == (None, [])
    assert [rule.met for rule in acceptance_rules(report)[-2:]] == [None, None]


@pytest.mark.parametrize(
    ("difference", "margin", "met"), [(0.05, 0.02, True), (0.3, 0.1, False), (0.3, 0.5, None)]
)
def test_a_group_fails_the_rule_only_by_more_than_chance(report, difference, margin, met):
    groups = [GroupDifference(name, 30, 3, 3, difference, margin) for name in "ab"]
    assert acceptance_rules(dataclasses.replace(report, groups=groups))[-1].met is met


def test_a_report_comes_back_from_json_unchanged(report):
    assert Report.from_dict(json.loads(json.dumps(report.to_dict(), allow_nan=False))) == report


def test_a_report_from_a_later_version_is_refused(report):
    with pytest.raises(InputError, match="later"):
        Report.from_dict(report.to_dict() | {"format": 99})


@pytest.mark.parametrize("count", [10, 14, 20, 60])
@pytest.mark.parametrize("method", ["full", "classic"])
def test_shuffled_grades_are_never_ready(count, method):
    for seed in range(2):
        shuffled = np.random.default_rng(seed).permutation(GRADES[:count])
        scorer = EssayScorer(scale=(1, 6), method=method).fit(TEXTS[:count], shuffled)
        assert evaluate(scorer).verdict is not Verdict.READY


def test_one_odd_grade_among_equals_gives_a_finite_report():
    scorer = EssayScorer(scale=(0, 100), step=0.5).fit(TEXTS[:10], [72.5] * 9 + [40])
    report = evaluate(scorer, second_grades=[72.5] * 10, groups=list("abcdefghij"))
    json.dumps(report.to_dict(), allow_nan=False)
    assert report.verdict is not Verdict.READY


def test_picking_only_the_extremes_does_not_flatter_the_model():
    extreme = np.isin(GRADES, [1, 6])
    texts = np.array(TEXTS, dtype=object)
    scorer = EssayScorer(scale=(1, 6)).fit(
        list(texts[extreme]), GRADES[extreme], ungraded=list(texts[~extreme])
    )
    naive, corrected = evaluate(scorer), evaluate(scorer, picked=extreme[extreme])
    assert corrected.spread < naive.spread == 1
    assert corrected.agreement.qwk < naive.agreement.qwk
    assert "lowered" in corrected.basis_sentence


def test_the_map_samples_a_large_class_and_puts_copies_in_one_place(scorer):
    places = essay_map(scorer, TEXTS * 10)
    assert len(places) == 300
    assert all(0 <= x <= 1 and 0 <= y <= 1 for _, x, y in places)
    assert len({place[1:] for place in places if place[0] % 60 == 0}) == 1
    assert len({place[1:] for place in places}) > 50


def test_groups_and_second_grades_come_as_a_table_gives_them(scorer):
    second = (f"{grade:.1f}" if row % 2 else None for row, grade in enumerate(GRADES))
    report = evaluate(scorer, second_grades=second, groups=[7, 8, None, np.nan] * 15)
    assert [(group.name, group.count) for group in report.groups] == [("7", 15), ("8", 15)]
    assert (report.second_grader.person.count, report.second_grader.person.exact) == (30, 1)


def test_a_second_grade_off_the_scale_is_refused(scorer):
    with pytest.raises(InputError, match="Essay 1 by the second grader: The grade '30'"):
        evaluate(scorer, second_grades=[30, *GRADES[1:]])


def test_a_loaded_scorer_is_refused_with_the_reason(scorer, tmp_path):
    scorer.save(tmp_path / "model.npz")
    with pytest.raises(InputError, match="not a loaded one"):
        evaluate(EssayScorer.load(tmp_path / "model.npz"))
