"""Whether the model favours any group of students over another."""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.evaluation.agreement import Z_90
from lsa_core.evaluation.report import GroupDifference


def group_differences(
    grades: Vector, scores: Vector, groups: Sequence[str]
) -> list[GroupDifference]:
    """Each group's mean of standardised score minus standardised grade (RSMTool's DSM).

    Both are standardised over all the essays, so a lean that everyone shares favours nobody.
    Names that differ only in case or spacing are one group; a blank name is none.
    """
    gaps = _standardised(scores) - _standardised(grades)
    members: dict[str, list[int]] = {}
    for index, name in enumerate(groups):
        members.setdefault(" ".join(name.casefold().split()), []).append(index)
    return [
        GroupDifference(
            name=groups[rows[0]].strip(),
            count=len(rows),
            mean_grade=float(grades[rows].mean()),
            mean_score=float(scores[rows].mean()),
            difference=float(gaps[rows].mean()),
            # Everyone's scatter: a few essays' own can be zero by chance.
            margin=float(Z_90 * gaps.std(ddof=1) / np.sqrt(len(rows))),
        )
        for key, rows in sorted(members.items())
        if key
    ]


def _standardised(values: Vector) -> Vector:
    return (values - values.mean()) / values.std(ddof=1) if np.ptp(values) else 0 * values
