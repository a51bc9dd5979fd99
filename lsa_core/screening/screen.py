"""Decide which text of an essay counts, and whether a person should look at it."""

from collections.abc import Hashable, Mapping, Sequence, Sized
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from lsa_core.arrays import Indices, Mask
from lsa_core.model_file import flatten, restore, stored
from lsa_core.screening import overlap
from lsa_core.screening.copy_index import CopyIndex, entries, sizes_of
from lsa_core.screening.flags import Reason
from lsa_core.screening.holds import SUSPECT_SHARE
from lsa_core.screening.screened import Argument, Body, Screened
from lsa_core.screening.suspect_text import REASONS, SuspectText
from lsa_core.screening.vocabulary import WordStatistics
from lsa_core.text.cleaning import clean
from lsa_core.text.hashing import Hashes, distinct, find, seen_before
from lsa_core.text.word_stream import WordStream, blocks
from lsa_core.threads import on_two_cores

Authors = Sequence[Hashable | None] | None
Texts = Sequence[str | Argument]
Text = TypeVar("Text", bound=Sized)

# A word's mark is 0 if it counts, and otherwise its reason's place here, from 1.
_CERTAIN = (Reason.REPEATED, Reason.FROM_PROMPT, Reason.FROM_SOURCE, Reason.QUOTATION)
_MARKS = (*_CERTAIN, *REASONS, Reason.UNSURE)
_REPEATED, _UNSURE = 1, len(_MARKS)
# More text than this teaches nothing new about a class's words and their order.
_MOST_CHARACTERS = 5_000_000
_NOBODY = 0
# In words. A phrase of the answer key that is so long is what a right answer should say.
_KEY_WORDS = 4


@dataclass(frozen=True)
class Screen:
    """What one assignment's essays look like. It learns nothing from grades, and keeps no text."""

    word_limit: int = stored("word_limit")
    prompt: Hashes = stored("prompt")
    sources: Hashes = stored("sources")
    suspect_text: SuspectText = stored("doubts")
    graded: CopyIndex = stored("graded")
    authors: Hashes = stored("authors")
    key: Hashes = stored("key", missing=np.zeros(0, np.uint64))

    @classmethod
    def fit(
        cls,
        essays: Texts,
        *,
        prompt: str = "",
        domain_texts: Sequence[str] = (),
        ungraded: Texts = (),
        authors: Authors = None,
        language: str = "en",
        word_limit: int | None = None,
        key: Sequence[str] = (),
    ) -> Self:
        """`key` has the wordings of an answer key, which anyone may use as their own."""
        bodies = [Argument.of(text).cleaned for text in essays]
        others = [Argument.of(text).cleaned for text in sample_of(ungraded)]
        given = [prompt, *domain_texts]
        worded = [clean(wording) for wording in key]
        readings = [*(clean(part) for part in sample_of(overlap.parts(given))), *worded]
        return cls(
            word_limit=word_limit or 0,
            prompt=overlap.source_phrases([prompt]),
            sources=overlap.source_phrases(domain_texts),
            suspect_text=SuspectText.fit(sample_of(bodies), others, readings, language),
            graded=CopyIndex.of_texts(bodies, [*given, *key]),
            authors=author_hashes(authors, len(bodies)),
            key=distinct(WordStream(worded).phrases(_KEY_WORDS)[0]) if key else np.zeros(0, "u8"),
        )

    def check(
        self, texts: Texts, authors: Authors = None, *, graded: bool = False
    ) -> list[Screened]:
        """Screen each text. `graded` skips the search for copies of graded essays."""
        writers = None if graded else author_hashes(authors, len(texts))
        bodies = [Body(text, self.word_limit) for text in texts]

        def check_block(block: slice) -> list[Screened]:
            return self._check(bodies[block], None if writers is None else writers[block])

        return list(chain.from_iterable(on_two_cores(check_block, blocks(texts))))

    def copy_groups(self) -> Indices:
        """A label for each graded essay, which its near copies share."""
        return self.graded.groups()

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return flatten(self, "screen")

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return restore(cls, arrays, "screen")

    def _check(self, bodies: Sequence[Body], writers: Hashes | None) -> list[Screened]:
        texts = [body.cleaned for body in bodies]
        stream = WordStream(texts)
        usage = self.suspect_text.read(stream)
        marks = self._marks(usage, texts)
        for first, after in zip(*stream.runs(marks), strict=True):
            bodies[stream.text[first]].mark(
                int(stream.starts[first]),
                int(stream.ends[after - 1]),
                _MARKS[marks[first] - 1],
                suspect=marks[first] > len(_CERTAIN),
            )
        reasons = self.suspect_text.holds.reasons(
            usage,
            texts,
            repeated=marks == _REPEATED,
            suspect=marks > len(_CERTAIN),
            dropped=(marks > 0) & (marks != _UNSURE),
        )
        if writers is not None:
            for text in self._copies(stream, writers):
                reasons[text].append(Reason.NEAR_COPY)
        return list(map(Body.screened, bodies, reasons))

    def _marks(self, usage: WordStatistics, texts: Sequence[str]) -> Indices:
        stream = usage.stream
        from_prompt, from_source = overlap.copied(stream, self.prompt, self.sources)
        from_key, first_from_key = self._from_the_key(stream)
        # Copying out the question earns nothing, even where the key repeats it.
        reused = overlap.repeated(stream) & ~first_from_key, from_prompt, from_source & ~from_key
        certain = np.stack([overlap.whole_sentences(stream, marked) for marked in reused])
        suspect, clear = self.suspect_text.suspect(usage, np.logical_or.reduce(certain))
        suspect &= ~overlap.whole_sentences(stream, from_key)
        # A quoted poem is unlike the class's writing, but that is no reason to hold the essay.
        quoted = suspect.any(axis=0) & overlap.set_off_quotations(stream, texts)
        found = np.vstack([certain, quoted, suspect])
        marks = np.zeros(len(stream), np.int8)
        for row in np.flatnonzero(found.any(axis=1))[::-1]:
            marks[found[row]] = row + 1
        # An essay that goes to a person anyway keeps the benefit of the doubt in its score.
        suspected = marks > len(_CERTAIN)
        unsure = (stream.share_by_text(suspected) >= SUSPECT_SHARE) & ~clear
        marks[suspected & unsure[stream.text]] = _UNSURE
        return marks

    def _from_the_key(self, stream: WordStream) -> tuple[Mask, Mask]:
        """The words of the key's phrases, and of those where an essay first uses each."""
        if not len(self.key):
            return np.zeros(len(stream), bool), np.zeros(len(stream), bool)
        hashes, firsts, afters = stream.phrases(_KEY_WORDS)
        used = find(self.key, hashes) >= 0
        new = used & ~seen_before(stream.within_text(hashes, firsts))
        return stream.covered(firsts[used], afters[used]), stream.covered(firsts[new], afters[new])

    def _copies(self, stream: WordStream, writers: Hashes) -> set[int]:
        phrases = entries(stream)
        new, old, _ = self.graded.matches(phrases, sizes_of(phrases, len(writers)))
        own = (writers[new] == self.authors[old]) & (writers[new] != _NOBODY)
        return set(new[~own].tolist())


def sample_of(texts: Sequence[Text]) -> Sequence[Text]:
    """Evenly spaced texts, up to a bounded size in all."""
    return texts[:: 1 + sum(map(len, texts)) // _MOST_CHARACTERS]


def author_hashes(authors: Authors, count: int) -> Hashes:
    """Authors as numbers, so that a model file names nobody."""
    if authors is None:
        return np.full(count, _NOBODY, np.uint64)
    names = ("" if author is None else str(author) for author in authors)
    digests = (blake2b(name.encode(), digest_size=8).digest() if name else b"" for name in names)
    return np.array([int.from_bytes(digest) for digest in digests], np.uint64)
