"""All that is learned from a class's essays without their grades, and essays as read by it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, even_sample
from lsa_core.features.feature_set import FeatureSet
from lsa_core.features.style import Styles, StyleVectorizer
from lsa_core.progress import Progress, portion
from lsa_core.scoring.classic import DIMENSIONS
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.neighbours import AUTHOR, FAMILY, WORDING, EssayPoints
from lsa_core.scoring.preprocessing import Authors, CountedText
from lsa_core.screening.screen import author_hashes, sample_of
from lsa_core.space.semantic_space import NoSpaceError, SemanticSpace
from lsa_core.text.hashing import Hashes, joined, scrambled
from lsa_core.text.passages import passages
from lsa_core.text.words import tokenize

# Shorter answers than this are often the same by chance, and are then good evidence.
FEWEST_WORDS_OF_A_DUPLICATE = 10
# With more dimensions than this share of the passages, new essays get far higher cosines than
# those that built the space.
_DIMENSIONS_PER_PASSAGE = 0.25
_MOST_FOR_NORMS = 3000
_NOTHING_TO_LEARN = (
    "The essays have no words of their own that tell them apart. "
    "Check that the right text was read, and that it is not the prompt or a reading."
)


@dataclass(frozen=True)
class Vectorizer:
    space: SemanticSpace
    style: StyleVectorizer | None
    basis: FeatureSet | None

    @classmethod
    def fit(
        cls,
        counted: CountedText,
        authors: Authors,
        *,
        domain_texts: Sequence[str],
        prompt: str,
        language: str,
        with_style: bool,
        mechanics: bool,
        progress: Progress,
    ) -> tuple[Self, Essays]:
        """Learn from the class's essays, and read them."""
        texts = counted.texts
        background = [passage for document in domain_texts for passage in passages(document)]
        everything = tokenize([*texts, *background])
        tokens = everything.take(np.arange(len(texts))) if background else everything
        dimensions = int(np.clip(len(everything) * _DIMENSIONS_PER_PASSAGE, 2, max(DIMENSIONS)))
        space = SemanticSpace(
            dimensions,
            # English has few endings, and they say as much about the writing as they hide.
            stem=language != "en",
            language=language,
            normalize=True,
            power=0,
            discount_common=False,
            min_passages=1,
        )
        try:
            weighted = space.fit_weigh(everything, portion(progress, 0, 0.6))[: len(texts)]
        except NoSpaceError as error:
            raise NoSpaceError(_NOTHING_TO_LEARN) from error
        if not weighted.nnz:
            raise NoSpaceError(_NOTHING_TO_LEARN)
        points, wordings = _place(space, weighted, tokens.lengths, authors)
        informative = counted.whole & (points.words > 0)
        if not with_style:
            return cls(space, None, None), Essays(points, Styles.unread(len(points)), informative)
        progress("Measuring style", 0.6)
        given = [prompt, *sample_of(background)]
        style, styles = StyleVectorizer.fit(
            counted, tokens, wordings, given, language, mechanics=mechanics
        )
        essays = Essays(points, styles, informative)
        norms = essays.take(even_sample(len(texts), _MOST_FOR_NORMS))
        return cls(
            space, style, FeatureSet.fit(style, norms.styles, norms.points.positions)
        ), essays

    def read(self, counted: CountedText, authors: Authors = None) -> Essays:
        tokens = tokenize(counted.texts)
        points, wordings = _place(self.space, self.space.weigh(tokens), tokens.lengths, authors)
        if not self.style:
            return Essays(points, Styles.unread(len(points)), counted.whole)
        return Essays(points, self.style.read(counted, tokens, wordings), counted.whole)


def _place(
    space: SemanticSpace, weighted: sparse.csr_array, words: Indices, authors: Authors
) -> tuple[EssayPoints, Hashes]:
    wordings = _wordings(weighted, words)
    relations = np.zeros((len(words), FAMILY + 1), np.uint64)
    relations[:, WORDING] = wordings * (words >= FEWEST_WORDS_OF_A_DUPLICATE)
    relations[:, AUTHOR] = author_hashes(authors, len(words))
    return EssayPoints(space.fold_in(weighted), words, relations), wordings


def _wordings(weighted: sparse.csr_array, words: Indices) -> Hashes:
    """A number that is the same for essays of the same length with the same terms."""
    totals = np.zeros(weighted.nnz + 1, np.uint64)
    np.cumsum(scrambled(weighted.indices.astype(np.uint64) + np.uint64(1)), out=totals[1:])
    return joined(np.diff(totals[weighted.indptr]), words.astype(np.uint64))
