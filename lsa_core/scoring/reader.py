"""All that is learned from a class's essays without their grades, and essays as read by it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices
from lsa_core.errors import InputError
from lsa_core.progress import Progress, portion
from lsa_core.scoring.basis import Basis
from lsa_core.scoring.classic import DIMENSIONS
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.neighbours import AUTHOR, FAMILY, WORDING, Places
from lsa_core.scoring.sampling import even_sample
from lsa_core.scoring.style import StyleReader
from lsa_core.screening.hashing import Hashes, joined, scrambled
from lsa_core.screening.screen import author_hashes, sample_of
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.passages import passages
from lsa_core.text.words import Tokens, tokenize

# Shorter answers than this are often the same by chance, and are then good evidence.
FEWEST_WORDS_OF_A_DUPLICATE = 10
# With more dimensions than this share of the passages, new essays get far higher cosines than
# those that built the space.
_DIMENSIONS_PER_PASSAGE = 0.25
_MOST_FOR_NORMS = 3000

Authors = Sequence[Hashable | None] | None


@dataclass(frozen=True)
class Reader:
    space: SemanticSpace
    style: StyleReader | None
    basis: Basis | None

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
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
        background = [passage for document in domain_texts for passage in passages(document)]
        everything = tokenize([*texts, *background])
        tokens = everything.take(np.arange(len(texts))) if background else everything
        if not len(tokens.ids):
            raise InputError(
                "The essays hold no words that count. Check that they are the right ones."
            )
        dimensions = int(np.clip(len(everything) * _DIMENSIONS_PER_PASSAGE, 2, max(DIMENSIONS)))
        space = SemanticSpace(
            dimensions, stem=True, language=language, normalize=True, power=0, min_passages=1
        ).fit(everything, progress=portion(progress, 0, 0.6))
        places, wordings = _place(space, tokens, authors)
        if not with_style:
            return cls(space, None, None), Essays.without_style(places)
        progress("Measuring style", 0.6)
        given = [prompt, *sample_of(background)]
        style, styles = StyleReader.fit(
            texts, tokens, wordings, given, language, mechanics=mechanics
        )
        sample = even_sample(len(texts), _MOST_FOR_NORMS)
        basis = Basis.fit(style, styles.take(sample), places.positions[sample])
        return cls(space, style, basis), Essays(places, styles)

    def read(self, texts: Sequence[str], authors: Authors = None) -> Essays:
        tokens = tokenize(texts)
        places, wordings = _place(self.space, tokens, authors)
        if not self.style:
            return Essays.without_style(places)
        return Essays(places, self.style.read(texts, tokens, wordings))


def _place(space: SemanticSpace, tokens: Tokens, authors: Authors) -> tuple[Places, Hashes]:
    weighted, words = space.weigh(tokens), tokens.lengths
    wordings = _wordings(weighted, words)
    ties = np.zeros((len(words), FAMILY + 1), np.uint64)
    ties[:, WORDING] = wordings * (words >= FEWEST_WORDS_OF_A_DUPLICATE)
    ties[:, AUTHOR] = author_hashes(authors, len(words))
    return Places(space.fold_in(weighted), words, ties), wordings


def _wordings(weighted: sparse.csr_array, words: Indices) -> Hashes:
    """A number that is the same for essays of the same length with the same terms."""
    totals = np.zeros(weighted.nnz + 1, np.uint64)
    np.cumsum(scrambled(weighted.indices.astype(np.uint64) + np.uint64(1)), out=totals[1:])
    return joined(np.diff(totals[weighted.indptr]), words.astype(np.uint64))
