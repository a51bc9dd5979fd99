"""A simulated teacher comments on a class, and each text's suggestions are set against theirs."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from benchmarks import comment_sets
from benchmarks.comment_sets import Labelled
from benchmarks.markdown import table
from benchmarks.readings import readings_of
from benchmarks.targets import at_least
from lsa_core.commenting.history import Marked, overlaps
from lsa_core.commenting.suggesting import suggest
from lsa_core.commenting.texts import Text
from lsa_core.proofreading.proofreader import without_a_model

TITLE = "Suggested comments"
THESIS = "MajorClaim"
CLASS_SIZE = 28
TRIALS, ESSAYS_IN_A_TRIAL = 150, 8
Tally = defaultdict[str, Counter[str]]
Class = list[tuple[Labelled, Text]]
INTRODUCTION = f"""
Each figure comes from `suggest`, the function that the marking page calls. Its constants were
chosen on other essays, sentences and questions than these.

**Theses** (Stab and Gurevych, 2017). A comment is put on the thesis of three essays drawn at
random. An essay for which nothing is then suggested counts as a miss. Most of these essays state
their thesis twice, and either statement is right.

**Errors and wrong answers.** A teacher goes through a class in a random order with a comment for
each kind, takes the right suggestions, dismisses the others and adds what was missed. *Found* is
the share of all their comments, from the first text on, that had been suggested. A suggestion is
right if it touches the labelled words. Learners' sentences are joined into texts of
{comment_sets.SENTENCES_IN_A_TEXT}, in classes of up to {CLASS_SIZE}. In JFLEG (Napoles and others,
2017) an error is a change that two of four people made, with its kind given by rule. REALEC marks
wrong words, and the word gives the kind; the proofreader was tuned on its other half. In both, a
misspelling is such an error on a word that is not in SymSpell's list, which the proofreader uses
too. *Planted* errors are swapped words in the persuasive essays, which are easier to find than real
ones, as the proofreader learned from like damage. In
SemEval-2013 (Dzikovska and others) a class is all the answers to one question, and the two kinds
are broad: each holds many different mistakes.
"""


def prepared(labelled: Sequence[Labelled], encoder: bool) -> Class:
    if not encoder:
        return [
            (each, Text(each.text, corrections=without_a_model(each.text, "en")))
            for each in labelled
        ]
    read = readings_of([each.text for each in labelled], correct=True)
    return [
        (each, Text(each.text, "en", read[each.text], read[each.text].corrections))
        for each in labelled
    ]


def theses(essays: Class, most_marked: int | None) -> tuple[float, float]:
    """The shares of essays whose first suggestion is a thesis, and that have a suggestion."""
    draw, right, offered = random.Random(0), 0, 0
    for _ in range(TRIALS):
        drawn = draw.sample(essays, 3 + ESSAYS_IN_A_TRIAL)
        marked = [
            Marked(text, {THESIS: each.places[THESIS][:most_marked]}) for each, text in drawn[:3]
        ]
        for each, text in drawn[3:]:
            if found := suggest(Marked(text), marked):
                offered += 1
                right += overlaps(found[0].span, each.places[THESIS])
    return right / (TRIALS * ESSAYS_IN_A_TRIAL), offered / (TRIALS * ESSAYS_IN_A_TRIAL)


def marking(classes: Sequence[Class], comments: Collection[str]) -> Tally:
    tally: Tally = defaultdict(Counter)
    for number, texts in enumerate(classes):
        marked: list[Marked] = []
        for each, text in random.Random(number).sample(texts, len(texts)):
            used = {kind: spans for kind, spans in each.places.items() if kind in comments}
            suggested, dismissed = defaultdict(list), defaultdict(list)
            for comment, span in suggest(Marked(text), marked):
                suggested[comment].append(span)
                if not overlaps(span, used.get(comment, ())):
                    dismissed[comment].append(span)
            for comment in comments:
                offered, wanted = suggested[comment], used.get(comment, [])
                tally[comment].update(
                    suggested=len(offered),
                    right=len(offered) - len(dismissed.get(comment, ())),
                    wanted=len(wanted),
                    found=sum(overlaps(span, offered) for span in wanted),
                )
            marked.insert(0, Marked(text, used, dict(dismissed)))
    return tally


def in_classes(texts: Class) -> list[Class]:
    count = -(-len(texts) // CLASS_SIZE)
    return [texts[first::count] for first in range(count)]


def tallies(half: str, encoder: bool) -> dict[str, Tally]:
    jfleg = in_classes(prepared(comment_sets.jfleg_errors(half), encoder))
    realec = in_classes(prepared(comment_sets.realec_errors(half), encoder))
    planted = in_classes(prepared(comment_sets.planted_errors(half), encoder))
    answers = [prepared(each, encoder) for each in comment_sets.short_answers(half)]
    return {
        "JFLEG": marking(
            jfleg, ("spelling", "capitals", "comma", "article", "preposition", "number")
        ),
        "REALEC": marking(realec, ("spelling", "article", "preposition", "auxiliary")),
        "Planted": marking(planted, comment_sets.PLANTED),
        "SemEval": marking(answers, ("contradictory", "incorrect")),
    }


def _row(name: str, counts: Counter[str], has_target: bool = False) -> list[object]:
    share = counts["right"] / max(counts["suggested"], 1)
    right = at_least(share, 0.8, ".0%") if has_target else f"{share:.0%}"
    found = f"{counts['found'] / counts['wanted']:.0%} of {counts['wanted']:,}"
    return [name, f"{counts['suggested']:,}", right if counts["suggested"] else "", found]


def measure(half: str = "test") -> str:
    essays = [each for each in comment_sets.persuasive(half) if THESIS in each.places]
    read, unread = prepared(essays, encoder=True), prepared(essays, encoder=False)
    right, offered = theses(read, None)
    on_theses = [("Every statement of the thesis", at_least(right, 0.78, ".1%"), f"{offered:.0%}")]
    for name, texts, most in (("Only the first", read, 1), ("Every one, no encoder", unread, None)):
        right, offered = theses(texts, most)
        on_theses.append((name, f"{right:.1%}", f"{offered:.0%}"))
    rows = []
    for name, tally in tallies(half, encoder=True).items():
        rows.append(_row(f"**{name}**", sum(tally.values(), Counter[str]()), has_target=True))
        rows += [_row(f"{name}: {kind}", counts) for kind, counts in tally.items()]
    for name, tally in tallies(half, encoder=False).items():
        rows.append(_row(f"{name}, no encoder", sum(tally.values(), Counter[str]())))
    return "\n\n".join(
        [
            INTRODUCTION.strip(),
            table(["Commented on", "First suggestion is a thesis", "Has a suggestion"], on_theses),
            table(["Comments", "Suggestions", "Right", "Found"], rows),
        ]
    )
