"""A trained model: what it does with new essays, and how it is kept in a file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.features.feature_set import FeatureSet
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import Arrays, Header, flatten, restore
from lsa_core.scale import Scale, Trait
from lsa_core.scoring.assessment import Assessment
from lsa_core.scoring.classic import Classic
from lsa_core.scoring.evidence import assessments
from lsa_core.scoring.full import Full
from lsa_core.scoring.holds import MATERIAL_LOSS, TrainingRange
from lsa_core.scoring.models import GradeModel, RubricModel
from lsa_core.scoring.preprocessing import Authors, CountedText, Preprocessor, counted
from lsa_core.scoring.vectorizer import Vectorizer
from lsa_core.screening.flags import Flag, Reason, flag
from lsa_core.screening.marking import Screened
from lsa_core.screening.screen import Screen
from lsa_core.space.semantic_space import SemanticSpace


@dataclass(frozen=True)
class TrainedModel:
    preprocessor: Preprocessor
    vectorizer: Vectorizer
    rubric: RubricModel
    training_range: TrainingRange

    def positions(self, texts: Sequence[str]) -> Matrix:
        return self.vectorizer.space.transform(self.preprocessor.counted(texts).texts)

    def predict(self, texts: Sequence[str]) -> Vector:
        essays = self.vectorizer.read(self.preprocessor.counted(texts))
        return self.rubric.predict(self.vectorizer.basis, essays, with_traits=False)[
            0
        ].chosen.scores

    def assess(self, texts: Sequence[str], authors: Authors) -> list[Assessment]:
        screened = self.preprocessor.screened(texts, authors, find_copies=True)
        scored = counted(texts, screened)
        essays = self.vectorizer.read(scored, authors)
        overall, traits = self.rubric.predict(
            self.vectorizer.basis, essays, with_traits=True, explained=True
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
            whole, _ = self.rubric.predict(self.vectorizer.basis, essays, with_traits=False)
            loss = whole.chosen.estimates.raw - raw[rows]
            lowered[rows] = loss > MATERIAL_LOSS * self.rubric.overall.classic.graded.grades.std()
        return lowered

    def to_arrays(self) -> tuple[Header, Arrays]:
        space, arrays = self.vectorizer.space.to_arrays()
        arrays |= flatten(self.training_range, "training_range")
        if self.preprocessor.screen:
            arrays |= self.preprocessor.screen.to_arrays()
        if self.vectorizer.style:
            arrays |= flatten(self.vectorizer.style, "style") | flatten(
                self.vectorizer.basis, "basis"
            )
        models = [self.rubric.overall, *self.rubric.traits.values()]
        for number, model in enumerate(models):
            arrays |= flatten(model.classic, f"classic{number}")
            arrays |= flatten(model.full, f"full{number}") if model.full else {}
        header = {
            "space": space,
            "screened": bool(self.preprocessor.screen),
            "styled": bool(self.vectorizer.style),
            "word_limit": self.preprocessor.word_limit,
            "scales": [asdict(model.scale) for model in models],
            "traits": list(self.rubric.traits),
            "total_of": [asdict(trait) for trait in self.rubric.total_of],
        }
        return header, arrays

    @classmethod
    def from_arrays(cls, header: Header, arrays: Arrays) -> Self:
        styled = header["styled"]
        screen = Screen.from_arrays(arrays) if header["screened"] else None
        overall, *traits = (
            GradeModel(
                Scale(**scale),
                restore(Classic, arrays, f"classic{number}"),
                restore(Full, arrays, f"full{number}") if styled else None,
            )
            for number, scale in enumerate(header["scales"])
        )
        return cls(
            preprocessor=Preprocessor(screen, header["word_limit"], cleans=styled),
            vectorizer=Vectorizer(
                SemanticSpace.from_arrays(header["space"], arrays),
                restore(StyleVectorizer, arrays, "style") if styled else None,
                restore(FeatureSet, arrays, "basis") if styled else None,
            ),
            rubric=RubricModel(
                overall,
                dict(zip(header["traits"], traits, strict=True)),
                [Trait.from_dict(trait) for trait in header["total_of"]],
            ),
            training_range=restore(TrainingRange, arrays, "training_range"),
        )


def _flags(screened: Screened, blank: bool, lowered: bool, unlike: bool) -> list[Flag]:
    """Screening's flags, after the model's own reason to hold if screening has found none."""
    reasons = {Reason.LOWERED: lowered, Reason.BLANK: blank, Reason.UNUSUAL: unlike}
    found = [flag(reason, holds=True) for reason, applies in reasons.items() if applies]
    return [*([] if screened.held else found[:1]), *screened.flags]
