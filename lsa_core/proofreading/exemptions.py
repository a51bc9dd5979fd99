"""What is never marked, since it is not the writer's to change: names and quotations."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, pairwise

from lsa_core.proofreading.tokens import Token

# A quotation mark that is never closed must not exempt the rest of the essay.
_QUOTATION = re.compile(
    r"(?<!\w)(?:\"[^\s\"](?:[^\"]{0,800}?[^\s\"])?\"|“[^“”]{1,800}”|„[^„“”]{1,800}[“”]|«[^«»]{1,800}»"
    r"|‘\w(?:[^‘’]|’\w){0,800}?’|'\w(?:[^']|'\w){0,300}?(?<=\S)')(?!\w)"
)
_SENTENCE_OPENERS = ".?!:\"'(-–—•*"


def quoted(text: str, sentences: Sequence[Sequence[Token]]) -> set[Token]:
    edges = [edge for found in _QUOTATION.finditer(text) for edge in found.span()]
    return {token for token in chain(*sentences) if bisect_right(edges, token.start) % 2}


def names(sentences: Sequence[Sequence[Token]]) -> set[Token]:
    """Words with a capital that the language does not ask for, wherever else they stand too."""
    inside = {
        token.text
        for sentence in sentences
        for before, token in pairwise(sentence)
        if token.text[0].isupper() and before.text not in _SENTENCE_OPENERS
    }
    # The first half of a name that opens a sentence.
    inside |= {
        first.text
        for first, *rest in sentences
        if rest and rest[0].text in inside and rest[0].text != "I" and first.text[0].isupper()
    }
    return {
        token
        for token in chain(*sentences)
        if token.text in inside or _has_inner_capital(token.text)
    }


def _has_inner_capital(word: str) -> bool:
    return word[1:] != word[1:].lower()
