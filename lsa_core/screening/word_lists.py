"""Lists of long words, which are added for the marks that vocabulary earns.

A short list lacks too few function words for that alone to show, so the words themselves must.
"""

import numpy as np

from lsa_core.arrays import Mask, Vector
from lsa_core.screening.vocabulary import WordStatistics

# About the longest quarter of an essay's words.
_LONG_WORD = 6
# Added for each long word after another. With it a dozen long words pass the threshold for a list,
# while "Computers provide excellent educational resources" stays far short.
_AFTER_A_LONG_WORD = 0.7
# A word is rare if it is this long and at most this share of the class's essays have it.
_RARE_LETTERS, _RARE_IN_CLASS = 8, 0.02
# Honest writers put two rare words together, as in "pernicious hegemony", but hardly ever four.
_FEWEST_IN_A_RUN = 4


def log_odds_of_long_words(usage: WordStatistics) -> Vector:
    """The further evidence of a list that each word gives, by being long and after a long word."""
    stream = usage.stream
    is_long = (stream.letters >= _LONG_WORD) & ~stream.is_number
    return _AFTER_A_LONG_WORD * (is_long & stream.preceding(is_long))


def rare_word_runs(usage: WordStatistics, class_size: int) -> Mask:
    """Runs of long words that are mostly rare, wherever they stand and whatever parts them."""
    stream = usage.stream
    is_long = (stream.letters >= _RARE_LETTERS) & ~stream.is_number
    is_rare = is_long & (usage.given == 0) & (usage.essays <= _RARE_IN_CLASS * class_size)
    firsts, afters = stream.runs(is_long)
    totals = np.concatenate([[0], is_rare.cumsum()])
    rare = totals[afters] - totals[firsts]
    listed = (rare >= _FEWEST_IN_A_RUN) & (2 * rare > afters - firsts)
    return stream.covered(firsts[listed], afters[listed])
