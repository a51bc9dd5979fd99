"""A suspect as a correction: the stretch of the text to mark, and what to put in its place."""

import re
from typing import NamedTuple

from lsa_core.proofreading import edits
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.reasons import reason
from lsa_core.proofreading.suspects import Fix, Suspect
from lsa_core.proofreading.tokens import Token
from lsa_core.screening.boilerplate import ERASED

# A fix is suggested when it is at least this likely, given that something is wrong.
SURE_FIX = 0.6
# Others are offered after it when they are at least this likely.
OTHER_FIX = 0.1

_VOWEL_SOUND = re.compile(
    r"8|1[18]$|hour|honest|hono[ur]|heir|(?!eu|one\b|once|u[bfklrst][aeiou]|uni(?![dmn]))[aeiou]"
)


class Change(NamedTuple):
    start: int
    end: int
    # None if there is no telling what should stand there.
    new: str | None


def correction(text: str, suspect: Suspect) -> Correction:
    start, end, _ = _change(text, suspect, suspect.best)
    shares = suspect.shares
    is_likely = suspect.share_of_edit >= SURE_FIX / 2 or suspect.fix_reads_clearly_better
    # A link or a note's mark was erased there, and a suggestion would take its place too.
    is_safe = ERASED not in text[start:end]
    is_sure = shares[0] >= SURE_FIX and is_likely and is_safe
    offered = [fix for fix, share in zip(suspect.fixes, shares, strict=True) if share >= OTHER_FIX]
    changes = [_change(text, suspect, fix) for fix in offered if is_sure]
    suggestions = [new for *span, new in changes if span == [start, end] and new is not None]
    return Correction(start, end, *reason(suspect), tuple(dict.fromkeys(suggestions)))


def indefinite_article(before: str) -> str:
    """The one that goes before this word, by its first sound."""
    return "an" if _VOWEL_SOUND.match(before.lower()) else "a"


def capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


def in_case_of(written: str, word: str) -> str:
    if written.isupper() and len(written) > 1:
        return word.upper()
    return capitalised(word) if written[0].isupper() or word.split("'")[0] == "i" else word


def _change(text: str, suspect: Suspect, fix: Fix) -> Change:
    token = suspect.token
    if suspect.inserts:
        return _inserted(text, suspect, fix.word)
    if fix.word:
        return _replaced(text, suspect, fix.word)
    if fix.edit == edits.DELETE:
        return _deleted(text, suspect)
    written, after = _written(text, token), _after(suspect)
    if fix.edit == edits.JOIN:
        return Change(token.start, after.end, written + _written(text, after))
    if fix.edit == edits.SWAP:
        following = _written(text, after)
        swapped = f"{following} {written}" if suspect.at else _opening(following, written, suspect)
        return Change(token.start, after.end, swapped)
    recased = {edits.CAPITAL: capitalised(written), edits.SMALL_LETTER: written.lower()}
    return Change(token.start, token.end, recased.get(fix.edit))


def _inserted(text: str, suspect: Suspect, word: str) -> Change:
    """The word or sign goes before the suspect."""
    token, before = suspect.token, _before(suspect)
    written, previous = _written(text, token), _written(text, before)
    if word == ",":
        return Change(before.start, before.end, f"{previous},")
    if word == ".":
        return Change(before.start, token.end, f"{previous}. {capitalised(written)}")
    if word == "-":
        return Change(before.start, token.end, f"{previous}-{written}")
    word = indefinite_article(token.text) if word in ("a", "an") else word
    new = f"{word} {written}" if suspect.at else _opening(word, written, suspect)
    return Change(token.start, token.end, new)


def _replaced(text: str, suspect: Suspect, word: str) -> Change:
    token, after = suspect.token, _after(suspect)
    if word == ".":
        opening = "" if after is token else f" {capitalised(_written(text, after))}"
        return Change(token.start, after.end, f".{opening}")
    word = indefinite_article(after.text) if word in ("a", "an") else word
    written = _written(text, token)
    if word == written.lower():
        return Change(token.start, token.end, None)
    # The capital of "I" is its own, and does not pass to "me".
    is_own_capital = written == "I" and suspect.at > 0
    return Change(token.start, token.end, word if is_own_capital else in_case_of(written, word))


def _deleted(text: str, suspect: Suspect) -> Change:
    """One space goes with the word, and the sentence must still open with a capital."""
    token, before, after = suspect.token, _before(suspect), _after(suspect)
    if not suspect.at:
        can_open = after is not token and after.text[0].isalnum()
        opening = capitalised(_written(text, after)) if can_open else None
        return Change(token.start, after.end, opening)
    if after is not token and after.spaced:
        return Change(token.start, token.end if token.text == "," else after.start, "")
    would_join_words = after is not token and after.text[0].isalnum()
    return Change(before.end, token.end, " " if would_join_words else "")


def _opening(word: str, old_first: str, suspect: Suspect) -> str:
    """The start of a sentence, once a word is put before the suspect that opened it."""
    is_common = old_first.istitle() and old_first != "I" and not suspect.looks_like_a_name
    return f"{capitalised(word)} {old_first.lower() if is_common else old_first}"


def _written(text: str, token: Token) -> str:
    """With the writer's own apostrophes, which the token's text lacks."""
    return text[token.start : token.end]


def _before(suspect: Suspect) -> Token:
    """At the start of a sentence, the suspect itself."""
    return suspect.sentence[max(suspect.at - 1, 0)]


def _after(suspect: Suspect) -> Token:
    """At the end of a sentence, the suspect itself."""
    return suspect.sentence[min(suspect.at + 1, len(suspect.sentence) - 1)]
