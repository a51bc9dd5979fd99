"""Stretches of an answer that only list the key's terms. No feature may see them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from lsa_core.features.answer_key import AnswerKey
from lsa_core.key_points.locating import in_sentences
from lsa_core.key_points.statements import Statement, statement
from lsa_core.key_points.term_lists import is_a_list
from lsa_core.screening.flags import Reason, flag
from lsa_core.screening.screened import Screened
from lsa_core.text.length import WORD
from lsa_core.text.sentences import Span

# A hasty note such as "Active transport uses energy" is all terms, and still says something.
_FEWEST_WORDS_WITHOUT_MARKS = 6
# Inside a sentence that says other things too, it takes so many terms in a row.
_FEWEST_IN_A_RUN = 8
_JOINING = re.compile(r"\b(?:and|or)\b", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"[,;/|•·、，；.。\n]\s*(?=\S)")


def lists_in(text: str, key: AnswerKey) -> list[Span]:
    found = []
    for start, end in _units(text, key.language):
        said = statement(text[start:end], key.language)
        if (keys := sum(stem in key.terms for stem in said.stems)) < 2:
            continue
        if _lists_the_key(text[start:end], key):
            found.append((start, end))
        elif keys >= _FEWEST_IN_A_RUN:
            runs = _runs_of_terms(text, (start, end), key)
            found += [(a, b) for a, b in runs if _lists_the_key(text[a:b], key)]
    return found


def without(text: str, lists: list[Span]) -> str:
    """The rest of the text keeps its offsets."""
    for start, end in lists:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def flagged(screened: Screened, lists: list[Span]) -> Screened:
    """`screened` is of the text without its lists."""
    if not lists:
        return screened
    marks = [flag(Reason.KEY_TERMS, *span) for span in lists]
    flags = [
        flag(Reason.LITTLE_COUNTS, holds=True) if each.reason == Reason.BLANK else each
        for each in screened.flags
    ]
    ordered = sorted([*flags, *marks], key=lambda each: -1 if each.start is None else each.start)
    return replace(screened, flags=tuple(ordered))


def _units(text: str, language: str) -> Iterator[Span]:
    """Its sentences, but those of a word or two are taken together, as the items of a list."""
    answer = in_sentences(text, language)
    pairs = zip(answer.spans, answer.sentences, strict=True)
    for are_items, run in groupby(pairs, key=lambda pair: len(pair[1].words) <= 2):
        spans = [span for span, _ in run]
        yield from [(spans[0][0], spans[-1][1])] if are_items else spans


def _runs_of_terms(text: str, span: Span, key: AnswerKey) -> Iterator[Span]:
    words = [word for word in WORD.finditer(text, *span) if not _JOINING.fullmatch(word[0])]
    for are_terms, run in groupby(words, lambda word: _is_term(word[0], key)):
        if are_terms and len(terms := list(run)) >= _FEWEST_IN_A_RUN:
            yield terms[0].start(), terms[-1].end()


def _is_term(word: str, key: AnswerKey) -> bool:
    return any(stem in key.terms for stem in statement(word, key.language).stems)


def _lists_the_key(text: str, key: AnswerKey) -> bool:
    items = _JOINING.sub(",", text) if len(_JOINING.findall(text)) > 2 else text
    said = statement(re.sub(r"(?<=\w)\s*\n", ", ", items), key.language)
    if len(said.words) < _FEWEST_WORDS_WITHOUT_MARKS and len(_BETWEEN_ITEMS.findall(items)) < 2:
        return False
    related = [each for each in key.statements if _share_terms(said, each)]
    if not related or len(said.terms_beyond(*related)) > len(said.terms) / 2:
        return False
    return is_a_list(said, related, statement(key.prompt, key.language))


def _share_terms(one: Statement, other: Statement) -> bool:
    return any(one.has(term) for term in other.terms)
