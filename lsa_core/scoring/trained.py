"""A trained model, and what it does with new essays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.features.answer_key import KeptEvidence
from lsa_core.features.language_model import Readings, completed
from lsa_core.scoring.assessment import Assessment
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.evidence import assessments
from lsa_core.scoring.holds import MATERIAL_LOSS, TrainingRange
from lsa_core.scoring.models import RubricModel, Scores
from lsa_core.scoring.preprocessing import Authors, Preprocessor, counted
from lsa_core.scoring.vectorizer import Vectorizer
from lsa_core.screening.flags import Flag, Reason, flag
from lsa_core.screening.screened import Screened

Item = TypeVar("Item")


@dataclass(frozen=True)
class TrainedModel:
    preprocessor: Preprocessor
    vectorizer: Vectorizer
    rubric: RubricModel
    training_range: TrainingRange

    def positions(self, texts: Sequence[str]) -> Matrix:
        return self.vectorizer.space.transform(self.preprocessor.counted(texts).texts)

    def predict(self, texts: Sequence[str], readings: Readings, evidence: KeptEvidence) -> Vector:
        text = self.preprocessor.counted(texts)
        return self.scores(self.vectorizer.read(text, None, readings, evidence)).scores

    def scores(self, essays: Essays) -> Scores:
        overall, _ = self.rubric.predict(self.vectorizer.features, essays, with_traits=False)
        return overall.chosen

    def assess(
        self, texts: Sequence[str], authors: Authors, readings: Readings, evidence: KeptEvidence
    ) -> list[Assessment]:
        screened = self.preprocessor.screened(texts, authors, find_copies=True)
        doubtful = [row for row, each in enumerate(screened) if each.counted != each.with_doubtful]
        if self.vectorizer.reader_version:
            # These are scored twice, but read once.
            readings = completed(readings, _of(texts, doubtful))
        if key := self.preprocessor.key:
            evidence = key.completed(evidence, _of(texts, doubtful))
        essays = self.vectorizer.read(counted(texts, screened), authors, readings, evidence)
        overall, traits = self.rubric.predict(
            self.vectorizer.features, essays, with_traits=True, explained=True
        )
        words = essays.points.words
        lowered = np.zeros(len(texts), bool)
        if doubtful:
            whole = counted(_of(texts, doubtful), _of(screened, doubtful), with_doubtful=True)
            lowered[doubtful] = self._score_clearly_above(
                self.vectorizer.read(whole, authors and _of(authors, doubtful), readings, evidence),
                overall.chosen.estimates.raw[doubtful],
            )
        unlike = self.training_range.is_unlike(essays, overall.nearest)
        flags = list(map(_flags, screened, words == 0, lowered, unlike))
        return assessments(self.rubric, overall, traits, words, flags, key.points if key else [])

    def _score_clearly_above(self, essays: Essays, raw: Vector) -> Mask:
        overall, _ = self.rubric.predict(self.vectorizer.features, essays, with_traits=False)
        gain = overall.chosen.estimates.raw - raw
        return gain > MATERIAL_LOSS * self.rubric.overall.deviation


def _of(items: Sequence[Item], rows: Sequence[int]) -> list[Item]:
    return [items[row] for row in rows]


def _flags(screened: Screened, blank: bool, lowered: bool, unlike: bool) -> list[Flag]:
    """Screening's flags, after the model's own reason to hold if screening has found none."""
    reasons = {Reason.LOWERED: lowered, Reason.BLANK: blank, Reason.UNUSUAL: unlike}
    found = [flag(reason, holds=True) for reason, applies in reasons.items() if applies]
    return [*([] if screened.held else found[:1]), *screened.flags]
