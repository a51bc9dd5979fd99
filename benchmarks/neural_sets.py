"""The graded sets on which the neural method is set beside the full one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from benchmarks import asap, data
from benchmarks.accuracy import NOT_TRAITS, TRAIT_SCALES, column
from benchmarks.readings import readings_of
from lsa_core import EssayScorer, Scale, Trait
from lsa_core.arrays import Indices, Vector
from lsa_core.features.language_model import Readings
from lsa_core.scoring.picking import pick_essays

METHODS = ("full", "neural")
# Reading is slow, so each prompt gives a sample.
SAMPLE, TEST_ANSWERS, ELLIPSE_SAMPLE = 720, 300, 400
ELLIPSE_SCALE = Scale(1, 5, 0.5)
ELLIPSE_TRAITS = ("cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions")
# Settings were chosen on each ELLIPSE essay whose place is a multiple of this.
TUNED_EVERY = 5
# And on none of these prompts of ASAP.
UNTUNED_PROMPTS = (2, 5, 6, 8)

Item = TypeVar("Item")


@dataclass
class GradedSet:
    scale: Scale
    essays: list[str]
    grades: Vector
    traits: Mapping[Trait, Vector] = field(default_factory=dict)
    # The prompt and the domain texts.
    given: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def readings(self) -> Readings:
        return readings_of(self.essays)

    def texts(self, rows: Indices) -> list[str]:
        return [self.essays[row] for row in rows]

    def picks(self, method: str, whole_class: Indices, count: int) -> Indices:
        """Places in `whole_class`."""
        readings = self.readings if method == "neural" else {}
        texts = self.texts(whole_class)
        return np.array(pick_essays(texts, count, method=method, readings=readings))

    def fit(
        self, method: str, graded: Indices, ungraded: Sequence[str] = (), *, traits: bool = False
    ) -> EssayScorer:
        rubric = self.traits if traits else {}
        return EssayScorer(self.scale, method=method, traits=list(rubric)).fit(
            self.texts(graded),
            self.grades[graded],
            ungraded=ungraded,
            trait_grades={trait.name: grades[graded] for trait, grades in rubric.items()},
            readings=self.readings if method == "neural" else {},
            **self.given,
        )


def ellipse() -> GradedSet:
    rows = data.rows("ellipse/essays.csv")
    traits = {Trait(name, ELLIPSE_SCALE): column(rows, name) for name in ELLIPSE_TRAITS}
    return GradedSet(ELLIPSE_SCALE, [row["text"] for row in rows], column(rows, "overall"), traits)


def ellipse_sample() -> GradedSet:
    """Essays on which no setting was chosen."""
    whole = ellipse()
    places = shuffled(len(whole.essays), 0)
    rows = places[places % TUNED_EVERY > 0][:ELLIPSE_SAMPLE]
    traits = {trait: grades[rows] for trait, grades in whole.traits.items()}
    return GradedSet(whole.scale, whole.texts(rows), whole.grades[rows], traits)


def asap_sample(number: int) -> GradedSet:
    prompt, scale = asap.prompt(number), Scale(*TRAIT_SCALES[number])
    rows = _sample(prompt.rows)
    return GradedSet(
        Scale(*prompt.scale),
        [row["text"] for row in rows],
        column(rows, "score"),
        {Trait(name, scale): column(rows, name) for name in rows[0] if name not in NOT_TRAITS},
        {"prompt": prompt.question, "domain_texts": prompt.sources},
    )


def short_answers(number: int) -> GradedSet:
    """A sample of the training file, and then one of the test file."""
    train, test = (
        _sample([row for row in data.rows(file) if int(row["essay_set"]) == number])
        for file in ("asap_sas/train.csv", "asap_sas/test.csv")
    )
    test = test[:TEST_ANSWERS]
    return GradedSet(
        Scale(0, 3 if number in (1, 2, 5, 6) else 2),
        [row["text"] for row in train + test],
        np.concatenate([column(train, "score1"), column(test, "score")]),
    )


def short_answers_tested(number: int) -> GradedSet:
    """Only the sample of the test file."""
    both = short_answers(number)
    return GradedSet(both.scale, both.essays[SAMPLE:], both.grades[SAMPLE:])


def shuffled(count: int, seed: int) -> Indices:
    return np.random.default_rng(seed).permutation(count)


def _sample(items: Sequence[Item]) -> list[Item]:
    return [items[row] for row in shuffled(len(items), 0)[:SAMPLE]]
