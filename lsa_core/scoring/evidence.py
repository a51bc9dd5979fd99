"""Set out a batch's predictions as one assessment for each essay."""

from collections.abc import Mapping, Sequence

import numpy as np

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.features.parts import PARTS
from lsa_core.regression.calibration import likely_range
from lsa_core.scale import Scale
from lsa_core.scoring.assessment import (
    CLASSIC_PARTS,
    Assessment,
    Neighbour,
    PointEffect,
    TraitScore,
)
from lsa_core.scoring.classic import neighbour_score
from lsa_core.scoring.models import Prediction, RubricModel, Scores
from lsa_core.scoring.neighbours import EXCLUDED, Nearest
from lsa_core.screening.flags import Flag

# The last digits of a sum depend on the size of the batch, so they are not shown.
PLACES = 6


def assessments(
    rubric: RubricModel,
    overall: Prediction,
    traits: Mapping[str, Prediction],
    words: Indices,
    flags: Sequence[Sequence[Flag]],
    key_points: Sequence[Sequence[str]],
) -> list[Assessment]:
    deviation, chosen = rubric.overall.deviation, overall.chosen
    estimates = chosen.estimates
    # The classic method's neighbours are its content, and it sees nothing beyond the length.
    parts = np.zeros((len(words), 1 + len(PARTS) + len(key_points)))
    parts[:, : estimates.parts.shape[1]] = estimates.parts
    parts, by_point = np.hsplit(parts, [1 + len(PARTS)])
    parts[:, 1 + PARTS.index("content")] += by_point.sum(axis=1)
    names = [wordings[0] for wordings in key_points]
    columns = {
        "key_points": [tuple(map(PointEffect, names, row)) for row in _shown(by_point)],
        "flags": list(map(tuple, flags)),
        "held": [any(flag.holds for flag in each) for each in flags],
        "neighbours": _neighbours(overall.nearest),
        "classic": overall.classic.scores.tolist(),
        "raw": _shown(estimates.raw),
        "doubt": _shown(np.hypot(estimates.error, chosen.scores - estimates.expected) / deviation),
        "neighbour_score": _shown(neighbour_score(overall.nearest)),
        "word_count": words.tolist(),
        "explanation": _explanations(PARTS, parts, chosen.scores),
        "classic_explanation": _explanations(
            CLASSIC_PARTS, overall.classic.estimates.parts, overall.classic.scores
        ),
    }
    by_trait = {name: _ranges(traits[name].chosen, rubric.traits[name].scale) for name in traits}
    raw = {name: _shown(traits[name].chosen.estimates.raw) for name in traits}
    return [
        Assessment(
            *score_and_range,
            **{name: column[row] for name, column in columns.items()},
            traits={name: TraitScore(*by_trait[name][row], raw[name][row]) for name in traits},
        )
        for row, score_and_range in enumerate(_ranges(chosen, rubric.overall.scale))
    ]


def _ranges(scored: Scores, scale: Scale) -> list[tuple[float, float, float]]:
    low, high = likely_range(scored.estimates, scored.scores, scale)
    return list(zip(scored.scores.tolist(), low.tolist(), high.tolist(), strict=True))


def _neighbours(nearest: Nearest) -> list[tuple[Neighbour, ...]]:
    rows = np.arange(len(nearest.indices))[:, None]
    order = np.lexsort((nearest.indices, -nearest.cosines))
    indices, cosines = nearest.indices[rows, order], nearest.cosines[rows, order]
    grades = nearest.grades[rows, order]
    return [
        tuple(each for each in map(Neighbour, *row) if each.cosine > EXCLUDED)
        for row in zip(indices.tolist(), _shown(cosines), grades.tolist(), strict=True)
    ]


def _explanations(names: Sequence[str], parts: Matrix, scores: Vector) -> list[dict[str, float]]:
    parts = parts.round(PLACES)
    rows = _shown(np.column_stack([parts, scores - parts.sum(axis=1)]))
    return [dict(zip(("baseline", *names, "rounding"), row, strict=True)) for row in rows]


def _shown(values: Matrix) -> list:
    return (values.round(PLACES) + 0.0).tolist()
