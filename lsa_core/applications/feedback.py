"""Feedback that needs no grades: what an essay covers, where it jumps, and what to read next."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lsa_core.applications.coherence import Break, breaks
from lsa_core.applications.corpus import Corpus
from lsa_core.applications.coverage import COVERED, KeyWords
from lsa_core.applications.outline import Documents, Passage, topics
from lsa_core.applications.readings import choose_readings, passage_levels, reading_levels
from lsa_core.arrays import Indices, Vector
from lsa_core.model_file import Arrays, Header, ModelFile, read_model, under, write_model
from lsa_core.space.semantic_space import NoSpaceError, SemanticSpace
from lsa_core.text.words import as_texts

READINGS = 3


@dataclass(frozen=True)
class Coverage:
    """`strength` runs from 0 to 1, and a section is covered from one half.

    `sentence` is the one in the essay that covers it, and is empty if none does.
    """

    title: str
    strength: float
    covered: bool
    sentence: str = ""


@dataclass(frozen=True)
class Feedback:
    """`breaks` are places to check, and no verdict: in real essays most are false."""

    coverage: list[Coverage]
    breaks: list[Break]
    readings: list[Passage]


@dataclass(frozen=True)
class Syllabus:
    """The domain texts' passages in a space of their own, each with its section and level."""

    titles: list[str]
    corpus: Corpus
    sections: Indices
    levels: Vector

    @classmethod
    def build(cls, domain_texts: Documents) -> Self:
        found = topics(domain_texts)
        passages = [passage for topic in found for passage in topic.passages]
        corpus = Corpus.of_passages(passages, SemanticSpace(discount_common=True, word_forms=False))
        return cls(
            titles=[topic.title for topic in found],
            corpus=corpus,
            sections=np.repeat(np.arange(len(found)), [len(topic.passages) for topic in found]),
            levels=passage_levels(passages, corpus.space.language_),
        )

    @cached_property
    def _key_words(self) -> KeyWords:
        return KeyWords.of(self.corpus, self.sections)

    def review(self, essay: str) -> tuple[list[Coverage], list[Passage]]:
        """The essay's coverage of each section, and the passages that it should read next."""
        strengths, sentences = self._key_words.evidence(essay)
        coverage = []
        for section, title in enumerate(self.titles):
            best = np.where(self.sections == section, strengths, -1).argmax()
            strength = round(float(strengths[best]), 3)
            coverage.append(Coverage(title, strength, strength >= COVERED, sentences[best]))
        level = reading_levels([essay], self.corpus.space.language_)[0]
        closeness = self.corpus.index.match([essay])[0]
        chosen = choose_readings(closeness, strengths, self.levels, level, self.sections, READINGS)
        return coverage, [self.corpus.passages[number] for number in chosen]

    def to_arrays(self) -> tuple[Header, Arrays]:
        corpus, arrays = self.corpus.to_arrays()
        header = {"titles": self.titles, "corpus": corpus}
        return header, arrays | {"sections": self.sections, "levels": self.levels}

    @classmethod
    def from_arrays(cls, header: Header, arrays: Arrays) -> Self:
        corpus = Corpus.from_arrays(header["corpus"], arrays)
        return cls(header["titles"], corpus, arrays["sections"], arrays["levels"])


@dataclass(frozen=True)
class Guide:
    """Coverage and readings rest on the domain texts alone. Coherence learns from essays too."""

    syllabus: Syllabus | None
    space: SemanticSpace | None

    @classmethod
    def build(cls, domain_texts: Documents, essays: Sequence[str] = ()) -> Self:
        syllabus = space = None
        with suppress(NoSpaceError):
            syllabus = Syllabus.build(domain_texts)
        passages = [passage.text for passage in syllabus.corpus.passages] if syllabus else []
        texts = passages + as_texts(essays)
        with suppress(NoSpaceError):
            # Words of one essay alone would be placed by that essay, and so vouch for it.
            space = SemanticSpace(discount_common=True, min_passages=2, word_forms=False).fit(texts)
        return cls(syllabus, space)

    @property
    def sections(self) -> list[str]:
        return self.syllabus.titles if self.syllabus else []

    def review(self, essay: str) -> tuple[list[Coverage], list[Passage]]:
        return self.syllabus.review(essay) if self.syllabus else ([], [])

    def feedback(self, essay: str) -> Feedback:
        coverage, readings = self.review(essay)
        return Feedback(coverage, breaks(self.space, essay), readings)

    def save(self, file: ModelFile) -> None:
        header: Header = {"syllabus": None, "space": None}
        arrays: Arrays = {}
        for name, part in (("syllabus", self.syllabus), ("space", self.space)):
            if part is not None:
                header[name], own = part.to_arrays()
                arrays |= {f"{name}.{key}": array for key, array in own.items()}
        write_model(file, "guide", header, arrays)

    @classmethod
    def load(cls, file: ModelFile) -> Self:
        header, arrays = read_model(file, "guide")
        syllabus, space = header["syllabus"], header["space"]
        return cls(
            syllabus and Syllabus.from_arrays(syllabus, under(arrays, "syllabus.")),
            space and SemanticSpace.from_arrays(space, under(arrays, "space.")),
        )
