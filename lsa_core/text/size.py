"""The limits on one text, which keep the work on it within a gigabyte and a few seconds."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import regex

from lsa_core import limits
from lsa_core.errors import InputError
from lsa_core.text.length import count_words

# Unicode normalisation sorts a run of accents in quadratic time. The five characters named become
# accents when they are normalised, and cleaning removes the invisible ones between them.
_ACCENT = r"[\P{ccc=0}\u0f73\u0f75\u0f81\uff9e\uff9f]"
_ACCENTS = regex.compile(rf"{_ACCENT}(?:[\p{{DI}}\p{{Cf}}\p{{Cc}}]*+{_ACCENT})++")
# Counting a long text whole would itself take too much memory.
_SLICE = 1_000_000


def check_essay_length(text: str, name: str = "The essay") -> None:
    """A prompt has the same limits."""
    check_characters(text, name)
    # No word is shorter than one character, which spares nearly every essay the count.
    if len(text) > limits.ESSAY_WORDS and (words := count_words(text)) > limits.ESSAY_WORDS:
        raise _past(name, words, "words", limits.ESSAY_WORDS)


def check_characters(text: str, name: str = "The essay") -> None:
    _check([text], name, limits.ESSAY_CHARACTERS)


def check_readings(texts: Sequence[str], name: str = "The reading") -> None:
    """One domain text, or all of those that one model reads."""
    _check(texts, name, limits.DOMAIN_TEXT_CHARACTERS)
    words, different = 0, set[str]()
    for text in texts:
        for piece in _slices(text):
            words += count_words(piece)
            different.update(re.findall(r"\w+", piece.lower()))
            for found, what, most in (
                (words, "words", limits.DOMAIN_TEXT_WORDS),
                (len(different), "different words", limits.DOMAIN_TEXT_VOCABULARY),
            ):
                if found > most:
                    raise InputError(f"{name} is past the limit of {most:,} {what}. Shorten it.")


def _check(texts: Sequence[str], name: str, most: int) -> None:
    if (characters := sum(map(len, texts))) > most:
        raise _past(name, characters, "characters", most)
    for text in texts:
        if text.isascii():
            continue
        pile = max((len(run[0]) for run in _ACCENTS.finditer(text)), default=0)
        if pile > limits.ACCENTS_ON_A_LETTER:
            raise _past(name, pile, "accents on one letter", limits.ACCENTS_ON_A_LETTER)
        # Words are read in this form, in which one ligature may be eighteen characters.
        characters += sum(len(unicodedata.normalize("NFKC", part)) for part in _slices(text))
        characters -= len(text)
    if characters > most:
        raise _past(name, characters, "characters once its ligatures are spelled out", most)


def _slices(text: str) -> Iterator[str]:
    return (text[start : start + _SLICE] for start in range(0, len(text), _SLICE))


def _past(name: str, found: int, what: str, most: int) -> InputError:
    return InputError(f"{name} has {found:,} {what}, past the limit of {most:,}. Shorten it.")
