"""Telling a list of a point's terms from a statement of the point."""

import re

from lsa_core.key_points import english
from lsa_core.key_points.statements import Statement, statement

# Prose has about two linking words in five, and hasty notes one in five.
FEWEST_LINKING_SHARE = 0.1
# No honest sentence of this many words has no linking word at all.
LONG_RUN_WORDS = 8
# Of its words, a list has at least this share in items of one or two terms.
ITEMS_SHARE = 0.75

_ITEM_END = re.compile(r"[,;:/|•·、，；。]|\.(?!\d)|\s[-–—]\s")
_CHOICE_END = re.compile(rf"{_ITEM_END.pattern}|\b(?:and|or)\b")


def is_a_list(passage: Statement, wordings: list[Statement], prompt: Statement) -> bool:
    """Whether it only names terms, where the point says something about them."""
    # That one wording is a list does not excuse pasting the terms of another.
    used = [wording.share_of(passage.terms) for wording in wordings]
    nearest = (wording for wording, share in zip(wordings, used, strict=True) if share == max(used))
    if any(_asks_for_names(wording, passage, prompt) for wording in nearest):
        return False
    items = _parts(_ITEM_END, passage)
    bare = [item for item in items if len(item.words) == 1 or _is_two_terms(item)]
    if sum(len(item.words) for item in bare) >= ITEMS_SHARE * len(passage.words):
        both_the_keys = len(passage.words) == 2 and not passage.terms_beyond(*wordings)
        if len(bare) > 2 or (len(bare) == 2 and both_the_keys):
            return not any(passage.text.rstrip(".") == w.text.rstrip(".") for w in wordings)
    # Some languages have few linking words, or no word list that says which they are.
    if passage.language != "en" and not any(any(wording.linking) for wording in wordings):
        return False
    return _is_a_run_of_terms(passage, wordings)


def _is_a_run_of_terms(passage: Statement, wordings: list[Statement]) -> bool:
    if any(_bare(passage) in _bare(wording) for wording in wordings):
        return False
    # A list that is made by striking out small words tends to keep "does".
    kept = sum(word in ("do", "does", "did") for word in passage.words if passage.language == "en")
    linking = (sum(passage.linking) - kept) / len(passage.words)
    if len(passage.words) >= LONG_RUN_WORDS and not linking:
        return True
    only_the_keys = not passage.terms_beyond(*wordings)
    return len(passage.terms) > 2 and only_the_keys and linking < FEWEST_LINKING_SHARE


def _asks_for_names(wording: Statement, passage: Statement, prompt: Statement) -> bool:
    """A point may itself be a name or a list, as in "The gases are nitrogen and oxygen"."""
    if len(wording.words) < 3:
        return passage.share_of(wording.terms) == 1
    first, *rest = _parts(_CHOICE_END, wording) or [wording]
    if not rest or not all(map(_is_a_name, rest)):
        return False
    if _is_a_name(first):
        return True
    names = {term for choice in rest for term in choice.terms} | {list(first.terms)[-1]}
    return names.issuperset(passage.terms) or names.issuperset(wording.terms_beyond(prompt))


def _parts(ends: re.Pattern[str], whole: Statement) -> list[Statement]:
    parts = (statement(text, whole.language) for text in ends.split(whole.text))
    return [part for part in parts if part.words]


def _is_a_name(item: Statement) -> bool:
    linking = {word for word, links in zip(item.words, item.linking, strict=True) if links}
    # An article after another word, as in "leaving the salt", shows that word to be a verb.
    has_an_object = not english.ARTICLES.isdisjoint(item.words[1:])
    return len(item.terms) <= 2 and linking <= english.ARTICLES and not has_an_object


def _is_two_terms(item: Statement) -> bool:
    return len(item.words) == 2 and not any(item.linking)


def _bare(each: Statement) -> str:
    """Hasty notes leave out articles."""
    return f" {' '.join(stem for stem in each.stems if stem not in english.ARTICLES)} "
