"""Passages kept with their space, to search them by meaning."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from typing import Self

import numpy as np

from lsa_core.applications.index import Index, best
from lsa_core.applications.outline import Documents, Passage, document_passages
from lsa_core.arrays import Vector
from lsa_core.errors import InputError
from lsa_core.model_file import Arrays, Header, ModelFile, read_model, write_model
from lsa_core.progress import Progress, silent
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.words import as_texts


@dataclass(frozen=True)
class Match:
    passage: Passage
    score: float


@dataclass(frozen=True)
class Corpus:
    passages: list[Passage]
    index: Index

    @classmethod
    def of_documents(cls, documents: Documents, space: SemanticSpace | None = None) -> Self:
        """Cut (title, text) pairs into passages, and build their space."""
        return cls.of_passages(document_passages(documents), space)

    @classmethod
    def of_texts(cls, texts: Sequence[str], space: SemanticSpace | None = None) -> Self:
        """Take each text whole. Its title is its number, from 1."""
        numbered = enumerate(as_texts(texts), start=1)
        return cls.of_passages([Passage(str(number), "", text) for number, text in numbered], space)

    @classmethod
    def of_passages(
        cls,
        passages: list[Passage],
        space: SemanticSpace | None = None,
        progress: Progress = silent,
    ) -> Self:
        """`space` gives the settings, and is fitted here."""
        return cls(passages, Index.build([p.with_heading for p in passages], space, progress))

    @property
    def space(self) -> SemanticSpace:
        return self.index.space

    def search(self, query: str, count: int = 10) -> list[Match]:
        """The passages nearest in meaning, whether or not they share a word with the query."""
        return best_matches(self.passages, self.index.match([query])[0], count)

    def recommend(self, liked: Sequence[str], count: int = 10) -> list[Match]:
        """Passages like the liked texts, leaving out those texts themselves."""
        if not len(liked):
            raise InputError("Give at least one liked text.")
        matches = self.index.match(liked).clip(min=0)
        # The root mean square lets two different tastes each be served.
        scores = np.sqrt(np.mean(matches**2, axis=0))
        known = _squeezed("\0".join(liked))
        ranked = best_matches(self.passages, scores, len(scores))
        return list(islice((m for m in ranked if _squeezed(m.passage.text) not in known), count))

    def save(self, file: ModelFile) -> None:
        """`SemanticSpace.load` opens the same file."""
        write_model(file, "space", *self.to_arrays())

    @classmethod
    def load(cls, file: ModelFile) -> Self:
        header, arrays = read_model(file, "space")
        if "passages" not in header:
            raise InputError("This space was saved without its passages. Make it with 'lsa build'.")
        return cls.from_arrays(header, arrays)

    def to_arrays(self) -> tuple[Header, Arrays]:
        header, arrays = self.index.to_arrays()
        return header | {"passages": [astuple(passage) for passage in self.passages]}, arrays

    @classmethod
    def from_arrays(cls, header: Header, arrays: Arrays) -> Self:
        passages = [Passage(*fields) for fields in header["passages"]]
        return cls(passages, Index.from_arrays(header, arrays))


def best_matches(passages: Sequence[Passage], scores: Vector, count: int) -> list[Match]:
    return [Match(passages[number], float(scores[number])) for number in best(scores, count)]


def _squeezed(text: str) -> str:
    return "".join(text.split())
