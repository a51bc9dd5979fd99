"""Latent semantic analysis, as a scikit-learn transformer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from lsa_core import limits
from lsa_core.arrays import Matrix, Vector
from lsa_core.errors import InputError
from lsa_core.model_file import Arrays, Header, ModelFile, read_model, write_model
from lsa_core.progress import Progress, portion, silent
from lsa_core.space.cosine import cosines, unit_rows
from lsa_core.space.svd import truncated_svd
from lsa_core.space.terms import Terms
from lsa_core.space.weighting import entropy_weights, unit_length
from lsa_core.space.word_forms import WordForms
from lsa_core.text.frequency import content_weights
from lsa_core.text.language import LANGUAGES, detect_language
from lsa_core.text.words import Tokens, as_texts, tokenize

WEIGHTINGS = ("log-entropy", "none")
# Past this many terms, those of a single passage are left out: they are half of all the terms.
MANY_TERMS = 30_000

Texts = Iterable[str] | Tokens


class NoSpaceError(InputError):
    """The passages are too empty, or too alike, to give even one dimension."""


class SemanticSpace(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A space in which texts lie close together when they are about the same thing.

    dimensions: the most that the space may have; few passages allow fewer.
    weighting: "log-entropy", or "none" to decompose the raw counts of whole words, which also
        turns off `stem`, `normalize`, `power` and `discount_common`.
    vocabulary: the only words to count. They are not stemmed.
    stem: count the forms of a word as one, in `language`, which is detected if it is None.
    normalize: scale each passage to length 1 before the SVD, so that long ones do not dominate.
    power: a text q lies at qᵀTΣ^power. 0 is the plain fold-in; more favours broad themes.
    discount_common: lower the weight of the language's commonest words. A few passages cannot
        show that "what" or "however" says little.
    min_passages: leave out words in fewer passages. None is 1, or 2 for a large vocabulary.
    word_forms: when stemming, still tell "hard" from "hardly" where single words are compared.

    After `fit`: `singular_values_` (Σ), `term_vectors_` (T, a row for each of `words_`),
    `spread_` (how many passages have each word), `terms_` and `language_`.
    """

    # The passages' words stand in for the forms until those are needed.
    _forms: WordForms | Tokens

    def __init__(
        self,
        dimensions: int = 300,
        weighting: str = "log-entropy",
        vocabulary: Sequence[str] | None = None,
        *,
        stem: bool = True,
        language: str | None = None,
        normalize: bool = True,
        power: float = 0.5,
        discount_common: bool = False,
        min_passages: int | None = None,
        word_forms: bool = True,
    ) -> None:
        self.dimensions = dimensions
        self.weighting = weighting
        self.vocabulary = vocabulary
        self.stem = stem
        self.language = language
        self.normalize = normalize
        self.power = power
        self.discount_common = discount_common
        self.min_passages = min_passages
        self.word_forms = word_forms

    def fit(self, passages: Texts, y: object = None, progress: Progress = silent) -> Self:
        """Build the space. Each text is one passage: `text.passages` cuts up whole documents."""
        self.fit_weigh(passages, progress)
        return self

    def fit_transform(
        self, passages: Texts, y: object = None, progress: Progress = silent
    ) -> Matrix:
        return self.fold_in(self.fit_weigh(passages, progress))

    def transform(self, texts: Texts) -> Matrix:
        """A row for each text. One with no known word is all zeros."""
        return self.fold_in(self.weigh(texts))

    def weigh(self, texts: Texts) -> sparse.csr_array:
        """The texts' weighted counts, with a column for each of `words_`."""
        self._check_fitted()
        return self.terms_.weigh(self.terms_.count(tokenize(texts)))

    def fold_in(self, weighted: sparse.csr_array) -> Matrix:
        vectors = weighted @ self.term_vectors_
        vectors *= self._stretch
        return vectors

    def place(self, texts: Texts) -> Matrix:
        """As `transform`, but a text of one word points where that very form of the word does."""
        tokens = tokenize(texts)
        vectors = self.transform(tokens)
        single = np.flatnonzero(tokens.lengths == 1)
        if len(single):
            rows = self.forms.rows([tokens.words[i] for i in tokens.ids[tokens.bounds[single]]])
            single, rows = single[rows >= 0], rows[rows >= 0]
            lengths = np.linalg.norm(vectors[single], axis=1, keepdims=True)
            vectors[single] = lengths * self.forms.directions[rows]
        return vectors

    @property
    def forms(self) -> WordForms:
        """Folded in when first needed, so that a space that only compares texts never pays."""
        if isinstance(tokens := self._forms, Tokens):
            # With M = DΣTᵀ, a word with the counts f lies at fᵀDΣ⁻¹, and D is MTΣ⁻¹.
            passages = self.fold_in(self._as_decomposed(self.weigh(tokens)))
            passages /= self.singular_values_**2
            stems = self.term_vectors_ * self._stretch
            self._forms = WordForms.folded_in(tokens, self.terms_, passages, stems)
            return self._forms
        return tokens

    def word_cosines(self, point: Vector) -> Vector:
        """The cosine of a point with each of `words_`, or 0 for a word of no weight."""
        vectors, stretch = self.term_vectors_, self._stretch
        lengths = np.sqrt(np.einsum("ij,ij,j->i", vectors, vectors, stretch**2))
        return vectors @ (stretch * unit_rows(point)) / np.where(lengths > 1e-6, lengths, np.inf)

    @property
    def _stretch(self) -> Vector:
        power = 0 if self.weighting == "none" else self.power
        return (self.singular_values_**power).astype(np.float32)

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two texts or words; 0 if either has no known word."""
        vectors = self.place([first, second])
        return float(cosines(vectors[0], vectors[1]))

    def fit_weigh(self, passages: Texts, progress: Progress = silent) -> sparse.csr_array:
        """`fit`, and then `weigh` the same passages without counting them again."""
        self._check_settings()
        progress("Counting words", 0)
        tokens = _within_limit(passages)
        is_weighted = self.weighting != "none"
        language = self.language or _language_of(tokens)
        terms, counts = self._count(tokens, language if self.stem and is_weighted else None)
        spellings = terms.spellings(tokens)
        unfolded = tokens if self.word_forms and terms.language else None
        del tokens
        if not counts.nnz:
            raise NoSpaceError("The passages hold no words to build a space from.")
        if is_weighted:
            weights = entropy_weights(counts)
            if self.discount_common:
                weights *= content_weights(spellings, language)
            terms = replace(terms, weights=weights)
        weighted = terms.weigh(counts)
        spread = np.bincount(counts.indices, minlength=len(spellings)).astype(np.int32)
        del counts
        matrix = self._as_decomposed(weighted)
        values, vectors = truncated_svd(matrix, self.dimensions, portion(progress, 0.2, 1))
        if not len(values):
            raise NoSpaceError("No word tells these passages apart, so they make no space.")
        self.terms_, self.words_, self.language_ = terms, spellings, language
        self.singular_values_, self.term_vectors_, self.spread_ = values, vectors, spread
        self._forms = unfolded or WordForms.none(len(values))
        return weighted

    def _as_decomposed(self, weighted: sparse.csr_array) -> sparse.csr_array:
        return unit_length(weighted) if self.normalize and self.weighting != "none" else weighted

    def _count(self, tokens: Tokens, stemmed_as: str | None) -> tuple[Terms, sparse.csr_array]:
        if self.vocabulary is not None:
            terms = Terms.chosen(self.vocabulary)
            return terms, terms.count(tokens)
        terms = Terms.found_in(tokens, stemmed_as)
        counts = terms.count(tokens)
        least = self.min_passages or (2 if len(terms.names) > MANY_TERMS else 1)
        kept = np.flatnonzero(np.bincount(counts.indices) >= least)
        if len(kept) == len(terms.names):
            return terms, counts
        return terms.only(kept), counts[:, kept]

    def _check_settings(self) -> None:
        if not isinstance(self.dimensions, Integral) or self.dimensions < 1:
            raise InputError(f"Dimensions must be a whole number from 1, not {self.dimensions!r}.")
        if self.weighting not in WEIGHTINGS:
            raise InputError(f"The weighting is 'log-entropy' or 'none', not {self.weighting!r}.")
        if self.language is not None and self.language not in LANGUAGES:
            raise InputError(f"The language must be a code such as 'en', not {self.language!r}.")

    def _check_fitted(self) -> None:
        # scikit-learn's own check takes longer than folding in an essay.
        if not hasattr(self, "term_vectors_"):
            raise NotFittedError("This SemanticSpace is not built yet. Call fit first.")

    @property
    def _n_features_out(self) -> int:
        return len(self.singular_values_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def save(self, file: ModelFile) -> None:
        write_model(file, "space", *self.to_arrays())

    @classmethod
    def load(cls, file: ModelFile) -> Self:
        return cls.from_arrays(*read_model(file, "space"))

    def to_arrays(self) -> tuple[Header, Arrays]:
        """What a model file needs. The arrays' names start with "space_"."""
        self._check_fitted()
        settings = {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in self.get_params().items()
        }
        if self.vocabulary is not None:
            settings["vocabulary"] = self.words_
        header = {
            "settings": settings,
            "terms": self.terms_.names,
            "words": self.words_ if self.terms_.language else None,
            "stemmed_as": self.terms_.language,
            "language": self.language_,
        }
        arrays = {
            "space_values": self.singular_values_,
            "space_vectors": self.term_vectors_,
            "space_spread": self.spread_,
        }
        if self.terms_.weights is not None:
            arrays["space_weights"] = self.terms_.weights
        if self.forms.words:
            header["forms"], arrays["space_forms"] = self.forms.words, self.forms.directions
        return header, arrays

    @classmethod
    def from_arrays(cls, header: Header, arrays: Arrays) -> Self:
        space = cls(**header["settings"])
        weights = None if space.weighting == "none" else arrays["space_weights"]
        space.terms_ = Terms(header["terms"], header["stemmed_as"], weights)
        space.language_ = header["language"]
        space.words_ = header["words"] or header["terms"]
        space.singular_values_ = arrays["space_values"]
        space.term_vectors_ = arrays["space_vectors"]
        space.spread_ = arrays["space_spread"]
        space._forms = WordForms.none(len(space.singular_values_))
        if "forms" in header:
            space._forms = WordForms(header["forms"], arrays["space_forms"])
        return space


def _within_limit(passages: Texts) -> Tokens:
    texts = passages if isinstance(passages, Tokens) else as_texts(passages)
    if len(texts) > limits.PASSAGES:
        raise InputError(
            f"There are {len(texts):,} passages, and the limit is {limits.PASSAGES:,}. "
            "Use fewer or shorter texts."
        )
    return tokenize(texts)


def _language_of(tokens: Tokens) -> str:
    sample = tokens.ids[:: 1 + len(tokens.ids) // 1000].tolist()
    return detect_language(" ".join(tokens.words[word] for word in sample))
