"""The output of the full method's groups of features, split into the parts of an explanation."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import comb
from typing import Self

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.features.feature_set import FeatureSet
from lsa_core.features.group import FeatureGroup
from lsa_core.features.observations import Observations
from lsa_core.features.parts import PARTS, STYLE
from lsa_core.model_file import stored

_STYLE_PARTS = PARTS[1:]
# Every way to keep some parts of an essay's style and make the rest typical, from none to all.
_COALITIONS = np.array(list(product([0, 1], repeat=len(_STYLE_PARTS))))
# Shapley's value: what a part adds, averaged over every order in which the parts can be added.
_SHAPLEY = np.array(
    [
        [(2 * has - 1) / len(kept) / comb(len(kept) - 1, sum(kept) - has) for has in kept]
        for kept in _COALITIONS.tolist()
    ]
)
# So many essays' variants stay in the processor's cache.
_EXPLAINED_AT_ONCE = 32


@dataclass(frozen=True)
class GroupWeights:
    values: Vector = stored("values")
    # The group's mean output for the graded essays, had they the reference measures.
    centre: float = stored("centre")

    @classmethod
    def of(cls, group: FeatureGroup, values: Vector, graded: Observations) -> Self:
        return cls(values, float(group.output(graded, values).mean()))


Weights = Mapping[str, GroupWeights]


def output_parts(
    features: FeatureSet, weights: Weights, essays: Observations, *, explained: bool
) -> Matrix:
    """A column for each of PARTS: how far it moves each essay from the groups' centres.

    Unless `explained`, all that the measures add is left in one column, which is far quicker.
    If `explained`, each key point has a column after those, which is taken out of the content.
    """
    parts, typical = np.zeros((len(essays), len(PARTS))), features.at_reference(essays)
    for group in features.groups:
        own = weights[group.name]
        output = group.output(typical, own.values)
        # Whatever a group of style sees beside the measures is content.
        parts[:, PARTS.index("content" if group.part == STYLE else group.part)] += (
            output - own.centre
        )
        if group.part == STYLE and not explained:
            parts[:, 1] += group.output(essays, own.values) - output
    if not explained:
        return parts
    parts[:, 1:] += _shapley_values(features, weights, essays)
    by_point = np.hstack(
        [group.by_point(essays, weights[group.name].values) for group in features.groups]
    )
    parts[:, PARTS.index("content")] -= by_point.sum(axis=1)
    return np.hstack([parts, by_point])


def _shapley_values(features: FeatureSet, weights: Weights, essays: Observations) -> Matrix:
    kept = _COALITIONS[:, None, [_STYLE_PARTS.index(part) for part in features.measure_parts]]
    values = []
    for start in range(0, len(essays), _EXPLAINED_AT_ONCE):
        block = essays.take(slice(start, start + _EXPLAINED_AT_ONCE))
        variants = replace(block, measures=np.where(kept, block.measures, features.reference))
        values.append(_style(features, weights, variants).T @ _SHAPLEY)
    return np.concatenate(values)


def _style(features: FeatureSet, weights: Weights, essays: Observations) -> Matrix:
    groups = (group for group in features.groups if group.part == STYLE)
    return np.asarray(sum(group.output(essays, weights[group.name].values) for group in groups))
