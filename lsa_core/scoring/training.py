"""A class's essays, read once, from which any selection of the grades can be learned."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Vector
from lsa_core.features.answer_key import KeptEvidence
from lsa_core.features.group import FeatureGroup
from lsa_core.features.language_model import Readings
from lsa_core.progress import Progress
from lsa_core.regression.calibration import Calibration
from lsa_core.scoring.classic import regress, terms
from lsa_core.scoring.essay_points import label_families
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.holds import TrainingRange
from lsa_core.scoring.inputs import ClassGrades, ClassTexts
from lsa_core.scoring.models import RubricModel, Scores
from lsa_core.scoring.preprocessing import Preprocessor
from lsa_core.scoring.trained import TrainedModel
from lsa_core.scoring.vectorizer import Vectorizer


@dataclass(frozen=True)
class HeldOut:
    """Scores of essays whose grades were kept back, by each method and by "length" alone."""

    scores: dict[str, Vector]
    raw: dict[str, Vector]
    traits: dict[str, Vector]
    # By the method in use, for each trait and, under None, for the overall grade.
    chosen: dict[str | None, Scores]


@dataclass(frozen=True)
class Training:
    """The graded essays come first in `whole_class`. `families` has a label for each of them."""

    preprocessor: Preprocessor
    vectorizer: Vectorizer
    whole_class: Essays
    grades: ClassGrades
    families: Indices

    @classmethod
    def prepare(
        cls,
        given: ClassTexts,
        grades: ClassGrades,
        preprocessor: Preprocessor,
        groups: Sequence[type[FeatureGroup]],
        *,
        mechanics: bool,
        readings: Readings,
        evidence: KeptEvidence,
        progress: Progress,
    ) -> Self:
        with ThreadPoolExecutor(1) as beside:
            copy_groups = beside.submit(preprocessor.copy_groups, given)
            counted = preprocessor.counted_in_class(given)
            vectorizer, whole_class = Vectorizer.fit(
                given,
                counted,
                groups,
                mechanics=mechanics,
                readings=readings,
                evidence=evidence,
                progress=progress,
            )
        relations = whole_class.points.relations[: len(given.graded)]
        families = label_families(relations, copy_groups.result(), grades.overall)
        return cls(preprocessor, vectorizer, whole_class, grades, families)

    def train(self, progress: Progress) -> TrainedModel:
        """Learn from all the grades."""
        features, rows = self.vectorizer.features, np.arange(len(self.families))
        rubric = RubricModel.fit(features, self.whole_class, rows, self.grades, progress)
        graded, key = rubric.overall.classic.graded, self.preprocessor.key
        training_range = TrainingRange.of(self.whole_class, graded, key)
        return TrainedModel(self.preprocessor, self.vectorizer, rubric, training_range)

    def ungraded(self) -> Essays:
        return self.whole_class.take(np.arange(len(self.families), len(self.whole_class.points)))

    def held_out(self, train: Indices, test: Indices, method: str, *, traits: bool) -> HeldOut:
        """Unless `traits`, they are learned only if the overall score is their total."""
        features, essays = self.vectorizer.features, self.whole_class.take(test)
        grades = self.grades if traits or self.grades.is_total else replace(self.grades, traits={})
        rubric = RubricModel.fit(features, self.whole_class, train, grades)
        overall, by_trait = rubric.predict(features, essays, with_traits=True)
        methods = {"classic": overall.classic} | {method: overall.chosen}
        length = self._by_length_alone(train, test)
        scores = {name: each.scores for name, each in methods.items()}
        return HeldOut(
            scores=scores | {"length": self.grades.scale.snap(length)},
            raw={name: each.estimates.raw for name, each in methods.items()} | {"length": length},
            traits={name: each.chosen.scores for name, each in by_trait.items()},
            chosen={None: overall.chosen, **{name: by_trait[name].chosen for name in by_trait}},
        )

    def _by_length_alone(self, train: Indices, test: Indices) -> Vector:
        """The scores that merely counting words gives: the least that a method must beat."""
        words, grades, scale = self.whole_class.points.words, self.grades.overall, self.grades.scale
        regression, left_out = regress(np.zeros(len(train)), words[train], grades[train])
        parts = regression.parts(terms(np.zeros(len(words)), words))
        others = np.delete(parts, train, axis=0).sum(axis=1)
        calibration = Calibration.fit(left_out, grades[train], others, scale)
        return calibration.estimates(parts[test], scale).raw
