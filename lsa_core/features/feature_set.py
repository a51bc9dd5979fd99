"""The full method's features, in groups that each have a variance of one over the class."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.features.style import Styles, StyleVectorizer
from lsa_core.regression.curves import Curves
from lsa_core.regression.ridge import Design, column_variances
from lsa_core.space.cosine import unit_rows

# The share of the grades' variance that each group explains before any grade is seen.
PRIORS = {
    "index": 0.5,
    "measures": 0.015,
    "curve of the index": 0.02,
    "curves of the measures": 0.03,
    "meaning": 0.02,
    "curves of the meaning": 0.03,
    "runs of letters": 0.025,
    "runs as typed": 0.012,
    "phrases": 0.015,
    "nearby words": 0.012,
    "noise": 0.25,
}
GIST_SHARE = 0.3
LANDMARKS = 300
MEANING_DIMENSIONS = 25


@dataclass(frozen=True)
class FeatureSet:
    index: Vector
    # What the class's better-written essays talk about, which is added to the index.
    gist: Vector
    parts: Indices
    index_curve: Curves
    measure_curves: Curves
    meaning_curves: Curves
    # For each group, in the order of PRIORS: its number of columns and its variance unscaled.
    widths: Indices
    variances: Vector

    @classmethod
    def fit(cls, vectorizer: StyleVectorizer, styles: Styles, positions: Matrix) -> Self:
        index = vectorizer.index / max((styles.measures @ vectorizer.index).std(), 1e-6)
        meaning = _meaning(positions)
        centred = meaning - meaning.mean(axis=0)
        scatter = centred.T @ centred + np.eye(meaning.shape[1])
        basis = cls(
            index=index,
            gist=GIST_SHARE * np.linalg.solve(scatter, centred.T @ (styles.measures @ index)),
            parts=vectorizer.parts,
            index_curve=Curves.fit(styles.measures @ index[:, None], 40, 0.5),
            measure_curves=Curves.fit(styles.measures, LANDMARKS, 0.25),
            meaning_curves=Curves.fit(meaning, LANDMARKS, 0.5),
            widths=np.zeros(0, int),
            variances=np.zeros(0),
        )
        groups = basis.dense(styles.measures, positions)
        kinds = np.split(column_variances(styles.ngrams), np.cumsum(vectorizer.ngrams.widths)[:-1])
        variances = [*(group.var(axis=0) for group in groups), *kinds]
        return replace(
            basis,
            widths=np.array([len(each) for each in variances]),
            variances=np.array([each.sum() for each in variances]).clip(min=1e-3),
        )

    def dense(self, measures: Matrix, positions: Matrix) -> list[Matrix]:
        """The groups before the n-grams."""
        index, meaning = measures @ self.index[:, None], _meaning(positions)
        return [
            index + meaning @ self.gist[:, None],
            measures,
            self.index_curve.features(index),
            self.measure_curves.features(measures),
            meaning,
            self.meaning_curves.features(meaning),
        ]

    def design(self, styles: Styles, positions: Matrix) -> Design:
        dense = np.hstack(self.dense(styles.measures, positions), dtype=np.float32)
        return Design(dense, styles.ngrams, np.repeat(self.variances**-0.5, self.widths))

    def folded(self, weights: Vector) -> "Weights":
        """The weights of all the groups, in the form that is quickest to apply."""
        index, measures, index_curve, measure_curves, meaning, meaning_curves, ngrams = np.split(
            weights, np.cumsum(self.widths[:6])
        )
        return Weights(
            measures=measures + index * self.index,
            index_curve=self.index_curve.whitening @ index_curve,
            measure_curves=self.measure_curves.whitening @ measure_curves,
            meaning=meaning + index * self.gist,
            meaning_curves=self.meaning_curves.whitening @ meaning_curves,
            ngrams=ngrams.astype(np.float32),
        )

    def of_style(self, weights: "Weights", measures: Matrix) -> Vector:
        return (
            measures @ weights.measures
            + self.index_curve.likeness(measures @ self.index[:, None]) @ weights.index_curve
            + self.measure_curves.likeness(measures) @ weights.measure_curves
        )

    def of_content(self, weights: "Weights", styles: Styles, positions: Matrix) -> Vector:
        meaning = _meaning(positions)
        return (
            meaning @ weights.meaning
            + self.meaning_curves.likeness(meaning) @ weights.meaning_curves
            + styles.ngrams @ weights.ngrams
        )


@dataclass(frozen=True)
class Weights:
    measures: Vector
    index_curve: Vector
    measure_curves: Vector
    meaning: Vector
    meaning_curves: Vector
    ngrams: Vector


def _meaning(positions: Matrix) -> Matrix:
    # The first dimension is what all the essays share. New essays have more of it than those that
    # built the space, so it would pass for a difference in quality.
    return unit_rows(positions[:, 1 : 1 + MEANING_DIMENSIONS].astype(float))
