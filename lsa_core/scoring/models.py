"""All that is learned from grades: a model of the overall grade, and one of each trait."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Vector, even_sample
from lsa_core.features.feature_set import FeatureSet
from lsa_core.features.parts import PARTS
from lsa_core.progress import Progress, silent
from lsa_core.regression.calibration import Estimates
from lsa_core.regression.deviation import grade_deviation
from lsa_core.scale import Scale, Trait, unrounded_total
from lsa_core.scoring.classic import Classic
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.full import Full
from lsa_core.scoring.inputs import ClassGrades
from lsa_core.scoring.levels import levels_of, nearest_level_grade
from lsa_core.scoring.neighbours import Nearest

# Enough of the rest of the class to know its mean and spread.
_MOST_OTHERS = 2000
_LENGTH = 1 + PARTS.index("length")


@dataclass(frozen=True)
class Scores:
    """Scores on the scale, with the estimates that they were rounded from."""

    scores: Vector
    estimates: Estimates


@dataclass(frozen=True)
class Prediction:
    """What the models of one grade make of some essays. `chosen` is by the method in use."""

    nearest: Nearest
    classic: Scores
    chosen: Scores


@dataclass(frozen=True)
class GradeModel:
    """The model of one grade, by the classic method and perhaps the full one."""

    scale: Scale
    classic: Classic
    full: Full | None

    @classmethod
    def fit(
        cls,
        features: FeatureSet | None,
        whole_class: Essays,
        rows: Indices,
        grades: Vector,
        scale: Scale,
    ) -> Self:
        """Learn from the `grades` of these `rows` of the class."""
        rest = np.delete(np.arange(len(whole_class.points)), rows)
        essays = whole_class.take(rows)
        others = whole_class.take(rest[even_sample(len(rest), _MOST_OTHERS)])
        classic = Classic.fit(essays, grades, others.points, scale)
        full = Full.fit(features, classic, essays, others, scale) if features else None
        return cls(scale, classic, full)

    @property
    def deviation(self) -> float:
        """That of the grades or, if they are all alike, the one to expect of the class."""
        grades = self.classic.graded.grades
        return float(grades.std()) if np.ptp(grades) else grade_deviation(grades, self.scale)

    def predict(
        self, features: FeatureSet | None, essays: Essays, *, explained: bool
    ) -> Prediction:
        nearest = self.classic.graded.nearest(essays.points)
        classic = self._scores(
            self.classic.estimates(nearest, essays.points.words, self.scale), essays
        )
        if not (features and self.full):
            return Prediction(nearest, classic, classic)
        full = self.full.estimates(features, essays, nearest, self.scale, explained=explained)
        return Prediction(nearest, classic, self._scores(full, essays))

    def _scores(self, estimates: Estimates, essays: Essays) -> Scores:
        # No regression knows what to make of no words at all.
        fall = (estimates.raw - self.scale.low) * (essays.points.words == 0)
        estimates.raw[:] -= fall
        estimates.parts[:, _LENGTH] -= fall
        return Scores(self.scale.snap(estimates.raw), estimates)


@dataclass(frozen=True)
class RubricModel:
    overall: GradeModel
    traits: Mapping[str, GradeModel]
    # The traits whose weighted total is the overall score, or none if that is graded by itself.
    total_of: Sequence[Trait]

    @classmethod
    def fit(
        cls,
        features: FeatureSet | None,
        whole_class: Essays,
        rows: Indices,
        given: ClassGrades,
        progress: Progress = silent,
    ) -> Self:
        """Learn from the grades of these `rows` alone."""
        progress("Learning from your grades", 0)
        overall = GradeModel.fit(features, whole_class, rows, given.overall[rows], given.scale)
        traits = {}
        for done, (trait, all_grades) in enumerate(given.traits.items(), 1):
            progress("Learning the rubric", done / (len(given.traits) + 1))
            known = rows[~np.isnan(all_grades[rows])]
            grades = all_grades[known]
            if not len(known):
                # A fold may hold no grade of a trait, and can then only guess the middle.
                known, grades = rows[:1], np.array([trait.scale.points.mean()])
            traits[trait.name] = GradeModel.fit(features, whole_class, known, grades, trait.scale)
        return cls(overall, traits, list(given.traits) if given.is_total else [])

    def predict(
        self,
        features: FeatureSet | None,
        essays: Essays,
        *,
        with_traits: bool,
        explained: bool = False,
    ) -> tuple[Prediction, dict[str, Prediction]]:
        overall = self.overall.predict(features, essays, explained=explained)
        traits = {
            name: model.predict(features, essays, explained=explained and bool(self.total_of))
            for name, model in self.traits.items()
            if with_traits or self.total_of
        }
        if self.total_of:
            traits |= {row.name: _on_levels(traits[row.name], row) for row in self.total_of}
            classic = self._total(overall.classic, {name: traits[name].classic for name in traits})
            chosen = self._total(overall.chosen, {name: traits[name].chosen for name in traits})
            overall = Prediction(overall.nearest, classic, chosen)
        return overall, traits

    def _total(self, direct: Scores, traits: Mapping[str, Scores]) -> Scores:
        """The total of the traits' scores. Its range comes from predicting the total directly."""
        scale = self.overall.scale

        def total(values: Mapping[str, Vector]) -> Vector:
            return unrounded_total(self.total_of, values, scale)

        parts = total({name: traits[name].estimates.parts for name in traits})
        # The total's constant term belongs to the baseline alone.
        parts[:, 1:] -= total(dict.fromkeys(traits, np.zeros(1)))
        scores = scale.snap(total({name: traits[name].scores for name in traits}))
        return Scores(scores, replace(direct.estimates, raw=parts.sum(axis=1), parts=parts))


def _on_levels(found: Prediction, trait: Trait) -> Prediction:
    """Levels of 10, 8, 5 and 0 offer no 7, though their scale has one, so no total rests on it."""
    if not trait.level_names:
        return found
    levels = levels_of(trait)

    def snapped(scored: Scores) -> Scores:
        nearest = [nearest_level_grade(levels, raw) for raw in scored.estimates.raw.tolist()]
        return Scores(trait.scale.snap(np.array(nearest)), scored.estimates)

    return Prediction(found.nearest, snapped(found.classic), snapped(found.chosen))
