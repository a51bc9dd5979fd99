"""How far a model leans on content before it has seen a grade: by answers' length, and the key."""

from dataclasses import replace

import numpy as np

from lsa_core.features.feature_set import FeatureSet
from lsa_core.features.groups.common_ground import CommonGround
from lsa_core.features.groups.index import QualityIndex
from lsa_core.features.groups.key_points import KeyPointFeatures
from lsa_core.features.groups.meaning_curves import MeaningCurves
from lsa_core.features.groups.measure_curves import MeasureCurves
from lsa_core.features.groups.word_directions import WordDirections
from lsa_core.features.groups.wording import Wording
from lsa_core.features.style import StyleVectorizer

# In words. A class that typically writes less than the first gives short answers, one that writes
# more than the second gives essays, and one in between is treated as something of both.
_SHORT_ANSWER, _ESSAY = 55, 70

# Each is a factor for a group's prior or for its usual slope.
_SHORT_PRIORS = {
    QualityIndex.name: 0.08,
    MeasureCurves.name: 0.6,
    MeaningCurves.name: 2.0,
    Wording.name: 5.0,
}
_SHORT_SLOPES = {QualityIndex.name: 0.45}
_KEYED_SHORT_SLOPES = {QualityIndex.name: 0.07}
# An essay's key is a part of what it is graded for, and how large a part the grades must tell.
_KEYED_ESSAY_PRIORS = {KeyPointFeatures.name: 2.0}
_KEYED_ESSAY_SLOPES = {QualityIndex.name: 0.5, KeyPointFeatures.name: 0.6}


def shortness(style: StyleVectorizer) -> float:
    """From 0 for a class of essays to 1 for one of short answers."""
    return float(np.interp(style.typical_words, [_SHORT_ANSWER, _ESSAY], [1, 0]))


def emphasised(features: FeatureSet, short: float, *, keyed: bool) -> FeatureSet:
    def between(of_answers: dict[str, float], of_essays: dict[str, float]) -> dict[str, float]:
        return {
            name: of_answers.get(name, 1) ** short * of_essays.get(name, 1) ** (1 - short)
            for name in of_answers | of_essays
        }

    if keyed:
        priors = between(_SHORT_PRIORS, _KEYED_ESSAY_PRIORS)
        slopes = between(_KEYED_SHORT_SLOPES, _KEYED_ESSAY_SLOPES)
    else:
        priors = between(_SHORT_PRIORS, {})
        slopes = between(_SHORT_SLOPES, {}) | {CommonGround.name: short}
    priors |= dict.fromkeys((CommonGround.name, WordDirections.name), short)
    return replace(features.with_priors(priors), slope_factors=slopes, shortness=short)
