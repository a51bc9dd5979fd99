"""The few kinds of error that are most worth a student's time, and how to mend each."""

from collections import Counter
from collections.abc import Iterable

from grading.services.marks.result_parts import Priority
from lsa_core.proofreading.correction import Correction, Kind

MOST_PRIORITIES = 3
# Each kind's weight is a judgement of how far one such error gets in a reader's way.
_WEIGHT_AND_ADVICE = {
    Kind.RUN_ON: (3, "Read the sentence aloud. Where one whole idea ends, put a full stop."),
    Kind.FRAGMENT: (3, "Check that each sentence says who or what, and what they do."),
    Kind.AGREEMENT: (2, "Ask “one, or more than one?” Then make the words match."),
    Kind.CONFUSED_WORD: (2, "These look or sound like another word. Check which one you mean."),
    Kind.SPELLING: (1.5, "Type each word again yourself. That helps you to remember it."),
    Kind.WORD_FORM: (1.5, "The word is right, but not its form. Look at how it ends."),
    Kind.CAPITALS: (1, "Keep capitals for the start of a sentence, for names, and for “I”."),
    Kind.PUNCTUATION: (1, "Check each marked comma, apostrophe or space. Add it, or take it out."),
    Kind.ARTICLE: (1, "Use “a” for any one (“an” before a vowel sound), “the” for a known one."),
    Kind.PREPOSITION: (1, "Learn the small word together with its partner, as in “depend on”."),
    Kind.WORDING: (1, "Read the sentence aloud slowly, and listen for what is missing or extra."),
}


def of(corrections: Iterable[Correction]) -> list[Priority]:
    counts = Counter(correction.kind for correction in corrections)
    ranked = sorted(counts, key=lambda kind: -counts[kind] * _WEIGHT_AND_ADVICE[kind][0])
    return [
        Priority(kind, counts[kind], _WEIGHT_AND_ADVICE[kind][1])
        for kind in ranked[:MOST_PRIORITIES]
    ]
