"""How a space's vocabulary grows with its reading (Landauer and Dumais, 1997)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsa_core.applications.plots import curve_svg
from lsa_core.applications.quizzes import Question, accuracy, synonym_scores
from lsa_core.errors import InputError
from lsa_core.progress import Progress, portion, silent
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.words import Tokens, tokenize, words

SHARES_READ = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Growth:
    words_read: list[int]
    accuracies: list[float]
    # After reading everything, but meeting the tested words only in the first share of it.
    indirect_accuracy: float

    @property
    def indirect_share(self) -> float | None:
        """The share of the gain that came from passages lacking the word, if there was a gain."""
        gain = self.accuracies[-1] - self.accuracies[0]
        return (self.indirect_accuracy - self.accuracies[0]) / gain if gain > 0 else None

    def svg(self) -> str:
        read, right = np.array(self.words_read, dtype=float), np.array(self.accuracies)
        return curve_svg(read, right, "Words read", "Share of synonyms right", int(right.argmax()))


def vocabulary_growth(
    passages: Sequence[str],
    test: Sequence[Question],
    dimensions: int = 300,
    progress: Progress = silent,
) -> Growth:
    """Take a synonym test after reading more and more of the passages, in a shuffled order."""
    if len(passages) * SHARES_READ[0] < 2:
        raise InputError(f"Growth needs at least {2 / SHARES_READ[0]:.0f} passages to read.")
    if all(question.answer is None for question in test):
        raise InputError("The test has no answers to measure growth by. Add a column 'answer'.")
    reading = tokenize(passages).take(np.random.default_rng(0).permutation(len(passages)))
    counts = [round(share * len(reading)) for share in SHARES_READ]
    accuracies = []
    for count, share in zip(counts, SHARES_READ, strict=True):
        step = portion(progress, share / 3, 2 * share / 3)
        space = SemanticSpace(dimensions).fit(reading.take(range(count)), progress=step)
        accuracies.append(accuracy(test, synonym_scores(space, test)))

    tested = space.terms_.columns(words(" ".join(question.text for question in test)))
    is_tested = np.isin(space.terms_.columns(reading.words), tested[tested >= 0])
    kept = ~is_tested[reading.ids]
    kept[: reading.bounds[counts[0]]] = True
    lacking = Tokens(reading.words, reading.ids[kept], np.append(0, kept.cumsum())[reading.bounds])
    space = SemanticSpace(dimensions).fit(lacking, progress=portion(progress, 2 / 3, 1))
    indirect = accuracy(test, synonym_scores(space, test))
    return Growth(reading.bounds[counts].tolist(), accuracies, indirect)
