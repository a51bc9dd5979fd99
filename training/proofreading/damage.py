"""Errors put into correct sentences, each with the edits that would mend it.

The chances are rough, for a learner who gets one word in ten wrong. They follow how often each
kind of error occurs in learners' writing (Bryant and others, 2019).
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from lsa_core.proofreading import edits
from lsa_core.proofreading.dictionary import english_words, relatives
from lsa_core.proofreading.edits import DELETE, INFLECT, INSERT, KEEP, REPLACE
from lsa_core.proofreading.mending import capitalised
from lsa_core.proofreading.tokens import Token
from lsa_core.proofreading.word_forms import VERB_TAGS, inflected, paradigms, tags_of
from training.proofreading.typos import misspelt

DETERMINERS = {*edits.ARTICLES, "this", "these", "those", "my", "your", "his", "her", "our"}
DETERMINERS |= {"their", "its", "some", "many", "each", "every", "any", "no", "other", "such"}
MODALS = {"can", "could", "will", "would", "should", "must", "may", "might", "don't", "can't"}
SUBJECTS = {"i", "you", "he", "she", "it", "we", "they", "who", "which", "people"}
FORMS_OF_BE = {"is", "are", "was", "were", "be", "been", "being", "am"}
CLAUSE_OPENERS = ("because", "which", "when", "if", "although", "while", "such", "since", "like")
GRAMMAR_WORDS = {*DETERMINERS, *MODALS, *SUBJECTS, *FORMS_OF_BE, *edits.PREPOSITIONS}
GRAMMAR_WORDS |= {*CLAUSE_OPENERS, "and", "or", "but", "that", "not", "so", "up", "out", "there"}
GRAMMAR_WORDS -= {"people"}
# The preposition that is written for each, with the likelier ones repeated.
WRONG_PREPOSITIONS = {
    "in": "on on on at at to of for into",
    "on": "in in in at to for of about",
    "at": "in in in on on to",
    "to": "for for for in at with of on",
    "for": "to to to of in on during",
    "of": "for for in from about to on",
    "with": "to by in of for",
    "by": "with from on in for",
    "from": "of of in by to",
    "about": "of on for",
    "into": "in in to",
    "during": "in for",
    "as": "like for",
    "over": "in on",
    "among": "between in",
    "between": "among of",
    "since": "from for",
}
# The chance that each of these words is left out.
DROPPED = {"the": 0.09, "a": 0.12, "an": 0.12, ",": 0.13, "-": 0.15, "to": 0.02, "it": 0.04}
DROPPED |= dict.fromkeys(("is", "are", "be", "have", "has", "do", "was"), 0.025)
DROPPED |= dict.fromkeys(("of", "in", "on", "for", "with", "at", "about", "by", "from"), 0.015)
DROPPED |= {"as": 0.02, "they": 0.03, "that": 0.008, "and": 0.006}
# The right form, the form that is written, and its chance.
WRONG_FORMS = (
    *(("NNS", "NN", 0.05), ("NN", "NNS", 0.014), ("VBZ", "VB", 0.12), ("VB", "VBZ", 0.03)),
    *(("VBD", "VB", 0.03), ("VBN", "VB", 0.04), ("VBG", "VB", 0.05), ("VB", "VBG", 0.02)),
    *(("VB", "VBD", 0.015), ("VBN", "VBD", 0.03), ("VBD", "VBN", 0.015), ("VBN", "VBG", 0.008)),
    *(("VBZ", "VBG", 0.01), ("JJ", "JJR", 0.004)),
)
FIRST_HALVES = ("some", "any", "every", "no", "with", "them", "your", "how", "there", "more", "my")
FIRST_HALVES += ("out", "over", "in", "home", "class", "further", "be", "an", "al", "it", "life")


@dataclass(frozen=True)
class Word:
    text: str
    spaced: bool = True
    # Any one of these is right: it is not known whether "works" was a noun or a verb.
    mended_by: tuple[str, ...] = (KEEP,)

    @property
    def for_encoder(self) -> str:
        return f" {self.text}" if self.spaced else self.text

    def written(self, text: str, *mended_by: str) -> "Word":
        return Word(capitalised(text) if self.text.istitle() else text, self.spaced, mended_by)


# Its chance, how many words it takes the place of, and what it writes there.
Error = tuple[float, int, list[Word]]


def damaged(
    first: Sequence[Token], second: Sequence[Token], chance: random.Random, joining: float = 0.1
) -> list[Word]:
    """The first sentence with errors. With the chance of `joining`, the second follows it."""
    words, following = ([Word(t.text, t.spaced) for t in each] for each in (first, second))
    if len(words) + len(following) < 50 and words[-1].text == "." and chance.random() < joining:
        words = _joined(words, following, chance)
    else:
        words = _cut_short(words, chance)
    weakness = 0 if chance.random() < 0.15 else chance.uniform(0.3, 2)
    written: list[Word] = []
    while (at := len(written)) < len(words):
        draw, taken, error = chance.random(), 1, words[at : at + 1]
        untouched = all(word.mended_by == (KEEP,) for word in words[at : at + 2])
        for likelihood, size, wrong in _errors(words, at, chance) if untouched else ():
            if (draw := draw - likelihood * weakness) < 0:
                taken, error = size, wrong
                break
        words[at : at + taken] = error
        written += error
    return [replace(written[0], spaced=False), *written[1:]]


def _joined(words: list[Word], second: list[Word], chance: random.Random) -> list[Word]:
    """By a comma, by nothing, with no capital, or rightly."""
    draw, opening = chance.random(), replace(second[0], spaced=True)
    lowered = replace(opening, text=_lowered(opening.text))
    if draw < 0.3:
        return [*words[:-1], Word(",", False, (f"{REPLACE} .",)), lowered, *second[1:]]
    if draw < 0.6:
        return [*words[:-1], replace(lowered, mended_by=(f"{INSERT} .",)), *second[1:]]
    if draw < 0.8 and lowered != opening:
        return [*words, replace(lowered, mended_by=(edits.CAPITAL,)), *second[1:]]
    return [*words, opening, *second[1:]]


def _cut_short(words: list[Word], chance: random.Random) -> list[Word]:
    """Now and then a fragment of the sentence, or a question with no question mark."""
    draw = chance.random()
    clauses = [at for at, word in enumerate(words[:-4]) if at > 3 and word.text in CLAUSE_OPENERS]
    if draw > 0.88 and clauses and "," not in [word.text for word in words[clauses[-1] :]]:
        opener = Word(capitalised(words[clauses[-1]].text), False, (edits.FRAGMENT,))
        return [opener, *words[clauses[-1] + 1 :]]
    comma = next((at for at, word in enumerate(words) if word.text == ","), 0)
    if draw > 0.85 and words[0].text.lower() in CLAUSE_OPENERS and comma > 4:
        return [Word(words[0].text, False, (edits.FRAGMENT,)), *words[1:comma], Word(".", False)]
    if draw > 0.7 and words[-1].text == "?":
        return [*words[:-1], Word(".", False, (f"{REPLACE} ?",))]
    return words


def _errors(words: list[Word], at: int, chance: random.Random) -> Iterator[Error]:
    word, before = words[at], words[at - 1].text.lower() if at else ""
    if at + 1 < len(words):
        yield from _missing_or_misplaced(word, words[at + 1], is_first=not at)
    if word.text.replace("'", "").isalpha():
        yield from _wrong_grammar_words(word, chance)
        yield from _extra_words(word, before, chance)
        yield from _wrong_letters(word, chance, is_first=not at)
        if word.text.lower() not in GRAMMAR_WORDS and (word.text.islower() or not at):
            yield from _wrong_forms(word, before, chance)


def _missing_or_misplaced(word: Word, after: Word, *, is_first: bool) -> Iterator[Error]:
    text = word.text.lower()
    if text in DROPPED and after.text[0].isalnum():
        label = f"{INSERT} {'a' if text == 'an' else text}"
        yield (
            DROPPED[text],
            2,
            [Word(capitalised(after.text) if is_first else after.text, True, (label,))],
        )
    if word.text.isalpha() and after.text.isalpha() and not is_first:
        yield 0.002, 2, [Word(after.text, word.spaced, (edits.SWAP,)), Word(word.text)]


def _wrong_grammar_words(word: Word, chance: random.Random) -> Iterator[Error]:
    text = word.text.lower()
    mend = f"{REPLACE} {text}"
    for wrong, likelihood in {
        "the": [("a", 0.015)],
        "a": [("the", 0.04), ("an", 0.006)],
        "an": [("the", 0.04), ("a", 0.12)],
    }.get(text, []):
        yield likelihood, 1, [word.written(wrong, mend)]
    if text in WRONG_PREPOSITIONS:
        wrong = chance.choice(WRONG_PREPOSITIONS[text].split())
        yield (0.02 if text in ("to", "of", "as") else 0.06), 1, [word.written(wrong, mend)]
    for others, likelihood in zip(_taken_for(text), (0.05, 0.06), strict=True):
        if others:
            # The commonest words are seldom got wrong, or their errors would swamp the rest.
            rarer = 0.06 if text in ("the", "and", "of", "to", "in", "that", "as", "on") else 1
            rarer = 0.25 if text in ("it", "they", "you", "not", "by", "from", "i") else rarer
            wrong = chance.choice(others)
            yield likelihood * rarer, 1, [word.written("I" if wrong == "i" else wrong, mend)]


def _extra_words(word: Word, before: str, chance: random.Random) -> Iterator[Error]:
    text = word.text.lower()
    tags, tags_before = (set() if w in GRAMMAR_WORDS else tags_of(w) for w in (text, before))

    def extra(added: str) -> list[Word]:
        if not before:
            return [Word(capitalised(added), False, (DELETE,)), Word(_lowered(word.text))]
        return [Word(added, added != ",", (DELETE,)), word]

    is_noun = bool(tags & {"NN", "NNS", "JJ"}) or (word.text.istitle() and bool(before))
    opens = before in (*edits.PREPOSITIONS, "", ",", "that") or "VB" in tags_before
    if is_noun and opens and not (before == "to" and "VB" in tags):
        yield 0.04, 1, extra("the")
        yield 0.014, 1, extra("an" if text[0] in "aeiou" else "a")
    if before.isalpha():
        habitual = text in ("that", "who", "what", "how", "if", "is", "are", "because", "than")
        yield (0.03 if habitual else 0.003), 1, extra(",")
        yield 0.0006, 1, extra(word.text)
    if tags_before & {"VB", "VBD", "VBG"} and (text in DETERMINERS or is_noun):
        yield 0.008, 1, extra(chance.choice(["to", "to", "for", "of", "about", "in", "on", "with"]))
    if before in MODALS and "VB" in tags:
        yield 0.03, 1, extra(chance.choice(["to", "to", "be"]))
    elif tags & {"VB", "VBD", "VBZ"} and (before in SUBJECTS or not tags & {"NN", "NNS", "JJ"}):
        yield 0.012, 1, extra(chance.choice(["is", "are", "was", "is", "are", "it", "they"]))
    if "JJR" in tags and text not in ("more", "less"):
        yield 0.08, 1, extra("more")


def _wrong_letters(word: Word, chance: random.Random, *, is_first: bool) -> Iterator[Error]:
    text = word.text
    if text.istitle() or text.startswith("I'"):
        likelihood = 0.1 if text.split("'")[0] == "I" else 0.03
        yield likelihood, 1, [Word(text.lower(), word.spaced, (edits.CAPITAL,))]
    elif text.islower() and not is_first:
        yield 0.002, 1, [Word(capitalised(text), word.spaced, (edits.SMALL_LETTER,))]
    if text.endswith("'s") and "NN" in tags_of(text[:-2].lower()) - tags_of("it"):
        yield (
            0.3,
            1,
            [Word(text[:-2] + chance.choice(["s", "s", ""]), word.spaced, (edits.POSSESSIVE,))],
        )
    elif "'" in text and text.replace("'", "").lower() not in ("its", "were"):
        yield 0.08, 1, [Word(text.replace("'", ""), word.spaced, (edits.MISSPELT,))]
    elif len(text) > 3 and (text.islower() or is_first):
        wrong = misspelt(text.lower(), chance)
        if wrong != text.lower():
            yield min(0.005 * (len(text) - 2), 0.05), 1, [word.written(wrong, edits.MISSPELT)]
    for half in FIRST_HALVES if text.lower().startswith(FIRST_HALVES) else ():
        rest = text.lower().removeprefix(half)
        if rest != text.lower() and len(rest) > 2 and rest in _common_words():
            yield 0.03, 1, [Word(text[: len(half)], word.spaced, (edits.JOIN,)), Word(rest)]


def _wrong_forms(word: Word, before: str, chance: random.Random) -> Iterator[Error]:
    text = word.text.lower()
    tags = _likely_tags(text, before)
    for right, written, likelihood in WRONG_FORMS:
        if right in tags and (wrong := inflected(text, written)):
            mends = [f"{INFLECT} {tag}" for tag in sorted(tags) if inflected(wrong, tag) == text]
            if mends := [mend for mend in mends if mend in edits.EDITS]:
                yield likelihood / len(tags), 1, [word.written(wrong, *mends)]
    if "NNS" in tags and text.endswith("s") and (singular := inflected(text, "NN")):
        yield 0.005, 1, [word.written(f"{singular}'s", edits.NOT_POSSESSIVE)]
    forms = {form for paradigm in paradigms(text) for form in paradigm.values()}
    if family := [other for other in relatives(text)[:5] if other not in forms]:
        likelihood = 0.05 if text.endswith("ly") else 0.015
        yield likelihood, 1, [word.written(chance.choice(family[:3]), edits.RELATIVE)]
    if tags:
        other = chance.choice(english_words()[100:2500])
        if tags_of(other) & tags and other != text:
            yield 0.015, 1, [word.written(other, edits.ODD_WORD)]


def _likely_tags(word: str, before: str) -> frozenset[str]:
    tags = tags_of(word)
    verbs = tags & set(VERB_TAGS)
    if before in FORMS_OF_BE or before in ("has", "have", "had"):
        return tags & {"VBN", "VBG", "JJ"} or tags
    if before in MODALS or before in SUBJECTS or before == "to":
        return verbs - {"VBN"} or tags
    if before in DETERMINERS or before in edits.PREPOSITIONS or "JJ" in tags_of(before):
        return tags - verbs or tags
    return tags


@cache
def _taken_for(word: str) -> list[list[str]]:
    """The words that disagree with this one, and those that are confused with it."""
    return [
        [other for group in groups if word in group for other in group if other != word]
        for groups in (edits.AGREEING, edits.CONFUSED)
    ]


@cache
def _common_words() -> frozenset[str]:
    return frozenset(english_words()[:3000])


def _lowered(word: str) -> str:
    """The first word of a sentence as it would be written within one."""
    is_common = word.lower() in GRAMMAR_WORDS or word.lower() in _common_words()
    is_name = word.split("'")[0] == "I" or not is_common or not word.istitle()
    return word if is_name else word.lower()
