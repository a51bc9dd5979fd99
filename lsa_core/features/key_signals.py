"""What each answer has of each point of the key, for the regression to weigh."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit

from lsa_core.arrays import Mask, Matrix, Vector, even_sample
from lsa_core.errors import InputError
from lsa_core.features.answer_key import AnswerKey, KeptEvidence
from lsa_core.features.language_model import Spans
from lsa_core.key_points import first_guess
from lsa_core.key_points.evidence import EVIDENCE_VERSION, RECORD, Records, has_words
from lsa_core.key_points.meaning import ENTAILED
from lsa_core.key_points.prior import WHOLE_CLASS, Prior, shipped
from lsa_core.key_points.statements import statement
from lsa_core.model_file import stored
from lsa_core.progress import Progress, silent

# The signals of an answer for a point: the share of the point's terms that it has anywhere, the
# probability that it makes the point, and the entailment model's own probability.
COVERED, MADE, IMPLIED = range(3)
# So many answers show what is typical of a class, and their evidence is held at once.
_ANSWERS_AT_ONCE = 300
_OTHER_EVIDENCE = (
    "This model was trained when key points were found differently, so its scores would be wrong. "
    "Train the model again."
)


@dataclass(frozen=True)
class KeySignals:
    """Each field has a row for each answer. Without a key, the rows are empty."""

    # For each point, its three signals.
    points: Matrix
    # Which of the key's terms the answer has.
    terms: Matrix

    @classmethod
    def none(cls, answers: int) -> Self:
        return cls(np.zeros((answers, 0, 3)), np.zeros((answers, 0)))


@dataclass(frozen=True)
class KeyReader:
    """It learns nothing from grades, and keeps no answer."""

    key: AnswerKey = stored("key")
    evidence_version: int = stored("evidence_version")
    # For each point, the bytes of the class's mean evidence.
    typical: np.ndarray = stored("typical")
    class_size: int = stored("class_size")
    # The weights of the `Prior`, so that newer ones do not change this model's scores.
    prior_names: list[str] = stored("prior_names")
    prior_weights: dict[str, Vector] = stored("prior_weights")

    @classmethod
    def fit(
        cls, key: AnswerKey, answers: Sequence[str], kept: KeptEvidence, progress: Progress = silent
    ) -> tuple[Self, KeptEvidence]:
        """Also the evidence, with all that had to be gathered for this."""
        sample = [answers[row] for row in even_sample(len(answers), _ANSWERS_AT_ONCE)]
        for start in range(0, len(sample), step := _ANSWERS_AT_ONCE // 10):
            progress("Checking key points", start / len(answers))
            kept = key.completed(kept, sample[start : start + step])
        columns = [records[has_words(records)] for records in key.records(kept, sample)]
        typical = np.zeros(len(columns), RECORD)
        typical["end"], typical["neural"] = 1, key.entailment
        for name in ("overlap", "meaning", "sketch") if len(columns[0]) else ():
            typical[name] = [records[name].mean(axis=0, dtype=float) for records in columns]
        names, weights = zip(*shipped().weights.items(), strict=True)
        numbered = {str(number): each for number, each in enumerate(weights)}
        size = len(columns[0])
        return cls(key, EVIDENCE_VERSION, typical.view(np.uint8), size, list(names), numbered), kept

    def read(
        self,
        originals: Sequence[str],
        counted: Sequence[str],
        left_out: Sequence[Spans],
        kept: KeptEvidence,
    ) -> KeySignals:
        """Of answers as they were given, the text that counts in each, and what was left out."""
        if self.evidence_version != EVIDENCE_VERSION:
            raise InputError(_OTHER_EVIDENCE)
        points = np.zeros((len(originals), len(self.key.worths), 3))
        terms = np.zeros((len(originals), len(self.key.terms)), np.float32)
        for start in range(0, len(originals), _ANSWERS_AT_ONCE):
            some = slice(start, start + _ANSWERS_AT_ONCE)
            columns = self.key.records(kept, originals[some])
            counts = np.column_stack([_counts(records, left_out[some]) for records in columns])
            objected = np.column_stack([self._objected(records) for records in columns]) & counts
            used = self._terms_in(counted[some])
            points[some, :, COVERED] = self._covered(used) * ~objected
            points[some, :, MADE] = self._made(columns)
            points[some, :, IMPLIED] = np.transpose([r["meaning"][:, ENTAILED] for r in columns])
            points[some, :, MADE:] *= (counts & ~objected)[:, :, None]
            terms[some] = used & (~objected @ self.has_term)
        return KeySignals(points, terms)

    @cached_property
    def has_term(self) -> Mask:
        """Whether each point (row) has each of the key's terms, in any wording."""
        weights = self._term_weights
        return np.array([weights[self.key.owners == n].any(axis=0) for n in self._numbers])

    @property
    def _numbers(self) -> range:
        return range(len(self.key.worths))

    @cached_property
    def _term_weights(self) -> Matrix:
        """A row for each wording."""
        terms = self.key.terms
        return np.array([[each.terms.get(t, 0.0) for t in terms] for each in self.key.statements])

    def _terms_in(self, texts: Sequence[str]) -> Mask:
        said = (statement(text, self.key.language) for text in texts)
        return np.array([[each.has(term) for term in self.key.terms] for each in said])

    def _covered(self, used: Mask) -> Matrix:
        # A term that several points have says little about any one of them.
        weights = self._term_weights / self.has_term.sum(axis=0)
        shares = used @ weights.T / weights.sum(axis=1).clip(min=1e-9)
        return np.column_stack([shares[:, self.key.owners == n].max(axis=1) for n in self._numbers])

    @cached_property
    def _prior(self) -> Prior:
        return Prior({name: self.prior_weights[str(n)] for n, name in enumerate(self.prior_names)})

    def _objected(self, records: Records) -> Mask:
        """A point's terms earn nothing in a list, beside its opposite, or in its denial."""
        return (records["objection"] > 0) | self._prior.plainly_denied(records)

    def _made(self, columns: Sequence[Records]) -> Matrix:
        classes = np.tile(self.typical.view(RECORD)[:, None], min(self.class_size, WHOLE_CLASS))
        telling = first_guess.telling_classes(list(classes), self.key.worths.tolist())
        return expit(first_guess.log_odds(self._prior, columns, telling)).T


def _counts(records: Records, left_out: Sequence[Spans]) -> Mask:
    """Whether the sentence that each record rests on is part of the text that counts."""
    middles = (records["start"] + records["end"]) // 2
    dropped = [
        any(start <= middle < end for start, end in spans)
        for middle, spans in zip(middles.tolist(), left_out, strict=True)
    ]
    return has_words(records) & ~np.array(dropped)
