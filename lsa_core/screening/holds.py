"""When a whole essay needs a person."""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Mask
from lsa_core.screening.flags import Reason
from lsa_core.screening.vocabulary import Reading
from lsa_core.text.language import detect_language

# The share of an essay's words at which each kind of uncounted text holds it. Quoting is no
# offence, so an essay is held for it only when hardly anything else is left.
_REPEATED, _DOUBTFUL, _UNCOUNTED = 0.3, 0.2, 0.8
_EVERYDAY_WORD = 1e-5
_MOSTLY_STRANGE = 0.5
_FEWEST_WORDS_OF_A_LANGUAGE = 4


def holds(
    reading: Reading,
    texts: Sequence[str],
    language: str,
    *,
    repeated: Mask,
    copied: Mask,
    doubtful: Mask,
) -> list[list[Reason]]:
    """The reasons to hold each text, given which of its words do not count."""
    stream = reading.stream

    def share(words: Mask) -> np.ndarray:
        return stream.sum_by_text(words) / np.maximum(stream.sizes, 1)

    doubted = share(doubtful) >= _DOUBTFUL
    little = doubted | (share(repeated) >= _REPEATED)
    little |= share(repeated | copied | doubtful) >= _UNCOUNTED
    strange = share(reading.is_new & (reading.frequency < _EVERYDAY_WORD)) > _MOSTLY_STRANGE
    no_words = share(reading.is_new & (reading.frequency == 0)) > _MOSTLY_STRANGE
    reasons: list[list[Reason]] = [[] if size else [Reason.BLANK] for size in stream.sizes]
    for text in np.flatnonzero(little | strange):
        # Naming a language is slow and unsure on poor spelling, so it only explains a hold.
        foreign = (
            strange[text]
            and stream.sizes[text] >= _FEWEST_WORDS_OF_A_LANGUAGE
            and detect_language(texts[text]) != language
        )
        if foreign:
            reasons[text].append(Reason.OTHER_LANGUAGE)
        elif little[text]:
            reasons[text].append(Reason.LITTLE_COUNTS)
        elif no_words[text]:
            reasons[text].append(Reason.UNUSUAL)
    return reasons
