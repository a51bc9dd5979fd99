"""From kept evidence and the teacher's ticks to findings. It is quick, and needs no encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from lsa_core.arrays import Matrix, Vector, even_sample
from lsa_core.errors import InputError
from lsa_core.key_points import learning
from lsa_core.key_points.evidence import OBJECTIONS, Evidence, Records, as_records
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.points import Finding, Objection, Status
from lsa_core.key_points.prior import Prior, shipped
from lsa_core.scale import Scale

# Learning costs the cube of the answers that it learns from, and gains little past this many.
MOST_TAUGHT = 600

# A row for each answer, and in it an item for each point.
EvidenceTable = Sequence[Sequence[Evidence]]
Ticks = Sequence[Sequence[bool | None] | None]


@dataclass(frozen=True)
class _Lesson:
    records: Records
    weights: Vector


class Judge:
    """Fit it to the whole class, graded or not. `scheme` and `scale` say what grades mean."""

    def __init__(
        self, scheme: Scheme | None = None, scale: Scale | None = None, prior: Prior | None = None
    ) -> None:
        self.scheme, self.scale, self.prior = scheme, scale, prior or shipped()
        self._lessons: list[_Lesson] = []

    def fit(
        self,
        evidence: EvidenceTable,
        ticks: Ticks | None = None,
        grades: Sequence[float | None] | None = None,
    ) -> Self:
        """A tick, an answer's row of them, or a grade is None where no person has given it."""
        columns = _columns(evidence)
        if not columns:
            return self
        ticked = _tick_matrix(ticks, len(evidence), len(columns))
        given = np.array([None] * len(evidence) if grades is None else grades, dtype=float)
        seen = np.flatnonzero(~np.isnan(ticked).all(axis=1) | ~np.isnan(given))
        seen = seen[even_sample(len(seen), MOST_TAUGHT)]
        taught = [
            learning.Taught(self._log_odds(each[seen]), _covariance(each[seen], each[seen]), own)
            for each, own in zip(columns, ticked[seen].T, strict=True)
        ]
        if self.scheme and self.scale:
            marks = self.scheme.marks_for(given[seen], self.scale)
            worths = np.array(self.scheme.worths)
            weights = learning.from_ticks_and_marks(taught, worths, marks, self.scheme.full_marks)
        else:
            weights = [learning.from_ticks(point) for point in taught]
        self._lessons = [_Lesson(r[seen], w) for r, w in zip(columns, weights, strict=True)]
        return self

    def probabilities(self, evidence: EvidenceTable) -> Matrix:
        """That each answer (row) makes each point (column)."""
        return np.array([self._chances(*each) for each in enumerate(_columns(evidence))]).T

    def check(self, evidence: EvidenceTable) -> list[list[Finding]]:
        by_point = [self._findings(*each) for each in enumerate(_columns(evidence))]
        return [list(row) for row in zip(*by_point, strict=True)]

    def _log_odds(self, records: Records) -> Vector:
        return np.where(records["objection"], -4, self.prior.log_odds(records, "made"))

    def _chances(self, point: int, records: Records) -> Vector:
        log_odds = self._log_odds(records)
        if self._lessons:
            lesson = self._lessons[point]
            log_odds += _covariance(records, lesson.records) @ lesson.weights
        return expit(log_odds) * (records["end"] > records["start"])

    def _findings(self, point: int, records: Records) -> list[Finding]:
        against = self.prior.log_odds(records, "contradicted") > 0
        fields = (records[name].tolist() for name in ("start", "end", "neural", "objection"))
        found = []
        for chance, denies, start, end, neural, code in zip(
            self._chances(point, records).tolist(), against, *fields, strict=True
        ):
            objection = None if chance >= 0.5 else OBJECTIONS[code]
            denies = objection == Objection.BOTH_WAYS if objection else denies and end > start
            unmade = Status.CONTRADICTED if denies else Status.MISSING
            status = Status.MADE if chance >= 0.5 else unmade
            found.append(Finding(status, chance, start, end, neural, objection))
        return found


def _covariance(first: Records, second: Records) -> Matrix:
    return 1 + 4 * first["sketch"].astype(float) @ second["sketch"].astype(float).T


def _columns(evidence: EvidenceTable) -> list[Records]:
    return [as_records(column) for column in zip(*evidence, strict=True)]


def _tick_matrix(ticks: Ticks | None, answers: int, points: int) -> Matrix:
    if ticks is None:
        return np.full((answers, points), np.nan)
    if len(ticks) != answers:
        raise InputError(f"There are {answers:,} answers, but ticks for {len(ticks):,}.")
    return np.array([[None] * points if row is None else row for row in ticks], dtype=float)
