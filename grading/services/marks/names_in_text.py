"""Finding people's names where they are written in an essay."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, permutations

from lsa_core.files.names import plain_words
from lsa_core.text.sentence_ends import sentence_ends
from lsa_core.text.sentences import Span

# With combining accents, and with the apostrophe of O'Brien but not that of Maria's.
_WORD = re.compile(r"(?:[^\W\d_]['’](?=[^\W\d_]{3}))?[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*")
_BETWEEN_PARTS = re.compile(r"[ \u00a0_-]+|, ?|\. ?|['’]| \w\.? ")
_INITIAL = re.compile(r"\b[A-HJ-Z]\. ?\Z")
# In characters: enough for an abbreviation, its stop and some quotation marks.
_LOOK_BEHIND = 20
# Chinese, Japanese and Korean names run into the words around them.
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,}")
_SHORTEST_ID = 4
_MOST_PARTS = 8


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        parts = {name: [_plain(word) for word in _WORD.findall(name)] for name in set(names)}
        self.parts = {part for own in parts.values() for part in own if len(part) > 1}
        self.pairs = {pair for own in parts.values() for pair in permutations(own[:_MOST_PARTS], 2)}
        self.unspaced = {
            joined for name in parts if _UNSPACED.fullmatch(joined := name.replace(" ", ""))
        }

    def has_part(self, word: str) -> bool:
        return any(_plain(each) in self.parts for each in _WORD.findall(word))

    def whole(self, text: str) -> Iterator[Span]:
        """Two parts of one name together, in either order."""
        words = [word for word in _WORD.finditer(text) if _plain(word[0]) in self.parts]
        for first, second in pairwise(words):
            is_name = (_plain(first[0]), _plain(second[0])) in self.pairs
            if is_name and _BETWEEN_PARTS.fullmatch(text, first.end(), second.start()):
                yield first.start(), second.end()
        if _UNSPACED.search(text):
            for name in self.unspaced:
                yield from (found.span() for found in re.finditer(name, text))

    def single(self, text: str, subject_words: Collection[str]) -> Iterator[Span]:
        """One part alone, where it cannot be an ordinary word, as Summer and Will can."""
        for word in _WORD.finditer(text):
            if (plain := _plain(word[0])) not in self.parts:
                continue
            start, end = word.span()
            before, after = text[max(start - 1, 0) : start], text[end : end + 2]
            is_a_line = before in "\n" and after.strip(" ")[:1] in "\r\n"
            opens_sentence = after[:1] == " " and after.islower() and _opens_sentence(text, word)
            if is_a_line or (
                word[0][0].isupper() and not opens_sentence and plain not in subject_words
            ):
                yield start, end


def _opens_sentence(text: str, word: re.Match[str]) -> bool:
    """Not after a title or an initial, as in "Ms. Okafor" and "A. Okafor"."""
    before = text[max(word.start() - _LOOK_BEHIND, 0) : word.start()]
    last_end = max([0, *(end for end in sentence_ends(before + word[0]) if end <= len(before))])
    return not (re.search(r"\w", before[last_end:]) or _INITIAL.search(before))


def identifiers(text: str, known: Iterable[str]) -> Iterator[Span]:
    """Ids and addresses. A short number is more likely to be something else."""
    for each in known:
        if len(each) >= _SHORTEST_ID and not _WORD.fullmatch(each):
            pattern = rf"(?<!\w){re.escape(each)}(?!\w)"
            yield from (found.span() for found in re.finditer(pattern, text, re.IGNORECASE))


@lru_cache(maxsize=8)
def words_of(text: str) -> frozenset[str]:
    return frozenset(map(_plain, _WORD.findall(text)))


@lru_cache(maxsize=50_000)
def _plain(word: str) -> str:
    return "".join(plain_words(word))
