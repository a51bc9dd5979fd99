import json
from io import BytesIO

import numpy as np
import pytest

from lsa_core import EssayScorer, InputError, Scale, Trait
from lsa_core.evaluation.acceptance import acceptance_rules
from lsa_core.evaluation.agreement import qwk
from lsa_core.evaluation.cross_validation import evaluate, held_out_scores
from lsa_core.evaluation.report import Report, Verdict
from lsa_core.evaluation.second_look import second_look
from lsa_core.regression.deviation import grade_deviation
from lsa_core.scoring.picking import pick_essays
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES, SCALE, TRAIT_GRADES

TEXTS = np.array(ESSAYS[:30], dtype=object)
TRAITS = [Trait(name, Scale(1, 4)) for name in TRAIT_GRADES]


@pytest.fixture(scope="module")
def picks():
    return np.array(pick_essays(TEXTS, 9))


def fitted(rows, grades=None, **settings):
    by_trait = {name: each[rows] for name, each in TRAIT_GRADES.items()}
    return EssayScorer(SCALE, **settings).fit(
        TEXTS[rows],
        GRADES[rows] if grades is None else grades,
        ungraded=np.delete(TEXTS, rows),
        trait_grades=by_trait if "traits" in settings else None,
    )


@pytest.mark.parametrize("count", [3, 5, 9])
def test_a_few_picks_give_the_class_useful_scores_and_honest_ranges(picks, count):
    scorer, file = fitted(picks[:count], traits=TRAITS), BytesIO()
    rest = np.delete(np.arange(30), picks[:count])
    found = scorer.assess(TEXTS[rest])
    assert qwk(GRADES[rest], [each.score for each in found]) > 0.5
    assert np.mean([a.low <= g <= a.high for a, g in zip(found, GRADES[rest], strict=True)]) > 0.8
    assert sum(each.held for each in found) <= 2
    assert list(found[0].traits) == list(TRAIT_GRADES)
    assert sum(found[0].explanation.values()) == pytest.approx(found[0].score)
    scorer.save(file)
    file.seek(0)
    assert EssayScorer.load(file).assess(TEXTS[rest]) == found


@pytest.mark.parametrize("method", ["full", "classic"])
@pytest.mark.parametrize("grade", [1, 4, 6])
def test_equal_grades_suggest_that_grade_but_promise_no_single_point(picks, method, grade):
    found = fitted(picks[:5], [grade] * 5, method=method).assess(np.delete(TEXTS, picks[:5]))
    assert np.mean([each.score == grade for each in found]) > 0.7
    assert all(each.low <= grade <= each.high and each.low < each.high for each in found)
    assert np.isfinite([each.doubt for each in found]).all()


def test_a_few_grades_without_their_class_are_refused_with_both_ways_out():
    with pytest.raises(InputError, match=r"has 5\. Grade 5 more, or give the rest of the class"):
        EssayScorer(SCALE).fit(ESSAYS[:5], GRADES[:5], ungraded=[""] * 20)
    with pytest.raises(InputError, match=r"at least 3 graded essays, and has 2\. Grade 1 more\.$"):
        fitted(np.arange(2))


def test_the_deviation_starts_at_a_fifth_of_the_scale_and_ends_at_the_grades_own():
    scale, narrow = Scale(0, 100), np.array([80.0, 85, 90])
    assert grade_deviation(narrow[:1], scale) == pytest.approx(20)
    assert narrow.std() < grade_deviation(np.tile(narrow, 2), scale) < 10
    assert grade_deviation(np.tile(narrow, 100), scale) == pytest.approx(narrow.std(), rel=0.03)


@pytest.mark.parametrize(("count", "grades"), [(3, None), (3, [4, 4, 4]), (7, None)])
def test_the_report_on_a_few_grades_asks_for_more(picks, count, grades):
    report = evaluate(fitted(picks[:count], grades), picked=[True] * count)
    assert (report.verdict, report.agreement.count) == (Verdict.UNPROVEN, count)
    assert f"about {report.more} more" in report.verdict_sentence
    assert {rule.outcome for rule in acceptance_rules(report)} == {"Unknown"}
    assert Report.from_dict(json.loads(json.dumps(report.to_dict(), allow_nan=False))) == report


def test_grades_given_with_a_score_in_view_change_no_evidence():
    rows, blind = np.arange(20), np.arange(20) < 8
    honest, other = fitted(rows), fitted(rows, np.where(blind, GRADES[:20], 7 - GRADES[:20]))
    report = evaluate(honest, blind=blind)
    assert report.agreement.count == 8
    assert "score in view are left out" in report.basis_sentence
    scores = held_out_scores(other, blind)
    assert scores[:8].tolist() == report.predictions[:8]
    assert np.isnan(scores[8:]).all()


def test_with_no_blind_grade_nothing_is_ready():
    report = evaluate(fitted(np.arange(30)), blind=[False] * 30)
    assert report.verdict is Verdict.UNPROVEN
    assert "no evidence" in report.basis_sentence


def test_a_report_stored_by_the_last_release_still_opens(picks):
    stored = evaluate(fitted(picks[:3])).to_dict()
    older = {key: stored[key] for key in stored.keys() - {"blind", "families", "more"}}
    report = Report.from_dict(older | {"format": 1, "lucky": False})
    assert report.blind == [True] * 3
    assert "10 more" in report.verdict_sentence


def test_the_second_look_finds_a_slip_and_sets_it_beside_like_essays():
    best, grades = int(GRADES[:30].argmax()), GRADES[:30].copy()
    assert len(second_look(fitted(np.arange(30)))) <= 1
    grades[best] = 1
    scorer = fitted(np.arange(30), grades)
    worst = second_look(scorer)[0]
    assert (worst.index, worst.trait, worst.grade) == (best, None, 1)
    assert worst.grade < worst.low <= worst.score <= worst.high
    assert len(worst.like) == 3
    assert grades[list(worst.like)].min() >= 3
    # Someone with few grades has no line to be out of.
    assert best not in [each.index for each in second_look(scorer, np.arange(30) == best)]


def test_the_second_look_names_the_trait_and_passes_over_missing_grades():
    science = TRAIT_GRADES["science"][:30].copy()
    best = int(GRADES[:30].argmax())
    science[best], science[(best + 1) % 30] = 1, np.nan
    scorer = EssayScorer(SCALE, traits=TRAITS)
    scorer.fit(TEXTS, GRADES[:30], trait_grades={"science": science})
    assert (best, "science") in [(each.index, each.trait) for each in second_look(scorer)]
