"""How alike words and texts are."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from lsa_core.applications.index import best
from lsa_core.arrays import Matrix, Vector
from lsa_core.errors import InputError
from lsa_core.space.cosine import cosines, unit_rows
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.space.word_forms import FEWEST_PASSAGES
from lsa_core.text.words import as_texts, words

# Words of too few passages would crowd out truer neighbours, and are left out if this many remain.
ENOUGH_WORDS = 150
# Lighter words, such as "who", are near to everything.
LEAST_WEIGHT = 0.15

ScoredWords = list[tuple[str, float]]


def directions(space: SemanticSpace, texts: Sequence[str]) -> Matrix:
    """A vector of length 1 for each text. One that the space cannot place is refused by name."""
    texts = as_texts(texts)
    vectors = space.place(texts)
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
    """The nearest form of each of the nearest stems, but for the stems in the `own` texts."""
    taken = set(space.terms_.columns(words(" ".join(own))).tolist())
    nearest: ScoredWords = []
    for word, stem, cosine in _ranked(space, point):
        if len(nearest) == count:
            break
        if stem not in taken:
            taken.add(stem)
            nearest.append((word, cosine))
    return nearest


def analogy(space: SemanticSpace, a: str, b: str, c: str, count: int = 5) -> ScoredWords:
    """`a` is to `b` as `c` is to what? The words nearest to b − a + c."""
    first, second, third = directions(space, [a, b, c])
    point = second - first + third
    stems_of_a, stems_of_b = (space.terms_.columns(words(text)).tolist() for text in (a, b))
    if stems_of_a != stems_of_b:
        return words_near(space, point, count, [a, b, c])
    # "Walk" is to "walked" asks for another form of `c`, so its stem stays in.
    given = words(f"{a} {b} {c}")
    ranked = _ranked(space, point)
    return list(islice(((word, cosine) for word, _, cosine in ranked if word not in given), count))


def _ranked(space: SemanticSpace, point: Vector) -> Iterator[tuple[str, int, float]]:
    """Each word that is worth listing, with its stem's column and its cosine, nearest first."""
    listed = space.spread_ >= FEWEST_PASSAGES
    if listed.sum() < ENOUGH_WORDS:
        listed[:] = True
    if space.terms_.weights is not None:
        listed &= space.terms_.weights >= LEAST_WEIGHT
    forms = space.forms
    stems_of_forms = space.terms_.columns(forms.words)
    of_stems = space.word_cosines(point)
    of_stems[stems_of_forms] = 0
    spellings = [*space.words_, *forms.words]
    stems = np.concatenate([np.arange(len(of_stems)), stems_of_forms])
    scores = np.concatenate([of_stems, forms.directions @ unit_rows(point)]) * listed[stems]
    for at in best(scores, len(scores)):
        if not spellings[at].isdigit():
            yield spellings[at], int(stems[at]), min(float(scores[at]), 1.0)
