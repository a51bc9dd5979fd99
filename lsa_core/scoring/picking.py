"""Which essays to grade next, so that few grades teach the model most."""

from collections.abc import Iterable

import numpy as np

from lsa_core.arrays import Indices, Mask, Matrix, even_sample
from lsa_core.features.answer_key import NO_EVIDENCE, AnswerKey, KeptEvidence
from lsa_core.features.feature_set import NOISE_PRIOR, FeatureSet
from lsa_core.features.groups import FULL_METHOD
from lsa_core.features.groups.index import QualityIndex
from lsa_core.features.groups.index_curve import IndexCurve
from lsa_core.features.language_model import NO_READINGS, Readings
from lsa_core.features.observations import Observations
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.points import Point
from lsa_core.scoring.checks import checked_essays, checked_prompt
from lsa_core.scoring.inputs import ClassTexts
from lsa_core.scoring.methods import groups_of, uses_entailment
from lsa_core.scoring.preprocessing import Preprocessor, counted
from lsa_core.scoring.vectorizer import Vectorizer
from lsa_core.screening.screen import Screen
from lsa_core.space.cosine import unit_rows
from lsa_core.space.semantic_space import NoSpaceError
from lsa_core.text.language import detect_language

# Of a larger class, an even sample offers as good a choice.
MOST_CANDIDATES = 1000
# The share of the grades' variance that goes with rank, and again with likeness in all else.
_LIKENESS = 0.17
# Poor short answers are nearly all worth the same, so it is the promising ones whose grades are in
# doubt. The doubt about the most promising is this many times that about the least.
_DOUBT_AT_THE_TOP = 4
# Where good answers are rare they stand far above the rest. Each deviation multiplies it again.
_DOUBT_OF_A_DEVIATION, _MOST_DEVIATIONS = 1.3, 3


def pick_essays(
    ungraded: Iterable[str],
    count: int,
    graded: Iterable[str] = (),
    language: str | None = None,
    *,
    method: str = "full",
    key_points: Iterable[Point] | None = None,
    scheme: Scheme | None = None,
    prompt: str = "",
    entailment: bool | None = None,
    readings: Readings = NO_READINGS,
    evidence: KeptEvidence = NO_EVIDENCE,
) -> list[int]:
    """The places in `ungraded` of up to `count` essays, in the order to grade them.

    Each pick is the essay whose grade would most reduce the model's doubt about the whole class.
    That does not depend on what the grades turn out to be, so none are needed. Blank essays,
    copies and essays that screening would hold come last.

    Short answers that promise well, by the `key_points` if there are any, get more of the picks.
    The arguments after `method` are as for `EssayScorer.fit`.
    """
    pool, done = checked_essays(ungraded), checked_essays(graded, "Graded essay")
    count = min(max(count, 0), len(pool))
    candidates = even_sample(len(pool), max(MOST_CANDIDATES, count))
    known = [done[row] for row in even_sample(len(done), MOST_CANDIDATES)]
    texts = known + [pool[row] for row in candidates]
    if not count:
        return []
    language = language or detect_language(texts)
    # The classic method has no features of its own to pick by.
    groups = groups_of(method, language, mechanics=True) or FULL_METHOD
    key = None
    if key_points is not None:
        reads = uses_entailment(method, entailment)
        key = AnswerKey.of(key_points, scheme, checked_prompt(prompt), language, entailment=reads)
    screen = Screen.fit(texts, language=language, key=key.wordings if key else ())
    screened = Preprocessor(screen, word_limit=0, cleans=True, key=key).screened(texts)
    useful = np.array([not each.held for each in screened])
    useful &= screen.copy_groups() == np.arange(len(texts))
    useful[: len(known)] = False
    try:
        text = counted(texts, screened)
        given = ClassTexts((), text.texts, [None] * len(texts), language, key=key)
        vectorizer, essays = Vectorizer.fit(
            given, text, groups, mechanics=True, readings=readings, evidence=evidence
        )
        assert vectorizer.features
        covariance = _covariance(vectorizer.features, essays.observations, keyed=bool(key))
        picks = _most_informative(covariance, len(known), useful, count)
    except NoSpaceError:
        picks = np.zeros(0, int)
    rest = np.setdiff1d(np.arange(len(known), len(texts)), picks)
    order = np.concatenate([picks, rest[np.argsort(~useful[rest], stable=True)]])
    return candidates[order[:count] - len(known)].tolist()


def _covariance(features: FeatureSet, essays: Observations, *, keyed: bool) -> Matrix:
    """How a method expects the essays' grades to vary together, before it has seen any."""
    design, lean = features.design(essays), 1.0 if keyed else features.shortness
    blocks = features.with_priors({QualityIndex.name: 0, IndexCurve.name: 0}).blocks
    scales = np.sqrt(np.repeat(blocks.priors, blocks.widths))
    centred = design.times(scales).centred()
    (index,) = design.dense[:, blocks.columns(QualityIndex.name)].T
    promise = design.outputs(features.expected_weights()) if lean else index
    # A straight line is learned fastest from the two extremes, which would misrepresent the class.
    # So an essay speaks only for those of about its rank in promise, and the picks spread out.
    ranks = promise.argsort(stable=True).argsort() / len(essays)
    by_rank = np.exp(-2 * np.abs(ranks - ranks[:, None]))
    # Likewise an odd essay is not worth more for being odd: only its likeness to others counts.
    directions = unit_rows(centred)
    above = ((promise - promise.mean()) / max(promise.std(), 1e-9)).clip(0, _MOST_DEVIATIONS)
    doubts = (_DOUBT_AT_THE_TOP**ranks * _DOUBT_OF_A_DEVIATION**above) ** lean
    doubts /= doubts.mean()
    # The class's mean grade is as unknown as anything else.
    return _LIKENESS * (directions @ directions.T + by_rank) * np.outer(doubts, doubts) + 1


def _most_informative(covariance: Matrix, known: int, useful: Mask, count: int) -> Indices:
    """Greedily minimise the summed posterior variance, given the first `known` essays' grades."""
    noise = NOISE_PRIOR
    given = covariance[:known, :known] + noise * np.eye(known)
    covariance = covariance - covariance[:, :known] @ np.linalg.solve(given, covariance[:known])
    rows = np.flatnonzero(useful)
    covariance = covariance[np.ix_(rows, rows)]
    picks: list[int] = []
    for _ in range(min(count, len(rows))):
        variances = covariance.diagonal() + noise
        gains = np.einsum("ij,ij->i", covariance, covariance) / variances
        gains[picks] = -1
        picks.append(best := int(gains.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / variances[best])
    return rows[picks]
