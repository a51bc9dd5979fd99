"""How alike words and texts are. To a space, a word is a text of one word."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from lsa_core.applications.index import best
from lsa_core.arrays import Matrix, Vector
from lsa_core.errors import InputError
from lsa_core.space.cosine import cosines, unit_rows
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.words import as_texts, words

# The words of a passage or two all lie in one spot, and would crowd out truer neighbours.
# They are left out wherever there are enough others.
FEWEST_PASSAGES = 4
ENOUGH_WORDS = 150
# Lighter words, such as "who", are near to everything.
LEAST_WEIGHT = 0.15

ScoredWords = list[tuple[str, float]]


def directions(space: SemanticSpace, texts: Sequence[str]) -> Matrix:
    """A vector of length 1 for each text. One that the space cannot place is refused by name."""
    texts = as_texts(texts)
    vectors = space.transform(texts)
    if unknown := [text for text, vector in zip(texts, vectors, strict=True) if not vector.any()]:
        named = ", ".join(f"'{text[:40]}'" for text in unknown[:10])
        raise InputError(
            f"The space cannot place {named}: the words are not in its texts, or are too common."
        )
    return unit_rows(vectors)


def similarity_matrix(space: SemanticSpace, texts: Sequence[str]) -> Matrix:
    """The cosine of each word or text with each other."""
    vectors = directions(space, texts)
    return cosines(vectors, vectors)


def relatedness(space: SemanticSpace, concepts: Sequence[str]) -> Vector:
    """Each concept's mean cosine with the others. The lowest is the odd one out."""
    if len(concepts) < 2:
        raise InputError("Give at least two concepts to relate.")
    return (similarity_matrix(space, concepts).sum(axis=1) - 1) / (len(concepts) - 1)


def word_in_text(space: SemanticSpace, word: str, text: str) -> float:
    """How much the space expects the word in the text: their rebuilt cell, as a cosine."""
    directions(space, [word, text])
    plain = space.weigh([word, text]) @ space.term_vectors_
    root = np.sqrt(space.singular_values_)
    # The word's row of T√Σ, and the text's row of D√Σ.
    return float(cosines(plain[0] * root, plain[1] / root))


def nearest_words(space: SemanticSpace, text: str, count: int = 10) -> ScoredWords:
    """The words nearest to a word or text, but for its own, numbers and very rare ones."""
    return words_near(space, directions(space, [text])[0], count, [text])


def words_near(space: SemanticSpace, point: Vector, count: int, own: Sequence[str]) -> ScoredWords:
    scores = space.word_cosines(point)
    columns = space.terms_.columns(words(" ".join(own)))
    scores[columns[columns >= 0]] = 0
    if space.terms_.weights is not None:
        scores[space.terms_.weights < LEAST_WEIGHT] = 0
    attested = space.spread_ >= FEWEST_PASSAGES
    if attested.sum() >= ENOUGH_WORDS:
        scores[~attested] = 0
    ranked = ((space.words_[i], min(float(scores[i]), 1.0)) for i in best(scores, len(scores)))
    return list(islice((pair for pair in ranked if not pair[0].isdigit()), count))


def analogy(space: SemanticSpace, a: str, b: str, c: str, count: int = 5) -> ScoredWords:
    """`a` is to `b` as `c` is to what? The words nearest to b − a + c."""
    first, second, third = directions(space, [a, b, c])
    return words_near(space, second - first + third, count, [a, b, c])
