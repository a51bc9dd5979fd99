"""Words that are not new: repeats of the essay itself, and copies of the prompt or a reading."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from lsa_core.arrays import Indices, Mask
from lsa_core.text.cleaning import clean
from lsa_core.text.hashing import Hashes, distinct, find, seen_before
from lsa_core.text.word_stream import WordStream, blocks

# Writers reuse three words of their own, and five of a source's, without copying anything.
REPEAT_WORDS = 4
COPY_WORDS = 6
# A sentence is a copy even if a few words, such as "It says", lead into it.
_SHARE_OF_SENTENCE = 0.85
# In words. A shorter sentence, or end of one, may match by chance.
_SHORTEST_RUN, _SHORTEST_PART = 6, 8
# Longer than a quotation woven into a sentence, and about the length of a whole one.
_RUN_THAT_NEEDS_NO_SENTENCE = 25
# In characters. These two only bound the memory that a long book takes.
_PAGE = 100_000
_CHARACTERS_KEPT_WHOLE = 6_000_000
# Introduced by a colon, as a story's dialogue is not, and no longer than a stanza or two.
_SET_OFF_QUOTATION = re.compile(r':\s+"[^"]{1,400}"')


def repeated(stream: WordStream, words: int = REPEAT_WORDS) -> Mask:
    """The words of phrases that have already occurred in the same essay."""
    hashes, firsts, afters = stream.phrases(words)
    again = seen_before(stream.within_text(hashes, firsts))
    return stream.covered(firsts[again], afters[again])


def copied(stream: WordStream, *sources: Hashes) -> Iterator[Mask]:
    """For each source in turn, the words of phrases that it holds."""
    hashes, firsts, afters = stream.phrases(COPY_WORDS)
    for source in sources:
        found = find(source, hashes) >= 0
        yield stream.covered(firsts[found], afters[found])


def set_off_quotations(stream: WordStream, texts: Sequence[str]) -> Mask:
    """The words of quotations that stand apart from the writer's sentences, such as a poem."""
    quoted = np.zeros(len(stream), bool)
    for number, text in enumerate(texts):
        for quotation in _SET_OFF_QUOTATION.finditer(text):
            words = slice(*stream.bounds[number : number + 2])
            quoted[words][slice(*stream.starts[words].searchsorted(quotation.span()))] = True
    return quoted


def whole_sentences(stream: WordStream, marked: Mask) -> Mask:
    """Keep marks that fill a sentence or run on, since a reused phrase is ordinary writing."""
    if not marked.any():
        return marked
    full = np.add.reduceat(marked, stream.pieces) >= _SHARE_OF_SENTENCE * stream.piece_sizes
    running = _long_runs(stream, marked, _RUN_THAT_NEEDS_NO_SENTENCE)
    # By chance a run may take in the last few words of the sentence before it.
    running = _long_runs(stream, running * np.cumsum(stream.opens_sentence), _SHORTEST_PART)
    kept = stream.by_word(full) | running
    return _long_runs(stream, kept, _SHORTEST_RUN)


def source_phrases(documents: Sequence[str]) -> Hashes:
    """The phrases by which a copy of these documents is known."""
    # Of a long book every few phrases will do, as those that are kept still overlap.
    stride = min(1 + sum(map(len, documents)) // _CHARACTERS_KEPT_WHOLE, COPY_WORDS)
    phrases = [page.phrases(COPY_WORDS)[0][::stride].copy() for page in pages(documents)]
    return distinct(np.concatenate([np.empty(0, np.uint64), *phrases]))


def pages(documents: Sequence[str]) -> Iterator[WordStream]:
    """Documents of any length, a bounded part at a time."""
    texts = parts(documents)
    for block in blocks(texts):
        yield WordStream([clean(text) for text in texts[block]])


def parts(documents: Sequence[str]) -> list[str]:
    return [text[at : at + _PAGE] for text in documents for at in range(0, len(text), _PAGE)]


def _long_runs(stream: WordStream, marked: Indices | Mask, words: int) -> Mask:
    if not marked.any():
        return np.zeros(len(marked), bool)
    firsts, afters = stream.runs(marked)
    long = afters - firsts >= words * (1 + stream.is_character[firsts])
    return stream.covered(firsts[long], afters[long])
