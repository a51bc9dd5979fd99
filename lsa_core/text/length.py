"""The word count that people see, and that word limits go by."""

import regex

from lsa_core.text.word_rule import CHINESE_AND_JAPANESE, LETTER_OR_DIGIT, SOUTHEAST_ASIAN

# A Chinese or Japanese character is a word, as in word processors, and so are five characters of
# Thai. Any other word runs from a letter or digit to the next space or dash. An en dash
# between digits is a range, and part of its word.
# A page repeats the count with `text.match(new RegExp(WORD_PATTERN, "gu"))`.
WORD_PATTERN = (
    rf"[{CHINESE_AND_JAPANESE}]|[{SOUTHEAST_ASIAN}]{{1,5}}"
    rf"|[{LETTER_OR_DIGIT}](?:[^\t-\r\p{{Z}}{CHINESE_AND_JAPANESE}{SOUTHEAST_ASIAN}–—―-]"
    r"|-(?!-)|(?<=[0-9])–(?=[0-9]))*"
)
WORD = regex.compile(WORD_PATTERN)

_SPACES = b" \t\n\v\f\r"
_SHAPES = bytes(ord(" " if byte in _SPACES else "x") for byte in range(256))
_MARKS = bytes(byte for byte in range(128) if byte not in _SPACES and not chr(byte).isalnum())


def count_words(text: str) -> int:
    """The number of matches of WORD_PATTERN."""
    if not text.isascii():
        for mark in "‘’“”…":
            text = text.replace(mark, "'")
        text = text.replace("—", " ")
    if text.isascii():
        # The same count, thirty times as fast.
        return (b" " + text.replace("--", " ").encode().translate(_SHAPES, _MARKS)).count(b" x")
    return len(WORD.findall(text))
