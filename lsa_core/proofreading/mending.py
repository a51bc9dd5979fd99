"""A suspect as a correction: the stretch of the text to mark, and what to put in its place."""

import re

from lsa_core.proofreading import edits
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.reasons import reason
from lsa_core.proofreading.suspects import Fix, Suspect

# A fix is suggested when it is at least this likely, given that something is wrong.
SURE_FIX = 0.6
# Others are offered after it when they are at least this likely.
OTHER_FIX = 0.1

_VOWEL_SOUND = re.compile(
    r"hour|honest|hono[ur]|heir|(?!eu|one\b|once|u[bfklrst][aeiou]|uni(?![dmn]))[aeiou]"
)


def correction(text: str, suspect: Suspect) -> Correction:
    start, end, _ = _mended(text, suspect, suspect.best)
    shares = suspect.shares
    is_likely = suspect.share_of_edit >= SURE_FIX / 2 or suspect.fix_reads_clearly_better
    is_sure = shares[0] >= SURE_FIX and is_likely
    offered = [fix for fix, share in zip(suspect.fixes, shares, strict=True) if share >= OTHER_FIX]
    mended = [_mended(text, suspect, fix) for fix in offered if is_sure]
    suggestions = [new for *span, new in mended if span == [start, end] and new is not None]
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


def _mended(text: str, suspect: Suspect, fix: Fix) -> tuple[int, int, str | None]:
    sentence, at, token = suspect.sentence, suspect.at, suspect.token
    written = text[token.start : token.end]
    before, after = sentence[max(at - 1, 0)], sentence[min(at + 1, len(sentence) - 1)]
    previous, following = text[before.start : before.end], text[after.start : after.end]
    word = fix.word
    if word in ("a", "an"):
        word = indefinite_article(token.text if suspect.inserts else after.text)
    if suspect.inserts:
        if word == ",":
            return before.start, before.end, f"{previous},"
        if word in (".", "-"):
            rest = f" {capitalised(written)}" if word == "." else written
            return before.start, token.end, f"{previous}{word}{rest}"
        is_common = written.istitle() and written != "I" and not suspect.is_name
        opening = f"{capitalised(word)} {written.lower() if is_common else written}"
        return token.start, token.end, f"{word} {written}" if at else opening
    if word == ".":
        return token.start, after.end, f". {capitalised(following)}" if after is not token else "."
    if word:
        return (
            token.start,
            token.end,
            None if word == written.lower() else in_case_of(written, word),
        )
    if fix.edit == edits.DELETE and not at:
        return token.start, after.end, capitalised(following)
    if fix.edit == edits.DELETE:
        return (
            (before.end, token.end, "")
            if not after.spaced or after is token
            else (token.start, token.end if written == "," else after.start, "")
        )
    return {
        edits.CAPITAL: (token.start, token.end, capitalised(written)),
        edits.SMALL_LETTER: (token.start, token.end, written.lower()),
        edits.JOIN: (token.start, after.end, written + following),
        edits.SWAP: (
            token.start,
            after.end,
            f"{in_case_of(written, following)} {written if at else written.lower()}",
        ),
    }.get(fix.edit, (token.start, token.end, None))
