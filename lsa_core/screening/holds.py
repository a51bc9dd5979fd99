"""When a whole essay needs a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask
from lsa_core.model_file import stored
from lsa_core.screening.flags import Reason
from lsa_core.screening.vocabulary import Reading
from lsa_core.text.language import detect_language

# The share of an essay's words at which each kind of uncounted text holds it. Quoting is no
# offence, so an essay is held for it only when hardly anything else is left.
DOUBTFUL_SHARE = 0.2
_REPEATED_SHARE = 0.3
_UNCOUNTED_SHARE = 0.8

_LONG_WORD = 9
_FEWEST_SHOWY = 5
_EVERYDAY_WORD = 2e-5
_FEWEST_STRANGE = 6


@dataclass(frozen=True)
class Holds:
    """The shares of showy and of strange words at which an essay stands out in this class."""

    language: str = stored("language")
    showy: float = stored("showy")
    strange: float = stored("strange")

    @classmethod
    def fit(cls, reading: Reading, language: str) -> Self:
        def ordinary(words: Mask) -> float:
            return float(np.quantile(reading.stream.share_by_text(words), 0.8))

        return cls(
            language,
            showy=max(0.08, 3 * ordinary(_showy(reading))),
            strange=max(0.22, 1.5 * ordinary(_strange(reading))),
        )

    def reasons(
        self, reading: Reading, texts: Sequence[str], repeated: Mask, doubtful: Mask, dropped: Mask
    ) -> list[list[Reason]]:
        """The reasons to hold each text, given which of its words do not count."""
        stream = reading.stream
        share = stream.share_by_text

        def many(words: Mask, fewest: int, least_share: float) -> Mask:
            return stream.sum_by_text(words) >= np.maximum(fewest, least_share * stream.sizes)

        doubted = share(doubtful) >= DOUBTFUL_SHARE
        # The first of these that applies is the one given.
        tests = {
            Reason.BLANK: stream.sizes == 0,
            Reason.LITTLE_COUNTS: (doubted & (share(doubtful & dropped) > 0))
            | (share(repeated) >= _REPEATED_SHARE)
            | (share(dropped) >= _UNCOUNTED_SHARE),
            Reason.UNUSUAL: doubted | (share(reading.is_no_word) > 0.5),
            Reason.RARE_WORDS: many(_showy(reading), _FEWEST_SHOWY, self.showy),
        }
        reasons: list[list[Reason]] = [[] for _ in texts]
        for reason, applies in tests.items():
            for text in np.flatnonzero(applies).tolist():
                reasons[text] = reasons[text] or [reason]
        # Naming a language is slow, and unsure on poor spelling, so it needs other signs first.
        for text in np.flatnonzero(many(_strange(reading), _FEWEST_STRANGE, self.strange)).tolist():
            if detect_language(texts[text]) != self.language:
                reasons[text] = [Reason.OTHER_LANGUAGE]
        return reasons


def _showy(reading: Reading) -> Mask:
    """Long, real words that nobody else used."""
    return reading.is_new & (reading.frequency > 0) & (reading.stream.letters >= _LONG_WORD)


def _strange(reading: Reading) -> Mask:
    """Words that are common neither in the language nor in the class."""
    uncommon = (reading.frequency < _EVERYDAY_WORD) & (reading.essays + reading.given <= 1)
    return uncommon & ~reading.stream.is_number
