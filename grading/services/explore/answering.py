"""Answers from a course's space. The web server imports this only when it is first asked one."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np
from django.db.models import Model, QuerySet

from grading.models import CourseSpace, DomainText, Essay
from grading.services.explore.building import ESSAY, TEXT
from grading.services.marks import anonymity
from grading.services.modelling import model_files
from lsa_core.applications.corpus import Corpus
from lsa_core.applications.index import Index, best
from lsa_core.applications.outline import Passage
from lsa_core.applications.plots import Pin, pins
from lsa_core.applications.similarity import ScoredWords, nearest_words
from lsa_core.applications.word_maps import NEIGHBOURS, word_map
from lsa_core.errors import InputError
from lsa_core.text.sentences import sentence_spans

RESULTS = 8
# Below this a match is chance.
WEAKEST_MATCH = 0.1
EXCERPT_CHARACTERS = 400
OPENING_CHARACTERS = 50
MAP_WIDTH, MAP_HEIGHT = 380, 340
SHARED_WORDS = 12

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class FoundPassage:
    source: DomainText
    section: str
    text: str
    match: float

    @property
    def opening(self) -> str:
        """Enough of it to find its place in the reading."""
        return self.text.partition("\n")[0][:OPENING_CHARACTERS]


@dataclass(frozen=True)
class MatchingEssay:
    essay: Essay
    excerpt: str
    match: float


@dataclass(frozen=True)
class WordMap:
    """The first pin is the word's own."""

    neighbours: ScoredWords
    pins: list[Pin]
    width: int = MAP_WIDTH
    height: int = MAP_HEIGHT


@dataclass(frozen=True)
class TextSimilarity:
    cosine: float
    shared_words: list[str]

    @property
    def verdict(self) -> str:
        if self.cosine >= 0.7:
            return "Very close in meaning"
        if self.cosine >= 0.4:
            return "On the same subject"
        return "Loosely related" if self.cosine >= 0.2 else "Hardly related"


@dataclass(frozen=True)
class Explorer:
    corpus: Corpus

    def passages(self, query: str, readable: QuerySet[DomainText]) -> list[FoundPassage]:
        return [
            FoundPassage(source, passage.section, passage.text, match)
            for source, passage, match in self._search(query, TEXT, readable.only("title"))
        ]

    def essays(self, query: str, readable: QuerySet[Essay]) -> list[MatchingEssay]:
        return [
            MatchingEssay(essay, self._excerpt(query, anonymity.text_shown(essay)), match)
            for essay, _, match in self._search(query, ESSAY, readable)
        ]

    def word_map(self, word: str) -> WordMap:
        self._check_known(word, f"“{word}”")
        neighbours = nearest_words(self.corpus.space, word, NEIGHBOURS)
        if not neighbours:
            raise InputError(f"No other word in the course is near “{word}”.")
        labels = [word, *(neighbour for neighbour, _ in neighbours)]
        places = word_map(self.corpus.space, labels)
        return WordMap(neighbours, pins(labels, places, MAP_WIDTH, MAP_HEIGHT))

    def compare(self, first: str, second: str) -> TextSimilarity:
        space = self.corpus.space
        self._check_known(first, "The first text")
        self._check_known(second, "The second text")
        shared = space.weigh([first, second]).toarray().min(axis=0)
        shared_words = [space.words_[column] for column in best(shared, SHARED_WORDS)]
        return TextSimilarity(space.similarity(first, second), shared_words)

    def _check_known(self, text: str, name: str) -> None:
        if not self.corpus.space.transform([text]).any():
            raise InputError(
                f"{name} cannot be placed: the course's readings and essays never use its words, "
                "or use them everywhere. Try a word from the subject."
            )

    @cached_property
    def _titles(self) -> np.ndarray:
        return np.array([passage.title for passage in self.corpus.passages])

    def _search(
        self, query: str, kind: str, readable: QuerySet[Row]
    ) -> list[tuple[Row, Passage, float]]:
        """Rows that are gone, or that this person may not read, are left out."""
        matches = self.corpus.index.match([query])[0]
        matches *= np.strings.startswith(self._titles, kind) & (matches >= WEAKEST_MATCH)
        places = best(matches, RESULTS)
        ids = [int(self._titles[place].removeprefix(kind)) for place in places]
        rows = readable.in_bulk(ids)
        return [
            (rows[pk], self.corpus.passages[place], float(matches[place]))
            for pk, place in zip(ids, places, strict=True)
            if pk in rows
        ]

    def _excerpt(self, query: str, text: str) -> str:
        """The essay's sentence that is nearest to the query."""
        space = self.corpus.space
        sentences = [text[start:end] for start, end in sentence_spans(text, space.language_)]
        nearest = sentences[Index.within(space, sentences).match([query]).argmax()]
        return nearest if len(nearest) <= EXCERPT_CHARACTERS else f"{nearest[:EXCERPT_CHARACTERS]}…"


def explorer(space: CourseSpace) -> Explorer:
    """A space whose file is lost or damaged is dropped, and so built again."""
    try:
        return _explorer(space.file.name)
    except model_files.UNUSABLE as error:
        space.delete()
        raise InputError("The search is being prepared again. Try in a moment.") from error


@lru_cache(maxsize=4)
def _explorer(name: str) -> Explorer:
    return Explorer(Corpus.load(model_files.contents(name)))
