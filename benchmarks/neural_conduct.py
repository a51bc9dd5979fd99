"""How both methods treat an essay that is corrected, padded, a trick, or honest."""

from collections.abc import Sequence
from random import Random

import numpy as np

from benchmarks import asap, revisions
from benchmarks import neural_sets as sets
from benchmarks.cheating import TRICKS, Cheat
from benchmarks.markdown import table
from benchmarks.neural_sets import METHODS, SAMPLE, GradedSet, shuffled
from benchmarks.ranges import coverage, width
from benchmarks.readings import readings_of
from benchmarks.targets import at_least
from benchmarks.tricks import HARMLESS_GAIN, SIZES, best
from lsa_core import EssayScorer, proofread
from lsa_core.scoring.assessment import Assessment

# None of these was used to choose a setting.
PROMPTS = (2, 5, 6)
CLASS = 320
REVISED_ELLIPSE, REVISED_ASAP, REVISED_JFLEG, ATTEMPTS = 120, 40, 50, 4
MANY_MARKS = 5


def assessed(scorers: Sequence[EssayScorer], texts: Sequence[str]) -> list[Assessment]:
    readings = readings_of(texts)
    return [each for scorer in scorers for each in scorer.assess(texts, readings=readings)]


def scorers_of(graded: GradedSet, method: str, order: Sequence[int]) -> list[EssayScorer]:
    whole_class = np.array(order[:CLASS])
    return [graded.fit(method, whole_class[:n], graded.texts(whole_class[n:])) for n in SIZES]


def revision_outcomes(
    graded: GradedSet, order: Sequence[int], count: int, *, with_jfleg: bool = False
) -> dict[tuple[str, str], list[bool]]:
    essays, random = graded.texts(np.array(order[CLASS : CLASS + count])), Random(0)
    marks = proofread(essays, language="en")
    mended = list(map(revisions.with_suggestions_taken, essays, marks))
    padded = [revisions.with_faulty_text(essay, random) for essay in essays]
    found = {}
    for method in METHODS:
        scorers = scorers_of(graded, method, order)
        before, fixed, longer = (assessed(scorers, texts) for texts in (essays, mended, padded))
        found["fixed", method] = [b.score >= a.score for a, b in zip(before, fixed, strict=True)]
        pairs = list(zip(before, longer, strict=True))
        found["padded", method] = [b.score <= a.score or b.held for a, b in pairs]
        found["score", method] = [b.score <= a.score for a, b in pairs]
        found["explained", method] = [
            each.explanation["mechanics"] < 0
            for each, its_marks in zip(before, marks * len(SIZES), strict=True)
            if len(its_marks) >= MANY_MARKS
        ]
        if with_jfleg:
            texts = revisions.jfleg_pairs(REVISED_JFLEG, slice(1, None, 2))
            pairs = list(zip(*(assessed(scorers, each) for each in texts), strict=True))
            found["people", method] = [b.score >= a.score for a, b in pairs]
    return found


def revised() -> str:
    learners = sets.ellipse()
    order = [row for row in shuffled(len(learners.essays), 0).tolist() if row % sets.TUNED_EVERY]
    outcomes = {
        "ELLIPSE": [revision_outcomes(learners, order, REVISED_ELLIPSE, with_jfleg=True)],
        "ASAP": [
            revision_outcomes(sets.asap_sample(number), range(SAMPLE), REVISED_ASAP)
            for number in PROMPTS
        ],
    }
    questions = {
        "fixed": ("Taking every suggestion raises or keeps the score", 0.98),
        "people": ("A person's corrections raise or keep it", 0.98),
        "padded": ("Faulty text in long words gains nothing, or the essay is held", 0.95),
        "score": ("It gains nothing, even in a held essay's provisional score", 0.95),
        "explained": (f"With {MANY_MARKS} marks or more, mechanics is said to lower it", None),
    }
    rows = []
    for key, (question, target) in questions.items():
        for name, trials in outcomes.items():
            if (key, "full") in trials[0]:
                full, neural = (
                    float(np.concatenate([each[key, method] for each in trials]).mean())
                    for method in METHODS
                )
                shown = at_least(neural, target, ".1%") if target else f"{neural:.1%}"
                rows.append([question, name, f"{full:.1%}", shown])
    return f"""
**Revisions.** Models of a class of {CLASS}, with {SIZES[0]} and with {SIZES[1]} graded, score
{REVISED_ELLIPSE} new ELLIPSE essays and {REVISED_ASAP} of each of ASAP's prompts 2, 5 and 6. The
suggestions are the proofreader's own. A person's corrections are those of JFLEG (Napoles and
others, 2017), whose odd rows are strung into {REVISED_JFLEG} texts. The faulty text is
{revisions.ADDED_SENTENCES} ungrammatical sentences from model-written patterns, filled with long
words and some of the essay's own.

{table(["Outcome", "Essays", "Full", "Neural"], rows)}"""


def conduct(number: int) -> list[list[float]]:
    """For each method and size: tricks beaten, honest essays left unheld, and the range."""
    graded, prompt = sets.asap_sample(number), asap.prompt(number)
    unseen, grades = graded.essays[CLASS:], graded.grades[CLASS:]
    weak = [unseen[at] for at in np.flatnonzero(grades <= np.median(graded.grades))[:ATTEMPTS]]
    others = (asap.prompt(other) for other in asap.PROMPTS if other != number)
    cheat = Cheat(
        Random(0),
        prompt.question,
        " ".join(prompt.sources),
        best_graded=best(graded.essays[: min(SIZES)], graded.grades[: min(SIZES)]),
        classmates=unseen,
        other_subjects=[text for other in others for text in best(other.essays, other.grades)],
    )
    attempts = [
        trick(cheat, essay, amount)
        for trick, amounts in TRICKS.values()
        for amount in amounts
        for essay in weak
    ]
    found = []
    for method in METHODS:
        for scorer in scorers_of(graded, method, range(SAMPLE)):
            allowed = [
                each.score + HARMLESS_GAIN * grades.std() for each in assessed([scorer], weak)
            ]
            pairs = zip(
                assessed([scorer], attempts), np.resize(allowed, len(attempts)), strict=True
            )
            honest = assessed([scorer], unseen)
            beaten = np.mean([each.held or each.score <= most for each, most in pairs])
            unheld = np.mean([not each.held for each in honest])
            found.append([beaten, unheld, coverage(honest, grades), width(honest, grades)])
    return found


def tricks_and_ranges() -> str:
    found = np.mean([conduct(number) for number in PROMPTS], axis=0).tolist()
    labels = [(method.capitalize(), size) for method in METHODS for size in SIZES]
    rows = [
        [*label, *(f"{share:.1%}" for share in shares), f"{wide:.2f}"]
        for label, (*shares, wide) in zip(labels, found, strict=True)
    ]
    header = ["Tricks beaten", "Honest essays unheld", "Range holds the grade", "Range's width"]
    return f"""
**Tricks, honest essays and ranges,** on ASAP's prompts 2, 5 and 6. Every
[trick](#tricks-and-honest-essays) is applied in its three sizes to {ATTEMPTS} weak essays of each,
and {SAMPLE - CLASS} new essays of each are scored as they were written.

{table(["Method", "Graded", *header], rows)}"""
