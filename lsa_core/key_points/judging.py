"""From kept evidence and the teacher's ticks to findings. It is quick, and needs no encoder."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from lsa_core.arrays import Matrix, Vector, even_sample
from lsa_core.errors import InputError
from lsa_core.key_points import first_guess, learning
from lsa_core.key_points.covariance import Placed
from lsa_core.key_points.evidence import OBJECTIONS, Evidence, Records, as_records, has_words
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.points import Finding, Objection, PointStatus
from lsa_core.key_points.prior import Prior, shipped
from lsa_core.scale import Scale

# Learning costs the cube of the answers that it learns from, and gains little past this many.
MOST_TAUGHT = 600
# A grade counts the points that are made. Many faint chances would add up to marks that no tick
# shows, so where grades teach, the log-odds are multiplied by up to the first of these. The
# factor gets halfway there at the second, a number of grades.
SHARPEST, FEW_GRADES = 3, 5

# A row for each answer, and in it an item for each point.
EvidenceTable = Sequence[Sequence[Evidence]]
Ticks = Sequence[Sequence[bool | None] | None]
Grades = Sequence[float | None]


@dataclass(frozen=True)
class _Learned:
    """Of one point."""

    classmates: Records | None
    taught: Placed
    weights: Vector


class Judge:
    """Fit it to the whole class, graded or not. Without a `scale`, grades are marks."""

    def __init__(
        self, scheme: Scheme | None = None, scale: Scale | None = None, prior: Prior | None = None
    ) -> None:
        self.scheme, self.scale, self.prior = scheme, scale, prior or shipped()
        self._learned: list[_Learned] = []
        self._sharpness = 1.0

    def fit(
        self, evidence: EvidenceTable, ticks: Ticks | None = None, grades: Grades | None = None
    ) -> Self:
        """A tick, an answer's row of them, or a grade is None where no person has given it."""
        self._learned, self._sharpness = [], 1.0
        if not (columns := self._columns(evidence)):
            return self
        scheme = self.scheme or Scheme([1] * len(columns))
        ticked = tick_matrix(ticks, len(evidence), len(columns))
        marks = scheme.marks_for(grades, len(evidence), self.scale)
        seen = ~np.isnan(ticked).all(axis=1) | ~np.isnan(marks)
        # A blank answer's zero says nothing of how the teacher reads.
        chosen = np.flatnonzero(seen & has_words(columns[0]))
        chosen = chosen[even_sample(len(chosen), MOST_TAUGHT)]
        classes = first_guess.telling_classes(columns, scheme.worths)
        placed = self._placed([records[chosen] for records in columns], classes)
        if len(columns) > 1:
            only_graded = np.isnan(ticked[chosen]).all(axis=1).sum()
            self._sharpness += (SHARPEST - 1) * float(only_graded / (len(chosen) + FEW_GRADES))
        taught = [
            learning.Taught(self._sharpness * each.log_odds, each.covariance(each), own)
            for each, own in zip(placed, ticked[chosen].T, strict=True)
        ]
        weights = learning.from_ticks_and_marks(taught, scheme, marks[chosen])
        self._learned = [_Learned(*each) for each in zip(classes, placed, weights, strict=True)]
        return self

    def probabilities(self, evidence: EvidenceTable) -> Matrix:
        """That each answer (row) makes each point (column)."""
        if not (columns := self._columns(evidence)):
            return np.zeros((len(evidence), len(self.scheme.worths) if self.scheme else 0))
        return np.column_stack(self._chances(columns))

    def check(self, evidence: EvidenceTable) -> list[list[Finding]]:
        if not (columns := self._columns(evidence)):
            return []
        by_point = map(self._findings, columns, self._chances(columns))
        return [list(row) for row in zip(*by_point, strict=True)]

    def _columns(self, evidence: EvidenceTable) -> list[Records]:
        counts = {len(row) for row in evidence} | ({len(self._learned)} - {0})
        if len(counts | ({len(self.scheme.worths)} if self.scheme else set())) > 1:
            raise InputError(
                "Each answer needs evidence on each key point, and each point a worth."
            )
        return [as_records(column) for column in zip(*evidence, strict=True)]

    def _placed(self, columns: list[Records], classes: Sequence[Records | None]) -> list[Placed]:
        guesses = first_guess.log_odds(self.prior, columns, classes)
        return [Placed.of(*each, self.prior) for each in zip(columns, guesses, strict=True)]

    def _chances(self, columns: list[Records]) -> list[Vector]:
        classes = [each.classmates for each in self._learned] or [None] * len(columns)
        placed = self._placed(columns, classes)
        log_odds = [self._sharpness * each.log_odds.astype(float) for each in placed]
        for own, each, learned in zip(log_odds, placed, self._learned, strict=False):
            own += each.covariance(learned.taught) @ learned.weights
        return [expit(own) * has_words(each) for own, each in zip(log_odds, columns, strict=True)]

    def _findings(self, records: Records, chances: Vector) -> list[Finding]:
        against = (self.prior.contradicted(records) > 0) & has_words(records)
        fields = (records[name].tolist() for name in ("start", "end", "neural", "objection"))
        found = []
        for chance, contradicts, start, end, neural, code in zip(
            chances.tolist(), against, *fields, strict=True
        ):
            if chance >= 0.5:
                found.append(Finding(PointStatus.MADE, chance, start, end, neural))
                continue
            if objection := OBJECTIONS[code]:
                contradicts = objection == Objection.BOTH_WAYS
            status = PointStatus.CONTRADICTED if contradicts else PointStatus.MISSING
            found.append(Finding(status, chance, start, end, neural, objection))
        return found


def tick_matrix(ticks: Ticks | None, answers: int, points: int) -> Matrix:
    """1, 0 or NaN for each answer (row) and point (column)."""
    if ticks is None:
        return np.full((answers, points), np.nan)
    if len(ticks) != answers:
        raise InputError(f"The answers number {answers:,}, but the rows of ticks {len(ticks):,}.")
    rows = [[None] * points if row is None else row for row in ticks]
    for number, row in enumerate(rows, 1):
        is_a_row = isinstance(row, Sized) and len(row) == points
        if not is_a_row or any(tick not in (True, False, None) for tick in row):
            raise InputError(
                f"The ticks of answer {number} must be a list with True, False or None for each "
                f"key point, of which there are {points}."
            )
    return np.array(rows, dtype=float).reshape(answers, points)
