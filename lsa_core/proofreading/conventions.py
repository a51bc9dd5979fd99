"""Errors that a rule finds for certain, with no model."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from lsa_core.proofreading import exemptions, reasons
from lsa_core.proofreading.correction import Correction, Kind
from lsa_core.proofreading.dictionary import is_english
from lsa_core.proofreading.mending import capitalised, in_case_of
from lsa_core.proofreading.tokens import Token
from lsa_core.proofreading.word_forms import tags_of

# "She had had enough" and "I know that that is so" are right.
_MAY_BE_DOUBLED = {"had", "that", "very", "really", "so", "no", "ha", "bye", "many", "long", "far"}
_MAY_BE_DOUBLED |= {"is", "do", "her", "it", "you", "in", "on", "more", "much", "blah"}
# Written as one word so often that the word lists have them.
_TWO_WORDS = {
    words.replace(" ", ""): words
    for words in (
        *("a lot", "a bit", "a little", "as well", "at least", "each other", "even though"),
        *("every time", "high school", "in case", "in fact", "in front", "in order", "in spite"),
        *("no one", "of course", "thank you", "up to"),
    )
}
_BEFORE_A_DESCRIPTION = {
    "is",
    "was",
    "be",
    "am",
    "it's",
    "much",
    "become",
    "becomes",
    "feel",
    "a",
    "the",
    "it",
    "life",
}
TWO_WORDS = Kind.SPELLING, "This is written as two words."
SPACE_BEFORE = Kind.PUNCTUATION, "This sign goes straight after the word, with no space before it."
SPACE_AFTER = Kind.PUNCTUATION, "Leave a space after this sign."


def corrections(text: str, sentences: Sequence[Sequence[Token]]) -> Iterator[Correction]:
    quoted = exemptions.quoted(text, sentences)
    tokens = [token for sentence in sentences for token in sentence]
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token not in quoted and (found := _at(text, before, token, after)):
            yield found
    for earlier, sentence in pairwise([(), *sentences]):
        doubled = list(_doubled(text, [token for token in sentence if token not in quoted]))
        # Several in a sentence are meant, or come from a file that holds its text twice.
        yield from doubled if len(doubled) == 1 else ()
        first = sentence[0]
        follows_a_stop = not earlier or (earlier[-1].text in ".?!" and _ends_on_a_word(earlier))
        is_prose = len(sentence) > 3 and sentence[-1].text in ".?!" and sentence[1].spaced
        if (
            follows_a_stop
            and is_prose
            and first.text.islower()
            and is_english(first.text)
            and first not in quoted
        ):
            fix = capitalised(text[first.start : first.end])
            yield Correction(first.start, first.end, *reasons.SENTENCE_CAPITAL, (fix,))


def _at(text: str, before: Token | None, token: Token, after: Token | None) -> Correction | None:
    written = text[token.start : token.end]
    if token.text.split("'")[0] == "i" and after and after.spaced and after.text.isalpha():
        is_a_symbol = before is not None and before.text in "(=+-/"
        return (
            None
            if is_a_symbol
            else Correction(token.start, token.end, *reasons.CAPITAL_I, (capitalised(written),))
        )
    if parted := _TWO_WORDS.get(token.text.lower()):
        return Correction(token.start, token.end, *TWO_WORDS, (in_case_of(written, parted),))
    if after and _compares_twice(before, token, after):
        reason = Kind.WORD_FORM, f"“{after.text}” already compares, so it needs no “{token.text}”."
        return Correction(token.start, after.end, *reason, (in_case_of(written, after.text),))
    if not (before and before.text.isalpha()):
        return None
    between = text[before.end : token.start]
    if token.text in ",.?!;" and not (after and after.text in ".?!"):
        touches = after is not None and after.start == token.end
        starts_a_word = after is not None and after.text.isalpha() and len(after.text) > 1
        if between and not between.strip(" ") and not (touches and token.text == "."):
            fix = f"{written} " if touches and starts_a_word else written
            return Correction(before.end, token.end, *SPACE_BEFORE, (fix,))
        # "example.com" and "notes.txt" have no capital after the stop.
        parts_words = after and touches and starts_a_word and len(before.text) > 2
        if (
            after
            and parts_words
            and (token.text != "." or (after.text.istitle() and before.text.islower()))
        ):
            return Correction(token.start, token.end, *SPACE_AFTER, (f"{written} ",))
    return None


def _compares_twice(before: Token | None, token: Token, after: Token) -> bool:
    """ "More better" is wrong, but "more older people" may be more people who are older."""
    tag = {"more": "JJR", "most": "JJS"}.get(token.text.lower())
    if tag is None or tag not in tags_of(after.text) or after.text in ("more", "most", "less"):
        return False
    describes = before is not None and before.text.lower() in _BEFORE_A_DESCRIPTION
    return (describes and "JJ" not in tags_of(after.text)) or after.text in (
        "worse",
        "best",
        "worst",
    )


def _doubled(text: str, sentence: Sequence[Token]) -> Iterator[Correction]:
    for before, token in pairwise(sentence):
        is_doubled = token.text == before.text.lower() and text[before.end : token.start] == " "
        if (
            is_doubled
            and token.text not in _MAY_BE_DOUBLED
            and len(token.text) > 1
            and is_english(token.text)
        ):
            yield Correction(before.end, token.end, *reasons.REPEATED, ("",))


def _ends_on_a_word(sentence: Sequence[Token]) -> bool:
    """Not on an abbreviation, a number or an ellipsis, after which the sentence may go on."""
    return len(sentence) > 2 and len(sentence[-2].text) > 3 and is_english(sentence[-2].text)
