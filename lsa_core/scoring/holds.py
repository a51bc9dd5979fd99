"""The reasons to hold an essay that only the model can see."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Vector, even_sample
from lsa_core.features.answer_key import AnswerKey
from lsa_core.features.key_signals import MADE
from lsa_core.model_file import stored
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.neighbours import GradedEssays, Nearest

# Dropping doubtful text matters when it costs this share of the grades' standard deviation.
MATERIAL_LOSS = 0.35
# Enough to know the outermost hundredth of a class.
_MOST_ESSAYS = 1000
# Among very short answers, one more sentence is no surprise.
_SPARE_WORDS = 20
# An essay is held a quarter beyond that hundredth. A small class has no such essays, so the bar is
# never below measures that are all some 2.3 standard deviations out.
_MARGIN, _LEAST_BAR = 1.25, 5.5


@dataclass(frozen=True)
class TrainingRange:
    """How far from the graded essays a score can still be trusted."""

    fewest_words: float = stored("fewest_words")
    most_words: float = stored("most_words")
    least_cosine: float = stored("least_cosine")
    most_outlyingness: float = stored("most_outlyingness")

    @classmethod
    def of(cls, whole_class: Essays, graded: GradedEssays, key: AnswerKey | None = None) -> Self:
        words = graded.points.words
        # An answer may be as long as the key, though no graded one came near that.
        longest = max(words.max(), sum(len(each.words) for each in key.statements) if key else 0)
        sample = whole_class.take(even_sample(len(words), _MOST_ESSAYS))
        nearest = graded.nearest(sample.points)
        # The fewer the graded essays, the further an ordinary one may lie beyond them all.
        leeway = 1.5 + 20 / len(words)
        outermost = float(np.quantile(_outlyingness(sample), 0.99))
        return cls(
            fewest_words=words.min() / leeway**2,
            most_words=longest * leeway + _SPARE_WORDS,
            least_cosine=np.quantile(nearest.cosines.max(axis=1), 0.01) / leeway,
            most_outlyingness=max(outermost * _MARGIN, _LEAST_BAR),
        )

    def is_unlike(self, essays: Essays, nearest: Nearest) -> Mask:
        words = essays.points.words
        unlike = (
            (words < self.fewest_words)
            | (np.maximum(nearest.cosines.max(axis=1), nearest.own_cosine) < self.least_cosine)
            | (_outlyingness(essays) > self.most_outlyingness)
        )
        # The key is an example too, so an answer that makes one of its points is no stranger.
        makes_a_point = (essays.observations.key_points[:, :, MADE] >= 0.5).any(axis=1)
        return (unlike & ~makes_a_point) | (words > self.most_words)


def _outlyingness(essays: Essays) -> Vector:
    """The mean square of the measures that vary in the class: about 1 for an ordinary essay."""
    measures = essays.observations.measures
    return (measures**2).sum(axis=1) / np.count_nonzero(measures, axis=1).clip(min=1)
