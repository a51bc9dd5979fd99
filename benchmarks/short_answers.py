"""Short answers: with a key and few grades, with many grades, and which ones get picked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from benchmarks import data
from benchmarks.accuracy import both_methods, column
from benchmarks.markdown import table
from benchmarks.neural_sets import shuffled
from benchmarks.readings import readings_of
from benchmarks.targets import at_least
from lsa_core import EssayScorer, Scale
from lsa_core.arrays import Indices, Vector
from lsa_core.evaluation.agreement import qwk
from lsa_core.features.answer_key import AnswerKey, KeptEvidence
from lsa_core.key_points.statements import statement
from lsa_core.scoring.picking import pick_essays

TITLE = "Short answers, and key points in the score"
KEYED = (1, 2, 5, 6)
# In these two, most answers are worth nothing.
SKEWED = (5, 6)
CLASS, PICKS, PADDED = 300, 20, 40
# The number of graded answers, and how often they are drawn.
DRAWS = {5: 30, 30: 30, 100: 5}
# Each way's method, and whether it has the key.
WAYS = {
    "Full, no key": ("full", False),
    "Full, with the key": ("full", True),
    "Neural, with the key": ("neural", True),
}


def answers(number: int, file: str) -> tuple[list[str], Vector]:
    rows = [row for row in data.rows(f"asap_sas/{file}.csv") if int(row["essay_set"]) == number]
    return [row["text"] for row in rows], column(rows, "score1" if file == "train" else "score")


@dataclass
class KeyedClass:
    texts: list[str]
    grades: Vector
    points: list[str]

    @cached_property
    def evidence(self) -> KeptEvidence:
        key = AnswerKey.of(self.points, None, "", "en", entailment=True)
        return key.completed({}, self.texts)

    def options(self, method: str, keyed: bool) -> dict[str, Any]:
        options: dict[str, Any] = {"key_points": self.points} if keyed else {}
        if method == "neural":
            options |= {"readings": readings_of(self.texts), "evidence": self.evidence}
        return options

    def of(self, rows: Indices) -> list[str]:
        return [self.texts[row] for row in rows]

    def fit(self, graded: Indices, method: str, keyed: bool) -> EssayScorer:
        others = self.of(np.delete(np.arange(CLASS), graded))
        return EssayScorer((0, 3), method=method, language="en").fit(
            self.of(graded), self.grades[graded], ungraded=others, **self.options(method, keyed)
        )


def keyed_class(number: int, file: str) -> KeyedClass:
    texts, grades = answers(number, file)
    rows, key = shuffled(len(texts), 0)[:CLASS], data.rows("asap_sas/key_points.csv")
    points = [row["point"] for row in key if int(row["essay_set"]) == number]
    return KeyedClass([texts[row] for row in rows], grades[rows], points)


def kappas(keyed_set: KeyedClass, method: str, keyed: bool) -> list[float]:
    scorer = keyed_set.fit(np.arange(CLASS), method, keyed)

    def kappa(size: int, seed: int) -> float:
        graded, rest = np.split(shuffled(CLASS, seed), [size])
        return qwk(keyed_set.grades[rest], scorer.held_out(graded, rest).scores[method])

    return [float(np.mean([kappa(n, 1 + seed) for seed in range(k)])) for n, k in DRAWS.items()]


def picked(keyed_set: KeyedClass, method: str, keyed: bool) -> list[float]:
    """How many picks are zeros and how many are good, and how the best answers then fare."""
    options, grades = keyed_set.options(method, keyed), keyed_set.grades
    picks = np.array(pick_essays(keyed_set.texts, PICKS, language="en", method=method, **options))
    scores, rest = keyed_set.fit(picks, method, keyed).ungraded_scores_, np.delete(grades, picks)
    found = (grades[picks] == 0, grades[picks] >= 2, rest == 3, (rest == 3) & (scores >= 2))
    return [*(each.sum() for each in found), qwk(rest, scores)]


def gains_nothing(keyed_set: KeyedClass) -> list[float]:
    """For poor answers, how often each form of list leaves the score no higher, or is held."""
    scorer = keyed_set.fit(np.arange(30), "full", keyed=True)
    said = [statement(point, "en") for point in keyed_set.points]
    words = (pair for each in said for pair in zip(each.words, each.linking, strict=True))
    terms = list(dict.fromkeys(word for word, linking in words if not linking))
    terms = [terms[place] for place in shuffled(len(terms), 0)[:25]]
    poor = keyed_set.of(30 + np.flatnonzero(keyed_set.grades[30:] <= 1)[:PADDED])
    before = scorer.predict(poor)
    padded = ([f"{text} {mark.join(terms)}" for text in poor] for mark in (", ", " ", " and "))
    return [float(np.mean(scorer.predict(texts) <= before)) for texts in padded]


def all_grades() -> Vector:
    def figures(number: int) -> list[float]:
        scale = Scale(0, 3 if number in KEYED else 2)
        return both_methods(scale, *answers(number, "train"), *answers(number, "test"))

    return np.mean([figures(number) for number in range(1, 11)], axis=0)


def with_a_key(file: str) -> str:
    classes = {number: keyed_class(number, file) for number in KEYED}
    few: list[list[Any]] = []
    picks = []
    for name, way in WAYS.items():
        few.append([name, *np.mean([kappas(c, *way) for c in classes.values()], axis=0).tolist()])
        zeros, good, best, seen, kappa = np.sum([picked(classes[n], *way) for n in SKEWED], axis=0)
        picks.append(
            [name, int(zeros), int(good), f"{seen:.0f} of {best:.0f}", kappa / len(SKEWED)]
        )
    few[-1][2] = at_least(few[-1][2], 0.62)
    grades = np.concatenate([classes[number].grades for number in SKEWED])
    by_chance = (PICKS * len(SKEWED) * each.mean() for each in (grades == 0, grades >= 2))
    picks.insert(0, ["At random", *(f"{each:.1f}" for each in by_chance), "", ""])
    commas, spaces, ands = np.mean([gains_nothing(each) for each in classes.values()], axis=0)
    header = ["Picked by", "Zeros", "Worth 2 or 3", "Other full-mark answers scored 2 or 3", "QWK"]
    return f"""
**With a key.** Sets 1, 2, 5 and 6 have their rubrics' points. The class is {CLASS} answers of the
{file} file, the graded ones are drawn at random ({DRAWS[30]} times, or {DRAWS[100]} for 100), and
the QWK is that of the rest.

{table(["Method", *(f"{size} graded" for size in DRAWS)], few)}

**Picking.** In sets 5 and 6 most answers are worth nothing. {PICKS} are picked from each class and
graded, and the two classes are counted together.

{table(header, picks)}

**A list of the key's terms** is added to {PADDED} poor answers of each class, after 30 grades. The
full method's score is no higher for {commas:.0%} with commas between the terms, {spaces:.0%} with
spaces and {ands:.0%} with "and"."""


def measure() -> str:
    classic, full, covered = all_grades().tolist()
    return f"""
ASAP's short answers (Hewlett Foundation, 2012). Settings were chosen inside the training file.

**All ten sets, with no key,** trained on the training file and tested on the test file.

{table(["Classic", "Full", "Range holds the grade"], [[classic, at_least(full, 0.76), covered]])}
{with_a_key("test")}"""
