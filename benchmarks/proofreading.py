"""How many of the proofreader's marks and fixes are right, and how many errors it finds."""

import random
import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from benchmarks import data, edited_prose, realec
from benchmarks.markdown import table
from benchmarks.targets import at_least, at_most
from lsa_core import proofread
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.tokens import tokens_within
from lsa_core.text.language import LANGUAGES
from lsa_core.text.length import count_words

TITLE = "Proofreading"


def words_marked(sentence: realec.Sentence, corrections: Sequence[Correction]) -> list[bool]:
    """By REALEC's rule, where a missing word or sign marks the word after it."""
    marked = [False] * len(sentence.spans)
    for correction in corrections:
        for index in words_of(sentence, correction):
            marked[index] = True
    return marked


def words_of(sentence: realec.Sentence, correction: Correction) -> list[int]:
    start, end = correction.start, correction.end
    if correction.suggestions:
        old = tokens_within(sentence.text, start, end)
        new = _words(correction.suggestions[0])
        same = Prefix.similarity([token.text for token in old], new)
        if (
            same < len(old)
            and old[-1].text.lower() == "".join(new[-1:]).lower()
            and len(old) > len(new)
        ):
            end = old[-1].start
        if same == len(old) < len(new):
            return [index for index, span in enumerate(sentence.spans) if span[0] >= end][:1]
        if same < len(old):
            start = old[same].start
    return [index for index, (a, b) in enumerate(sentence.spans) if a < end and start < b]


def precision_recall_f(marked: Sequence[bool], wrong: Sequence[bool]) -> tuple[float, float, float]:
    right = int(np.sum(np.array(marked) & np.array(wrong)))
    precision, recall = right / max(sum(marked), 1), right / sum(wrong)
    return precision, recall, 1.25 * precision * recall / max(0.25 * precision + recall, 1e-9)


def jfleg(half: str) -> list[tuple[str, list[str]]]:
    """Each sentence with its four corrections. Constants were chosen on the even ones only."""
    rows = data.rows("jfleg/sentences.csv")[("tune", "test").index(half) :: 2]
    texts = [[realec.joined(text.split())[0] for text in row.values()] for row in rows]
    return [(text, corrected) for text, *corrected in texts]


def is_made_by(corrected: str, text: str, correction: Correction) -> bool:
    """Whether a person's corrected sentence makes this change, at this place.

    It does if the change brings the sentence closer to theirs, by as many words as it changes.
    """
    changed = text[: correction.start] + correction.suggestions[0] + text[correction.end :]
    before, after, theirs = _words(text), _words(changed), _words(corrected)
    return (
        Levenshtein.distance(before, theirs) - Levenshtein.distance(after, theirs)
        >= Levenshtein.distance(before, after)
        > 0
    )


def _words(text: str) -> list[str]:
    return [token.text for token in tokens_within(text, 0, len(text))]


def measure() -> str:
    learners = realec.sentences("test")
    found = proofread([each.text for each in learners], language="en")
    marked = [mark for pair in zip(learners, found, strict=True) for mark in words_marked(*pair)]
    precision, recall, f = precision_recall_f(marked, [w for each in learners for w in each.wrong])
    rows = [
        ("REALEC: marked words that are wrong (precision)", at_least(precision, 0.75)),
        ("REALEC: wrong words that are marked (recall)", recall),
        ("REALEC: F0.5", at_least(f, 0.52)),
        (
            "JFLEG: first suggestions that a corrector makes too",
            at_least(_fixes_made(), 0.75, ".1%"),
        ),
        *(
            (f"Marks in 1,000 words of {name}", at_most(_marks_in_a_thousand(texts), 2, ".2f"))
            for name, texts in _edited().items()
        ),
    ]
    spelling = map(_spelling, ("en", "fr", "es", "de", "pt"))
    return f"""
`proofread` with its defaults. REALEC (as prepared for MultiGED-2023) is learners' sentences with
each word marked right or wrong. The weights and thresholds were fitted to its even sentences, and
these are the odd ones. Its markers pass over many real errors, so precision is understated. JFLEG
(Napoles, Sakaguchi and Tetreault, 2017) has four corrections of each sentence; these are its odd
rows, as the even ones helped to choose thresholds. The edited prose is OneStopEnglish articles
(Vajjala and Lučić, 2018) and chapters of OpenStax's Psychology 2e that were kept from training, and
news of Lee and others (2005), of which training saw none. Every mark in it counts as false.

{table(["", "Measured"], rows)}

Spelling by the word lists alone, on the second half of NTREX's news (Federmann and others, 2022).
A slip is a letter left out, doubled or swapped.

{table(["Language", "Marks in 1,000 words", "Slips found"], spelling)}
"""


def _fixes_made() -> float:
    rows = jfleg("test")
    found = proofread([text for text, _ in rows], language="en")
    made = [
        any(is_made_by(each, text, correction) for each in corrected)
        for (text, corrected), own in zip(rows, found, strict=True)
        for correction in own
        if correction.suggestions
    ]
    return float(np.mean(made))


def _edited() -> dict[str, list[str]]:
    return {
        "articles": edited_prose.articles("test"),
        "a textbook": edited_prose.textbook("test"),
        "news": [row["text"] for row in data.rows("lee/background.csv")[::2]],
    }


def _marks_in_a_thousand(texts: Sequence[str], language: str = "en", grammar: bool = True) -> float:
    found = proofread(texts, language=language, grammar=grammar)
    return 1000 * sum(map(len, found)) / sum(map(count_words, texts))


def _spelling(language: str) -> tuple[str, str, str]:
    texts = [row[language] for row in data.rows("parallel_ntrex/sentences.csv")[1000:]]
    chance, slipped = random.Random(0), []
    for text in texts:
        if words := list(re.finditer(r"(?<!\S)[^\W\d_A-Z]{5,}(?!\S)", text)):
            word = chance.choice(words)
            at = chance.randrange(word.start() + 1, word.end() - 1)
            slip = chance.choice(
                [text[at + 1], text[at] * 2 + text[at + 1], text[at + 1] + text[at]]
            )
            slipped.append((text[:at] + slip + text[at + 2 :], word.start()))
    found = proofread([text for text, _ in slipped], language=language, grammar=False)
    hits = [
        any(c.start == start for c in own) for (_, start), own in zip(slipped, found, strict=True)
    ]
    rate = _marks_in_a_thousand(texts, language, grammar=False)
    return LANGUAGES[language], f"{rate:.1f}", f"{np.mean(hits):.0%}"
