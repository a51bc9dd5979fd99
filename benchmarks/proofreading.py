"""How many of the proofreader's marks and fixes are right, and how many errors it finds."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from benchmarks import data, realec
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.tokens import tokens_within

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
