"""Measures of style, in the parts by which a score is explained.

Counts are taken as logarithms and rates as square roots, which makes them roughly normal. Small
constants in a ratio draw a very short answer's value towards an ordinary one.

Model files name the measures that they use, so a name must keep its meaning. To change a formula,
add a measure with a new name, and move the old name to RETIRED.
"""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Indices, Mask, Matrix, Vector
from lsa_core.features.lexicon import FAMILIAR, RAREST, Lexicon
from lsa_core.features.prose import SPACE, WELL_KNOWN, Prose
from lsa_core.text.hashing import HashCounts, run_lengths, seen_before
from lsa_core.text.word_stream import WordStream

_NAMES = {
    "length": (
        "words", "root of words", "letters", "phrasings", "quotation",
    ),
    "vocabulary": (
        "distinct words", "uncommon words", "rare words", "very rare words", "long words",
        "very long words", "information", "topic words", "given words", "share of given words",
        "share of shared words", "variety", "share of distinct words", "commonness",
        "spread of commonness", "word length", "length of distinct words", "function words",
        "share of function words", "numbers",
    ),
    "sentences": (
        "sentences", "sentence length", "length of a word's sentence", "variety of lengths",
        "run-ons", "fragments", "variety of openings", "distinct pairs", "repeated pairs",
        "familiar pairs", "odd pairs",
    ),
    "mechanics": (
        "commas", "quotation marks", "questions", "exclamations", "colons", "apostrophes", "asides",
        "rate of commas", "kinds of punctuation", "doubtful spellings", "misspellings",
        "opening capitals", "inner capitals", "distinct names", "misplaced spaces",
    ),
}  # fmt: skip
_MARKS = {
    "commas": ",，、،",
    "quotation marks": '"«»「」',
    "questions": "?？؟",
    "exclamations": "!！",
    "colons": ":;：；",
    "apostrophes": "'",
    "asides": "(（-–—",
}
# The language model's measure, which only the neural method has.
ERROR_RATE = "error rate"
PART_OF = {name: part for part, names in _NAMES.items() for name in names}
PART_OF[ERROR_RATE] = "mechanics"
# Where it is measured, "mechanics" is the errors and nothing else, so as to agree with the marks.
PART_BESIDE_ERRORS = (
    PART_OF
    | dict.fromkeys((*_MARKS, "rate of commas", "kinds of punctuation"), "sentences")
    | dict.fromkeys(("run-ons", "fragments", "odd pairs"), "mechanics")
    | {"sentences": "length", "distinct names": "vocabulary"}
)
# That part is reckoned from a text without errors. Carefully written essays have about this rate.
WITHOUT_ERRORS = {ERROR_RATE: -4.0, "misspellings": 0.0}
# Measures that older model files use, and new models do not.
RETIRED: frozenset[str] = frozenset()

# On the Zipf scale. About a hundred words lie above the first, and some 3,000 above _RARE.
_FUNCTION_WORD, _UNCOMMON, _RARE, _VERY_RARE = 6.0, 5.2, 4.5, 4.0
# Every text has the words above this, so they show nothing of its subject.
_EVERYDAY = 5.5
# In letters. Anything past the last is a key held down or an address, and no mark of vocabulary.
_LONG, _VERY_LONG, _LONGEST = 7, 9, 20
# Quoting is no offence, but beyond this share of the essay it earns nothing more.
_MOST_QUOTED = 0.3
# In words: about twice and a third of the length of a usual sentence.
_RUN_ON, _FRAGMENT = 35, 6

Measures = dict[str, Vector]


def measure(
    prose: Prose,
    lexicon: Lexicon,
    phrasings: Indices,
    quoted: Indices,
    in_class: Mask,
    faulty: Sequence[str],
    *,
    mechanics: bool,
) -> Measures:
    """The measures by name. Essays `in_class` are among those that the lexicon counted.

    `faulty` has each essay's sentences that are thick with errors, if those are known.
    """
    words, total = prose.stream.sizes.clip(min=1), prose.stream.sum_by_text
    own = in_class[prose.stream.text]
    misused, letters = _misused(prose.stream, faulty), prose.stream.letters
    # Like a misspelled word, a misused one is no vocabulary, and a long one is not even length.
    written, lost = total(letters), total(letters * (misused & (letters >= _LONG)))
    return {
        "words": np.log1p(prose.stream.sizes),
        "root of words": np.sqrt(prose.stream.sizes),
        "letters": np.log1p(written - lost),
        # Like the compressed size, this grows only with text that is new.
        "phrasings": np.log1p(phrasings * (1 - lost / written.clip(min=1))),
        "quotation": (quoted / (quoted + words)).clip(max=_MOST_QUOTED),
        **_vocabulary(prose, lexicon, own, words, misused, forgiving=not mechanics),
        **_sentences(prose, words),
        **_phrasing(prose, lexicon, own),
        **(_mechanics(prose, words) if mechanics else {}),
    }


def _vocabulary(
    prose: Prose,
    lexicon: Lexicon,
    own: Mask,
    words: Indices,
    misused: Mask,
    *,
    forgiving: bool,
) -> Measures:
    total = prose.stream.sum_by_text
    at = np.flatnonzero(prose.first_use & ~prose.stream.is_number)
    zipf, letters = prose.zipf[at], prose.stream.letters[at]
    others = lexicon.essays_with_stem[prose.stream.stems[at]] - own[at]
    shared = others >= FAMILIAR
    known = ((zipf >= WELL_KNOWN) | prose.given[at]) & ~misused[at]
    if forgiving:
        # A misspelled word counts as the middling word that it most likely stands for.
        zipf, known = np.where(known, zipf, _RARE), np.ones(len(at), bool)
    zipf = zipf.clip(min=WELL_KNOWN)

    def count(values: Vector | Mask) -> Vector:
        return total(values, at)

    distinct, good = count(np.ones(len(at))), count(known)
    mean_zipf = (count(zipf * known) + _FUNCTION_WORD) / (good + 1)
    spread = (count(zipf**2 * known) + _FUNCTION_WORD**2) / (good + 1) - mean_zipf**2
    # How much likelier an essay of this class is to have the word than any 150 words are.
    by_chance = 1e-3 - np.expm1(-150 * 10 ** (zipf - 9))
    topical = (
        np.log((others.clip(min=1) / lexicon.essays / by_chance).clip(min=1))
        * shared
        * ~misused[at]
    )
    given = count(prose.given[at] & (zipf < _EVERYDAY))
    return {
        "distinct words": np.log1p(good),
        "uncommon words": np.log1p(count(known & (zipf < _UNCOMMON))),
        "rare words": np.log1p(count(known & (zipf < _RARE))),
        "very rare words": np.log1p(count(known & (zipf < _VERY_RARE))),
        "long words": np.log1p(count(known & (letters >= _LONG))),
        "very long words": np.log1p(count(known & (letters >= _VERY_LONG))),
        "information": np.log1p(count(known * (8 - zipf).clip(min=0))),
        "topic words": np.log1p(count(topical)),
        "given words": np.log1p(given),
        "share of given words": given / (distinct + 5),
        "share of shared words": (count(shared) + 4) / (distinct + 5),
        "variety": distinct / np.sqrt(words),
        "share of distinct words": distinct / words,
        "commonness": mean_zipf,
        "spread of commonness": np.sqrt(spread.clip(min=0)),
        "word length": (total(prose.stream.letters.clip(max=_LONGEST)) + 20) / (words + 5),
        "length of distinct words": (count(letters.clip(max=_LONGEST)) + 20) / (distinct + 5),
        "function words": np.log1p(count(zipf >= _FUNCTION_WORD)),
        "share of function words": (total(prose.zipf >= _FUNCTION_WORD) + 2) / (words + 4),
        "numbers": np.log1p(total(prose.stream.is_number)),
    }


def _misused(stream: WordStream, faulty: Sequence[str]) -> Mask:
    """The words that their essay has only in its faulty sentences."""
    if not any(faulty):
        return np.zeros(len(stream), bool)
    uses, in_faulty = (each.within_text(each.hashes) for each in (stream, WordStream(faulty)))
    return HashCounts.of(in_faulty)[uses] >= HashCounts.of(uses)[uses]


def _sentences(prose: Prose, words: Indices) -> Measures:
    stream, total = prose.stream, prose.stream.sum_by_text
    at = np.flatnonzero(stream.opens_sentence)
    lengths = run_lengths(at, len(stream))
    sentences = total(np.ones(len(at)), at)
    some = sentences.clip(min=1)
    logs = np.log(lengths)
    variance = total(logs**2, at) / some - (total(logs, at) / some) ** 2
    new_opening = ~seen_before(stream.within_text(stream.hashes[at], at))
    return {
        "sentences": np.log1p(sentences),
        "sentence length": np.log(words / some),
        "length of a word's sentence": np.log1p(total(lengths**2, at) / words),
        "variety of lengths": np.sqrt(variance.round(9).clip(min=0)),
        "run-ons": total(lengths * (lengths > _RUN_ON), at) / words,
        "fragments": total(lengths < _FRAGMENT, at) / (sentences + 1),
        "variety of openings": (total(new_opening, at) + 1) / (sentences + 1),
    }


def _phrasing(prose: Prose, lexicon: Lexicon, own: Mask) -> Measures:
    total = prose.stream.sum_by_text
    at = np.flatnonzero(~seen_before(prose.stream.within_text(prose.pairs)))
    familiar = lexicon.essays_with_pair[prose.pairs[at]] - own[at] >= FAMILIAR
    # Two very common words that nobody else puts together are most often a slip of grammar.
    common = np.minimum(prose.zipf, prose.stream.preceding(prose.zipf))[at] >= _EVERYDAY
    pairs = total(np.ones(len(at)), at)
    odd = (total(common & ~familiar, at) + 1) / (total(common, at) + 5)
    return {
        "distinct pairs": np.log1p(pairs),
        "repeated pairs": 1 - (pairs + 1) / (prose.stream.sizes + 1),
        "familiar pairs": (total(familiar, at) + 2) / (pairs + 4),
        "odd pairs": np.sqrt(odd),
    }


def _mechanics(prose: Prose, words: Indices) -> Measures:
    stream, total = prose.stream, prose.stream.sum_by_text
    opening = stream.opens_sentence
    # Capitals inside a sentence mark names, which no word list can be expected to have.
    checked = prose.first_use & ~stream.is_number & ~prose.given & (opening | ~prose.capital)
    chances = total(checked) + 10
    marks = dict(zip(_MARKS, prose.marks(list(_MARKS.values())), strict=True))
    after, next_after = prose.codes[prose.ends], prose.codes[prose.ends + 1]
    spaced = (after == SPACE) & _is_stop_or_comma(next_after)
    spaced |= _is_stop_or_comma(after) & (next_after > ord("@")) & ~stream.is_character
    kinds: Matrix = np.sign(list(marks.values()))
    return {name: np.log1p(counts) for name, counts in marks.items()} | {
        "rate of commas": np.sqrt(marks["commas"] / words),
        "kinds of punctuation": kinds.sum(axis=0),
        "doubtful spellings": np.sqrt(total(checked & (prose.zipf < WELL_KNOWN)) / chances),
        "misspellings": np.sqrt(total(checked & (prose.zipf < RAREST)) / chances),
        "opening capitals": (total(opening & prose.capital) + 1) / (total(opening) + 1),
        "inner capitals": np.sqrt(total(~opening & prose.capital) / words),
        "distinct names": np.log1p(total(~opening & prose.capital & prose.first_use)),
        "misplaced spaces": np.sqrt(total(spaced) / words),
    }


def _is_stop_or_comma(codes: Indices) -> Mask:
    return (codes == ord(".")) | (codes == ord(","))
