"""English errors that a rule finds for certain, with no model."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from lsa_core.proofreading import exemptions, reasons
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.dictionary import is_english
from lsa_core.proofreading.mending import capitalised, in_case_of
from lsa_core.proofreading.tokens import Token
from lsa_core.proofreading.word_forms import tags_of

# Written as one word so often that the word lists have them.
_TWO_WORDS = {
    words.replace(" ", ""): words
    for words in (
        *("a lot", "a bit", "a little", "as well", "at least", "each other", "even though"),
        *("every time", "high school", "in case", "in fact", "in front", "in order", "in spite"),
        *("no one", "of course", "thank you", "up to"),
    )
}
# Each pattern, why it is wrong, and its fix as a template of `re`.
_PATTERNS = [
    (re.compile(pattern), reason, fix)
    for pattern, reason, fix in (
        (r"(?<![^\s,])i(['’](?:m|d|ve|ll)|)(?= [a-z])", reasons.CAPITAL_I, r"I\1"),
        (r"(?<=[^\W\d]) +([,?!;])(?=[^\W\d]{2})", reasons.SPACE_BEFORE, r"\1 "),
        (r"(?<=[^\W\d]) +([,.?!;])(?!\S| \.)", reasons.SPACE_BEFORE, r"\1"),
        (r"(?<=[^\W\d]{3})([,?!;])(?=[^\W\d]{2})", reasons.SPACE_AFTER, r"\1 "),
        # "example.com" and "notes.txt" have no capital after the stop.
        (r"(?<=[a-z]{3})\.(?=[A-Z][a-z])", reasons.SPACE_AFTER, ". "),
    )
]
_OPENER = re.compile(
    r"(?:Moreover|Furthermore|Nevertheless|For (?:example|instance)|In (?:conclusion|addition)"
    r"|As a result|First of all|On the other hand|To sum up)(?= (?!(?:of|to)\b)\w)"
    # Not "However much it rains".
    r"|However(?= (?:I|we|they|it|there|this|the|he|she|some|in|if|when) )"
)
# "She had had enough" and "I know that that is so" are right.
_MAY_BE_DOUBLED = {"had", "that", "very", "really", "so", "no", "ha", "bye", "many", "long", "far"}
_MAY_BE_DOUBLED |= {"is", "do", "her", "it", "you", "in", "on", "more", "much", "blah"}
# Beside these, "more older" describes. Elsewhere it may count, as in "more older people".
_BEFORE_A_DESCRIPTION = {"is", "was", "am", "it's", "much", "becomes", "feel", "feels", "a", "it"}
_AFTER_A_DESCRIPTION = {".", "!", "?", "than", "then", "to"}


def corrections(text: str, sentences: Sequence[Sequence[Token]]) -> Iterator[Correction]:
    quoted = exemptions.quoted(text, sentences)
    own = [[token for token in sentence if token not in quoted] for sentence in sentences]
    # No token ends inside a quotation or a web address.
    ends = {token.end for token in chain(*own)}
    for pattern, reason, fix in _PATTERNS:
        for found in pattern.finditer(text):
            if found.end() in ends:
                yield Correction(found.start(), found.end(), *reason, (found.expand(fix),))
    for earlier, sentence in pairwise([[], *own]):
        if sentence:
            yield from _at_the_start(text, earlier, sentence)
            yield from _run_together(sentence)
            yield from _compared_twice(sentence)
            yield from _doubled(text, sentence)


def _at_the_start(
    text: str, earlier: Sequence[Token], sentence: Sequence[Token]
) -> Iterator[Correction]:
    first = sentence[0]
    if opener := _OPENER.match(text, first.start):
        last = opener[0].split()[-1]
        yield Correction(opener.end() - len(last), opener.end(), *reasons.OPENER, (f"{last},",))
    is_prose = len(sentence) > 3 and sentence[-1].text in ".?!" and sentence[1].spaced
    is_small = first.text.islower() and is_english(first.text) and not first.spaced
    if is_prose and is_small and (not earlier or _surely_ends(earlier)):
        fix = capitalised(text[first.start : first.end])
        yield Correction(first.start, first.end, *reasons.SENTENCE_CAPITAL, (fix,))


def _surely_ends(sentence: Sequence[Token]) -> bool:
    """Not on an abbreviation, a number or an ellipsis, after which the sentence may go on."""
    *_, word, stop = "", "", *(token.text for token in sentence[-2:])
    return stop in ".?!" and len(word) > 3 and is_english(word)


def _run_together(sentence: Sequence[Token]) -> Iterator[Correction]:
    for token in sentence:
        if parted := _TWO_WORDS.get(token.text.lower()):
            fix = in_case_of(token.text, parted)
            yield Correction(token.start, token.end, *reasons.TWO_WORDS, (fix,))


def _compared_twice(sentence: Sequence[Token]) -> Iterator[Correction]:
    for at, (more, word) in enumerate(pairwise(sentence)):
        tag = {"more": "JJR", "most": "JJS"}.get(more.text)
        if tag in tags_of(word.text) and word.text not in ("more", "most", "less", "least"):
            before, _, _, after = ["", *(each.text.lower() for each in sentence), "."][at : at + 4]
            describes = before in _BEFORE_A_DESCRIPTION or after in _AFTER_A_DESCRIPTION
            if describes or word.text in ("better", "worse", "best", "worst"):
                yield Correction(more.start, word.end, *reasons.COMPARED_TWICE, (word.text,))


def _doubled(text: str, sentence: Sequence[Token]) -> list[Correction]:
    found = [
        Correction(first.end, second.end, *reasons.REPEATED, ("",))
        for first, second in pairwise(sentence)
        if second.text == first.text.lower()
        and text[first.end : second.start] == " "
        and second.text not in _MAY_BE_DOUBLED
        and len(second.text) > 1
        and is_english(second.text)
    ]
    # Several in a sentence are meant, or come from a file that holds its text twice.
    return found if len(found) == 1 else []
