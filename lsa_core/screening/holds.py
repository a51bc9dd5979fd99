"""When a whole essay needs a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask
from lsa_core.model_file import stored
from lsa_core.screening.flags import Reason
from lsa_core.screening.vocabulary import WordStatistics
from lsa_core.text.language import detect_language

# The share of an essay's words at which each kind of uncounted text holds it. Quoting is no
# offence, so an essay is held for it only when hardly anything else is left.
SUSPECT_SHARE = 0.2
_REPEATED_SHARE = 0.3
_UNCOUNTED_SHARE = 0.8

# Shorter words that nobody else used are mostly names and everyday things.
_LONG_WORD = 9
# In a very short answer, fewer words than these make a large share by chance.
_FEWEST_RARE, _FEWEST_UNFAMILIAR = 5, 6
# About the frequency of a language's 4,000th word.
_EVERYDAY_WORD = 2e-5
# A class is measured at this quantile, which a few cheats in it cannot move.
_ORDINARY = 0.8
# An essay stands out at so many times the class's share, and never below the least share. Both are
# wide, since good writers use more rare words than most, and poor spellers more unfamiliar ones.
_RARE_TIMES, _LEAST_RARE_SHARE = 3, 0.08
_UNFAMILIAR_TIMES, _LEAST_UNFAMILIAR_SHARE = 1.5, 0.22


@dataclass(frozen=True)
class HoldThresholds:
    """The shares of rare and of unfamiliar words at which an essay stands out in this class."""

    language: str = stored("language")
    rare_share: float = stored("showy")
    unfamiliar_share: float = stored("strange")

    @classmethod
    def fit(cls, usage: WordStatistics, language: str) -> Self:
        def ordinary(words: Mask) -> float:
            return float(np.quantile(usage.stream.share_by_text(words), _ORDINARY))

        return cls(
            language,
            rare_share=max(_LEAST_RARE_SHARE, _RARE_TIMES * ordinary(_is_rare(usage))),
            unfamiliar_share=max(
                _LEAST_UNFAMILIAR_SHARE, _UNFAMILIAR_TIMES * ordinary(_is_unfamiliar(usage))
            ),
        )

    def reasons(
        self,
        usage: WordStatistics,
        texts: Sequence[str],
        repeated: Mask,
        suspect: Mask,
        dropped: Mask,
    ) -> list[list[Reason]]:
        """The reasons to hold each text, given which of its words do not count."""
        stream = usage.stream
        share = stream.share_by_text

        def many(words: Mask, fewest: int, least_share: float) -> Mask:
            return stream.sum_by_text(words) >= np.maximum(fewest, least_share * stream.sizes)

        suspected = share(suspect) >= SUSPECT_SHARE
        # The first of these that applies is the one given.
        tests = {
            Reason.BLANK: stream.sizes == 0,
            Reason.LITTLE_COUNTS: (suspected & (share(suspect & dropped) > 0))
            | (share(repeated) >= _REPEATED_SHARE)
            | (share(dropped) >= _UNCOUNTED_SHARE),
            Reason.UNUSUAL: suspected | (share(usage.is_no_word) > 0.5),
            Reason.RARE_WORDS: many(_is_rare(usage), _FEWEST_RARE, self.rare_share),
        }
        reasons: list[list[Reason]] = [[] for _ in texts]
        for reason, applies in tests.items():
            for text in np.flatnonzero(applies).tolist():
                reasons[text] = reasons[text] or [reason]
        # Naming a language is slow, and unsure on poor spelling, so it needs other signs first.
        for text in np.flatnonzero(
            many(_is_unfamiliar(usage), _FEWEST_UNFAMILIAR, self.unfamiliar_share)
        ).tolist():
            if detect_language(texts[text]) != self.language:
                reasons[text] = [Reason.OTHER_LANGUAGE]
        return reasons


def _is_rare(usage: WordStatistics) -> Mask:
    """Long, real words that nobody else used."""
    return usage.is_new & (usage.frequency > 0) & (usage.stream.letters >= _LONG_WORD)


def _is_unfamiliar(usage: WordStatistics) -> Mask:
    """Words that are common neither in the language nor in the class."""
    uncommon = (usage.frequency < _EVERYDAY_WORD) & (usage.essays + usage.given <= 1)
    return uncommon & ~usage.stream.is_number
