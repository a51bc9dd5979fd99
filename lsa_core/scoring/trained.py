"""A trained model, and what it does with new essays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.scoring.assessment import Assessment
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.evidence import assessments
from lsa_core.scoring.holds import MATERIAL_LOSS, TrainingRange
from lsa_core.scoring.models import RubricModel
from lsa_core.scoring.preprocessing import Authors, CountedText, Preprocessor, counted
from lsa_core.scoring.vectorizer import Vectorizer
from lsa_core.screening.flags import Flag, Reason, flag
from lsa_core.screening.marking import Screened


@dataclass(frozen=True)
class TrainedModel:
    preprocessor: Preprocessor
    vectorizer: Vectorizer
    rubric: RubricModel
    training_range: TrainingRange

    def positions(self, texts: Sequence[str]) -> Matrix:
        return self.vectorizer.space.transform(self.preprocessor.counted(texts).texts)

    def predict(self, texts: Sequence[str]) -> Vector:
        return self.scores(self.vectorizer.read(self.preprocessor.counted(texts)))

    def scores(self, essays: Essays) -> Vector:
        overall, _ = self.rubric.predict(self.vectorizer.features, essays, with_traits=False)
        return overall.chosen.scores

    def assess(self, texts: Sequence[str], authors: Authors) -> list[Assessment]:
        screened = self.preprocessor.screened(texts, authors, find_copies=True)
        scored = counted(texts, screened)
        essays = self.vectorizer.read(scored, authors)
        overall, traits = self.rubric.predict(
            self.vectorizer.features, essays, with_traits=True, explained=True
        )
        words = essays.points.words
        lowered = self._lowered(screened, scored, authors, overall.chosen.estimates.raw)
        unlike = self.training_range.is_unlike(essays, overall.nearest)
        flags = list(map(_flags, screened, words == 0, lowered, unlike))
        return assessments(self.rubric, overall, traits, words, flags)

    def _lowered(
        self, screened: Sequence[Screened], scored: CountedText, authors: Authors, raw: Vector
    ) -> Mask:
        """Which essays would score clearly higher if their doubtful text counted."""
        lowered = np.zeros(len(screened), bool)
        rows = [row for row, each in enumerate(screened) if each.counted != each.with_doubtful]
        if rows:
            texts = [screened[row].with_doubtful for row in rows]
            essays = self.vectorizer.read(
                CountedText(texts, scored.quoted[rows], scored.whole[rows]),
                authors and [authors[row] for row in rows],
            )
            whole, _ = self.rubric.predict(self.vectorizer.features, essays, with_traits=False)
            loss = whole.chosen.estimates.raw - raw[rows]
            lowered[rows] = loss > MATERIAL_LOSS * self.rubric.overall.classic.graded.grades.std()
        return lowered


def _flags(screened: Screened, blank: bool, lowered: bool, unlike: bool) -> list[Flag]:
    """Screening's flags, after the model's own reason to hold if screening has found none."""
    reasons = {Reason.LOWERED: lowered, Reason.BLANK: blank, Reason.UNUSUAL: unlike}
    found = [flag(reason, holds=True) for reason, applies in reasons.items() if applies]
    return [*([] if screened.held else found[:1]), *screened.flags]
