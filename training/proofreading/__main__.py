"""Remake the proofreader's weights: `python -m training.proofreading`.

It reads the public data sets, needs `lsa download` first, and takes about 15 minutes and 6 GB.
"""

import json
import random
from collections.abc import Sequence

import numpy as np

from benchmarks import realec
from lsa_core.arrays import Matrix
from lsa_core.proofreading.edits import EDITS
from lsa_core.proofreading.judge import JUDGE
from lsa_core.proofreading.tagger import WEIGHTS, Tagger
from training.proofreading import network, prose, verdicts
from training.proofreading.damage import damaged
from training.proofreading.examples import Examples, Standard, as_marked, with_errors

TOKENS = 1_500_000
# The correct sentences among the learners' are damaged this many times over.
DAMAGINGS = 3
REMINDERS, RUN_ONS = 4000, 1200


def main() -> None:
    chance = random.Random(0)
    sentences = with_errors(prose.correct_sentences(TOKENS, chance), chance)
    standard = Standard.of(sentences[:1000])
    print("Reading the damaged prose", flush=True)
    made_up = Examples.read(sentences, standard)
    print("Fitting the tagger", flush=True)
    untrained = network.untrained_layers(made_up.vectors.shape[1], len(EDITS))
    save(network.fitted(untrained, made_up, passes=3, rate=2e-3), made_up, standard)


def save(general: Sequence[Matrix], made_up: Examples, standard: Standard) -> None:
    """Adapt the tagger to learners, and fit the judge on writing that it has not seen."""
    learners = realec.sentences("fit")
    halves = learners[::2], learners[1::2]
    read = [learners_examples(half, standard) for half in halves]
    reminders = reminders_of(made_up, standard)
    print("Fitting the judge", flush=True)
    cases = []
    for seen, unseen in zip(read, reversed(halves), strict=True):
        cases += verdicts.of_learners(unseen, adapted(general, seen, reminders, standard))
    tagger = adapted(general, Examples.joined(*read), reminders, standard)
    weights = verdicts.fitted_judge(cases + verdicts.of_edited_prose(tagger))

    WEIGHTS.parent.mkdir(exist_ok=True)
    layers = {name: getattr(tagger, name).astype(np.float16) for name in ("own", "around", "out")}
    np.savez_compressed(WEIGHTS, edits=np.array(EDITS), **layers)
    JUDGE.write_text(json.dumps(weights, indent=1, sort_keys=True) + "\n", encoding="utf-8")


def learners_examples(learners: Sequence[realec.Sentence], standard: Standard) -> Examples:
    correct = prose.usable(each.text for each in learners if not any(each.wrong))
    spoilt = with_errors(correct * DAMAGINGS, random.Random(0))
    return Examples.read(as_marked(learners) + spoilt, standard)


def reminders_of(made_up: Examples, standard: Standard) -> Examples:
    """Made-up errors to see beside the learners' own, which do not say how they are mended."""
    chance = random.Random(0)
    pairs = chance.sample(prose.neighbouring_sentences(), RUN_ONS)
    run_ons = Examples.read([damaged(*pair, chance, joining=1) for pair in pairs], standard)
    return Examples.joined(made_up.take(np.arange(REMINDERS)), run_ons)


def adapted(
    general: Sequence[Matrix], learners: Examples, reminders: Examples, standard: Standard
) -> Tagger:
    first, *rest = network.fitted(
        general, Examples.joined(learners, reminders), passes=4, rate=8e-4
    )
    return Tagger(standard.folded_into(first), *rest)


if __name__ == "__main__":
    main()
