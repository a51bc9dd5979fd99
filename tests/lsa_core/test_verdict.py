import numpy as np
import pytest

from lsa_core import Scale
from lsa_core.evaluation.agreement import qwk
from lsa_core.evaluation.verdict import BlindGrade, Verdict, decide

SCALE = Scale(0, 100)


def pairs(count, agreement, seed=0):
    """Grades and scores with this QWK, in a class whose deviation is 10."""
    covariance = 100 * np.array([[1, agreement], [agreement, 1]])
    drawn = np.random.default_rng(seed).multivariate_normal([50, 50], covariance, count)
    return SCALE.snap(drawn).T


def held_out(grades, scores):
    return list(map(BlindGrade, grades, scores))


def checks(grades, scores):
    return [BlindGrade(g, score_then=s) for g, s in zip(grades, scores, strict=True)]


CLASS = pairs(500, 0.8, seed=99)[1]
UPLOADED = held_out(*pairs(200, 0.85, seed=98))


def test_with_no_evidence_it_asks_for_about_twenty():
    for blind in ([], [BlindGrade(50)]):
        decision = decide(blind, [], SCALE)
        assert (decision.verdict, decision.count) == (Verdict.UNPROVEN, 0)
        assert 20 <= decision.more <= 25
        assert f"about {decision.more} more essays" in decision.sentence


@pytest.mark.parametrize("count", [1, 3, 4, 9, 10, 15, 19])
def test_fewer_than_twenty_grades_clear_nothing(count):
    grades = np.linspace(30, 70, count).round()
    decision = decide(held_out(grades, grades), CLASS, SCALE)
    assert decision.verdict is Verdict.UNPROVEN
    assert count + decision.more >= 20


@pytest.mark.parametrize(
    ("agreement", "verdict"),
    [(0.75, Verdict.READY), (0.64, Verdict.UNPROVEN), (0.5, Verdict.NOT_USABLE)],
)
def test_many_grades_settle_it_and_no_more_are_asked_for(agreement, verdict):
    grades, scores = pairs(1000, agreement)
    decision = decide(held_out(grades, scores), scores, SCALE)
    assert (decision.verdict, decision.more) == (verdict, 0)


@pytest.mark.parametrize(("agreement", "least", "most"), [(0.85, 17, 20), (0.4, 0, 1)])
def test_asking_again_and_again_clears_good_models_and_not_weak_ones(agreement, least, most):
    cleared = 0
    for seed in range(20):
        blind, count = checks(*pairs(80, agreement, seed)), 0
        while (decision := decide(blind[:count], CLASS, SCALE)).more and count < 30:
            count = min(count + decision.more, 30)
        cleared += decision.verdict is Verdict.READY
    assert least <= cleared <= most


def test_a_grade_with_both_scores_counts_once_by_the_newer():
    grades, scores = pairs(30, 0.9)
    both = list(map(BlindGrade, grades, scores, scores + 3))
    found = decide(both, scores, SCALE).agreement
    assert (found.count, found.qwk) == (30, pytest.approx(qwk(grades, scores)))


def test_copies_of_a_few_essays_are_no_more_evidence():
    grades, scores = pairs(6, 0.99)
    copies = [BlindGrade(grades[row], scores[row], family=row) for row in range(6)] * 8
    assert decide(copies, scores, SCALE).verdict is Verdict.UNPROVEN


def test_essays_spread_wider_than_their_class_do_not_clear_a_weak_model():
    grades, scores = pairs(3000, 0.55)
    wide = np.abs(scores - 50) > 15
    blind = held_out(grades[wide], scores[wide])
    assert decide(blind, scores[wide], SCALE).verdict is Verdict.READY
    assert decide(blind, scores, SCALE).verdict is not Verdict.READY


@pytest.mark.parametrize(("miss", "verdict"), [(0.15, Verdict.READY), (0.45, Verdict.UNPROVEN)])
def test_scores_that_were_only_just_rounded_to_their_grades_prove_less(miss, verdict):
    grades = np.resize([0.0, 1, 1, 2, 1], 25)
    unrounded = grades + miss * np.where(grades == 1, np.resize([1, -1], 25), 1 - grades)
    blind = [BlindGrade(g, g, unrounded=u) for g, u in zip(grades, unrounded, strict=True)]
    decision = decide(blind, grades, Scale(0, 2), unrounded.var())
    assert decision.agreement.exact == 1
    assert decision.verdict is verdict
    assert bool(decision.more) == (verdict is Verdict.UNPROVEN)


def test_agreement_that_rests_on_two_extreme_essays_is_not_ready():
    rng = np.random.default_rng(0)
    grades, scores = (np.r_[rng.integers(80, 95, 58), 0, 0] for _ in range(2))
    decision = decide(held_out(grades, scores), scores, SCALE)
    assert decision.agreement.qwk > 0.85
    assert decision.verdict is Verdict.UNPROVEN


@pytest.mark.parametrize("counts", [(5, 5), (17, 3), (22, 2), (1, 20, 1), (24,)])
def test_even_a_perfect_match_is_not_ready_where_a_shuffle_could_give_it(counts):
    grades = np.repeat(np.arange(len(counts), dtype=float), counts)
    assert decide(held_out(grades, grades), grades, Scale(0, 2)).verdict is Verdict.UNPROVEN


@pytest.mark.parametrize("count", [15, 20, 21])
def test_the_luckiest_of_thousands_of_shuffles_is_not_ready(count):
    scores = np.resize([1.0, 2, 3, 2], count)
    shuffles = np.random.default_rng(count).permuted(np.tile(scores, (3000, 1)), axis=1)
    grades = shuffles[np.argmax(shuffles @ scores)]
    assert qwk(grades, scores) >= 0.7
    assert decide(held_out(grades, scores), scores, Scale(1, 3)).verdict is not Verdict.READY


SCORES = np.linspace(35, 65, 10).round()


@pytest.mark.parametrize(
    ("grades", "verdict"),
    [
        (100 - SCORES, Verdict.NOT_USABLE),
        (SCORES - 20, Verdict.NOT_USABLE),
        (np.full(10, 50), Verdict.UNPROVEN),
    ],
    ids=["reversed", "far lower", "all alike"],
)
def test_bad_checks_bar_a_model_that_many_older_grades_cleared(grades, verdict):
    assert decide(UPLOADED, CLASS, SCALE).verdict is Verdict.READY
    blind = UPLOADED + checks(grades, SCORES)
    decision = decide(blind, CLASS, SCALE)
    assert (decision.verdict, decision.check_failed) == (verdict, True)
    assert "latest blind grades" in decision.sentence
    assert decide(blind + checks(SCORES, SCORES), CLASS, SCALE).verdict is Verdict.READY


def test_three_wild_checks_bar_at_once_but_one_slip_does_not():
    wild = checks([0, 0, 100], [50, 55, 45])
    assert decide(UPLOADED + wild, CLASS, SCALE).check_failed
    assert decide(UPLOADED + wild[:1], CLASS, SCALE).verdict is Verdict.READY


def test_checks_of_a_very_good_model_hardly_ever_bar_it():
    decisions = [decide(checks(*pairs(10, 0.87, seed)), CLASS, SCALE) for seed in range(100)]
    assert not any(each.check_failed for each in decisions)
