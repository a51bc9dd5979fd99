"""Whether a model's scores may go out in bulk, decided from all the grades that were given blind.

The question is asked again after each grade, so it is settled by a sequential probability ratio
test (Wald, 1945), whose risk of error does not grow with the number of times that it is asked.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from lsa_core.arrays import Vector
from lsa_core.evaluation.agreement import TINY, Z_90, Agreement, agreement, class_spread, qwk
from lsa_core.scale import Scale

# The usual bar for an automated scorer (Williamson, Xi and Breyer, 2012).
READY_QWK = 0.70
# Agreement is called substantial only above this (Landis and Koch, 1977).
USABLE_QWK = 0.60
# Agreement on fewer blind grades than this is mostly luck, so it bars no model.
FEWEST_BLIND = 10
# A model of fewer grades is still learning, and the few that pass so early are often just lucky.
FEWEST_TO_CLEAR = 20
# So many of the latest checks can bar a model by themselves.
LATEST_CHECKS = 10
# Past this, more blind grades are no short way to a verdict, and none are asked for.
MOST_TO_ASK = 40
# Enough to come upon an order that luck gives once in a few thousand tries.
SHUFFLES = 20_000
# Luck is a risk of small sets, so larger ones get fewer shuffles for the same work.
SHUFFLED_GRADES = 2_500_000

# The QWKs of the weak and the good model that each test sets against each other, and how many
# times likelier one must make the grades. A bar is a last resort, so it takes longer odds.
_TO_CLEAR, _ODDS_TO_CLEAR = (0.45, 0.78), 6.0
_TO_BAR, _ODDS_TO_BAR = (0.40, 0.74), 100.0
# In standard errors, how far the misses must put QWK above USABLE_QWK: one-sided, 90%.
_MARGIN_OF_MISSES = 1.28
# A shuffle's correlation has a deviation of 1/√(n − 1), and hardly any is so many of them from 0.
_BEYOND_LUCK = 3.5
# Squared misses, in variances of the class's scores. Ten from a model at USABLE_QWK add up to 8 on
# average, and ten guesses to 20. One counts for only so much, since it may be a slip.
_MOST_OF_CHECKS, _MOST_OF_ONE_CHECK = 14.0, 6.0
# Checks that miss by less, but whose own QWK is near chance, hold the model back until there are
# some more. That happens to a good model now and then, so it is no reason to give up on it.
_DOUBTFUL_CHECKS, _DOUBTFUL_QWK, _CHECKS_AFTER_DOUBT = 6.0, 0.3, 5


class Verdict(StrEnum):
    READY = "ready"
    UNPROVEN = "unproven"
    NOT_USABLE = "not_usable"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True)
class BlindGrade:
    """One essay's grade, given with no score in view, and what models made of it without that."""

    grade: float
    # From cross-validating the model in use, if that has learned from this grade.
    held_out: float | None = None
    # The hidden score when the essay was graded. A grade that has one is a check.
    score_then: float | None = None
    # Shared by copies and by one author's essays, which count as one.
    family: Hashable = None
    # `held_out` before it was rounded to the scale.
    unrounded: float | None = None

    @property
    def score(self) -> float | None:
        return self.score_then if self.held_out is None else self.held_out


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    # The further blind grades that would clear a good model. 0 if settled, or if far from it.
    more: int
    # None until a blind grade has a score.
    agreement: Agreement | None = None
    # The latest checks keep the model from being ready, whatever the earlier grades say.
    check_failed: bool = False

    @property
    def count(self) -> int:
        return self.agreement.count if self.agreement else 0

    @property
    def sentence(self) -> str:
        if self.check_failed and self.verdict is Verdict.NOT_USABLE:
            return (
                "Your latest blind grades are far from the model's scores, so its scores are not "
                "to be used. Check those grades, or grade these essays yourself."
            )
        if self.verdict is Verdict.READY:
            return "The model agrees with your grades well enough to score the other essays."
        if self.verdict is Verdict.NOT_USABLE:
            return (
                "The model does not agree with your grades well enough to be used. Check the "
                "grades that it most disagrees with, or grade these essays yourself."
            )
        doubt = "Your blind grades do not yet show that the model grades as you do"
        if self.check_failed:
            doubt = "Your latest blind grades do not bear out the model's scores"
        if not self.more:
            return f"{doubt}, and a few more are unlikely to. Read each essay before you release."
        essays = "one more essay" if self.more == 1 else f"about {self.more} more essays"
        return f"{doubt}. Grade {essays} without seeing a score."


def decide(
    blind: Sequence[BlindGrade],
    class_scores: ArrayLike,
    scale: Scale,
    unrounded_variance: float | None = None,
) -> Decision:
    """`blind` has one entry for each essay, oldest first.

    `class_scores` are the whole class's, and `unrounded_variance` is theirs before rounding.
    """
    scored = [each for each in blind if each.score is not None]
    if not scored:
        return Decision(Verdict.UNPROVEN, _more_needed(0, 0, 0, 0))
    grades, scores = np.array([(each.grade, each.score) for each in scored], float).T
    of_class = np.asarray(class_scores, float) if np.size(class_scores) else scores
    labels: dict[Hashable, int] = {}
    families = [
        row if each.family is None else labels.setdefault(each.family, row)
        for row, each in enumerate(scored)
    ]
    found = agreement(grades, scores, scale.step, families, class_spread(scores, of_class))
    missed, doubtful = _latest_checks(scored, of_class, scale)
    distinct = np.unique(families)
    enough = len(distinct) >= FEWEST_BLIND
    if missed > _MOST_OF_CHECKS or (enough and _bars(found, len(distinct))):
        return Decision(Verdict.NOT_USABLE, 0, found, doubtful or missed > _MOST_OF_CHECKS)
    information = _information(found.qwk, found.low, len(distinct))
    by_misses = _qwk_by_misses(scored, of_class, unrounded_variance)
    more = _more_needed(found.qwk, by_misses, information, len(distinct))
    if doubtful:
        return Decision(Verdict.UNPROVEN, more and max(more, _CHECKS_AFTER_DOUBT), found, True)
    clears = _clears(found.qwk, by_misses, information, len(distinct))
    if clears and not could_be_luck(grades[distinct], scores[distinct]):
        return Decision(Verdict.READY, 0, found)
    return Decision(Verdict.UNPROVEN, more, found)


def could_be_luck(grades: Vector, scores: Vector) -> bool:
    """Whether any of many shuffles of the grades agrees with the scores as well as they do.

    Five passes and five fails fall into the right order once in 252 shuffles, and then agree
    perfectly. No odds between two models are long enough to keep that from releasing grades.
    """
    shuffles = min(SHUFFLES, SHUFFLED_GRADES // len(grades))
    shuffled = np.random.default_rng(0).permuted(np.tile(grades, (shuffles, 1)), axis=1)
    # A shuffle keeps both means and variances, so QWK follows this product alone.
    centred = scores - scores.mean()
    return bool((shuffled @ centred).max() >= grades @ centred - 1e-9)


def _qwk_by_misses(
    blind: Sequence[BlindGrade], class_scores: Vector, unrounded_variance: float | None
) -> float:
    """QWK is 1 − mean squared miss / (2 × variance), if scores spread as the grades do.

    This is steadier than a few essays' own QWK: the variance is the whole class's, and a score
    that was only just rounded to its grade does not pass for a sure hit.
    """
    variance = max(class_scores.var(), TINY)
    squares = [
        (each.grade - each.unrounded) ** 2 / unrounded_variance
        if each.unrounded is not None and unrounded_variance
        else (each.grade - each.score) ** 2 / variance
        for each in blind
        if each.score is not None
    ]
    return float(max(1 - np.mean(squares) / 2, 0))


def _clears(kappa: float, by_misses: float, information: float, count: int) -> bool:
    return bool(
        count >= FEWEST_TO_CLEAR
        and kappa >= READY_QWK
        and _log_odds(kappa, information, *_TO_CLEAR) >= np.log(_ODDS_TO_CLEAR)
        and (_z(by_misses) - _z(USABLE_QWK)) * np.sqrt(count - 3) >= _MARGIN_OF_MISSES
    )


def _bars(found: Agreement, count: int) -> bool:
    odds = _log_odds(found.qwk, _information(found.qwk, found.high, count), *_TO_BAR)
    # Where all the grades are alike, QWK is 0 even though every score is right.
    return bool(found.exact < 1 and found.high < USABLE_QWK and odds <= -np.log(_ODDS_TO_BAR))


def _log_odds(kappa: float, information: float, weak: float, good: float) -> float:
    """Of the good model against the weak, where Fisher's z is normal with this precision."""
    return information * (_z(good) - _z(weak)) * (_z(kappa) - (_z(good) + _z(weak)) / 2)


def _information(kappa: float, bound: float, count: int) -> float:
    """The precision of Fisher's z: the essays less three, or less if the interval is wider."""
    margin = max(abs(_z(kappa) - _z(bound)), 1e-6)
    return float(np.clip((Z_90 / margin) ** 2, 0, max(count - 3, 0)))


def _z(kappa: float) -> float:
    return float(np.arctanh(np.clip(kappa, -0.99, 0.99)))


def _more_needed(kappa: float, by_misses: float, information: float, count: int) -> int:
    """How many further grades would clear the model, if they agreed as a good model's do."""
    so_far = max(count - 3, 0)
    for more in range(max(FEWEST_TO_CLEAR - count, 1), MOST_TO_ASK + 1):
        added = count + more - 3 - so_far
        pooled, pooled_by_misses = (
            np.tanh(np.average([_z(each), _z(_TO_CLEAR[1])], weights=[so_far, added]))
            for each in (kappa, by_misses)
        )
        beyond_luck = pooled * np.sqrt(count + more - 1) >= _BEYOND_LUCK
        if beyond_luck and _clears(pooled, pooled_by_misses, information + added, count + more):
            return more
    return 0


def _latest_checks(
    blind: Sequence[BlindGrade], class_scores: Vector, scale: Scale
) -> tuple[float, bool]:
    """Their summed squared misses, and whether they are doubtful.

    Older grades may be of another class, and must not outvote these. Misses are set against the
    whole class's spread: by QWK alone, ten checks would fail whenever their essays were alike.
    """
    checks = [(each.grade, each.score_then) for each in blind if each.score_then is not None]
    grades, scores = np.array(checks[-LATEST_CHECKS:], float).reshape(-1, 2).T
    squares = (grades - scores) ** 2 / max(class_scores.var(), scale.step**2 / 4)
    missed = float(squares.clip(max=_MOST_OF_ONE_CHECK).sum())
    unrelated = len(grades) == LATEST_CHECKS and qwk(grades, scores) < _DOUBTFUL_QWK
    return missed, unrelated and missed > _DOUBTFUL_CHECKS
