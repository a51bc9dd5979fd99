"""Text in which errors cannot be found gets one mark that says so, lest it seem free of them."""

from collections.abc import Collection, Sequence

from lsa_core.proofreading.correction import Correction, Kind
from lsa_core.proofreading.tokens import Token
from lsa_core.text.frequency import zipf
from lsa_core.text.language import LANGUAGES

# The lists hold common misspellings too, so even a very weak speller is well above this.
LISTED_SHARE = 0.6
# Below this share, the words in capitals may be headings, abbreviations or emphasis.
CAPITALS_SHARE = 0.8
# Fewer words may be a list of terms or of abbreviations.
FEWEST_WORDS = 12


def is_foreign(words: Collection[str], language: str) -> bool:
    """Whether these words, as the list would have them, are of another language or of none."""
    return sum(zipf(word, language) > 0 for word in words) < LISTED_SHARE * len(words)


def as_foreign(words: Sequence[Token], language: str) -> list[Correction]:
    message = f"Much of this text is not {LANGUAGES[language]}, so it could not be checked."
    return _on_the_first(words, Kind.SPELLING, message)


def in_capitals(words: Sequence[Token]) -> list[Correction]:
    """There every word looks like a name or an abbreviation, and those are left alone."""
    if sum(word.text.isupper() for word in words) <= CAPITALS_SHARE * len(words):
        return []
    message = "This text is in capitals, which hides its errors. Write it in small letters."
    return _on_the_first(words, Kind.CAPITALS, message)


def _on_the_first(words: Sequence[Token], kind: Kind, message: str) -> list[Correction]:
    # A mark on one word would go if that word were in the prompt, or were dismissed.
    if len(words) < FEWEST_WORDS:
        return []
    return [Correction(words[0].start, words[1].end, kind, message)]
