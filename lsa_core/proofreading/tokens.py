"""A text as the sentences of words and signs that are proofread."""

from math import ceil
from typing import NamedTuple

import regex

from lsa_core.neural.encoder import MOST_WORDS
from lsa_core.text.sentences import sentence_spans
from lsa_core.text.word_rule import APOSTROPHES, LETTERS

_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\0]+")
_ADDRESS = r"(?:https?://|www\.|(?<![\w.+-])[\w.+-]*[@#]\w)(?:\S*[\w/])?"
_NUMBER = r"\d+(?:[.,:]\d+)+"
_WORD = rf"{LETTERS}(?:(?:[{APOSTROPHES}']|{_UNSEEN.pattern}){LETTERS})*"
_TOKEN = regex.compile(rf"{_ADDRESS}|{_NUMBER}|{_WORD}|{_UNSEEN.pattern}|\S")
_PLAIN_SIGNS = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys("“”„", '"'))


class Token(NamedTuple):
    # With plain quotation marks, and no invisible characters.
    text: str
    start: int
    end: int
    # Whether a space parts it from the token before it in its sentence.
    spaced: bool

    @property
    def is_word(self) -> bool:
        """In any script. A number, a sign or an address is not one."""
        return self.text.replace("'", "").isalpha()

    @property
    def for_encoder(self) -> str:
        return f" {self.text}" if self.spaced else self.text


def tokens_within(text: str, start: int, end: int) -> list[Token]:
    found: list[Token] = []
    for match in _TOKEN.finditer(text, start, end):
        word = match[0] if match[0].isascii() else _UNSEEN.sub("", match[0])
        if word:
            spaced = bool(found) and match.start() > found[-1].end
            found.append(Token(word.translate(_PLAIN_SIGNS), match.start(), match.end(), spaced))
    return found


def sentences_of(text: str, language: str = "en") -> list[list[Token]]:
    """A sentence that is too long for the encoder comes in equal parts."""
    sentences = []
    for span in sentence_spans(text, language):
        if tokens := tokens_within(text, *span):
            parts = ceil(len(tokens) / MOST_WORDS)
            size = ceil(len(tokens) / parts)
            sentences += [tokens[start : start + size] for start in range(0, len(tokens), size)]
    return sentences
