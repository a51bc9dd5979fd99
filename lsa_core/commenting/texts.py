"""A text as it is compared with others: its words, its passages and its errors."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import accumulate, pairwise
from math import log, sqrt
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.neural.encoder import WIDTH
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.reading import Reading
from lsa_core.proofreading.tokens import tokens_within
from lsa_core.text.sentences import Span, paragraph_spans, sentences_within
from lsa_core.text.stems import stems
from lsa_core.text.words import words

if TYPE_CHECKING:
    from scipy import sparse

TERM_BUCKETS = 2**16
# A comment on more words and signs than this is about what they say.
FEW_WORDS = 6
# A selection that has this share of a passage was meant for all of it.
_NEARLY_ALL = 0.8
# The writer speaks of themself, of us or to the reader, quotes, asks, or gives a number.
_VOICES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (r"\b(i|my|me)\b", r"\b(we|our|us)\b", r"\byour?\b", '["“„«]', r"[?？]", r"\d")
]
# Shorter stems are mostly those of function words.
_CONTENT_LETTERS = 5


class CommentScope(Enum):
    """How much of a text a comment is on."""

    WORDS = auto()
    SENTENCE = auto()
    PARAGRAPH = auto()
    WHOLE = auto()


class Passages(NamedTuple):
    """A text's sentences, its paragraphs or the whole of it, with a row for each."""

    spans: list[Span]
    places: Matrix
    # Zero where the encoder has not read it.
    vectors: Matrix
    # Its stems and each pair of them, with unit length.
    terms: "sparse.csr_array"
    voices: Matrix
    # How far it repeats the words of the rest of its text, in standard deviations.
    echoes: Vector


class Text:
    """It depends on no other text and on no comment, so it may be kept."""

    def __init__(
        self,
        text: str,
        language: str = "en",
        reading: Reading | None = None,
        corrections: Sequence[Correction] = (),
    ) -> None:
        self._text, self._language, self._reading = text, language, reading
        self.corrections = corrections
        paragraphs = (sentences_within(text, span, language) for span in paragraph_spans(text))
        self._paragraphs = [sentences for sentences in paragraphs if sentences]
        self.sentences = [each for paragraph in self._paragraphs for each in paragraph]
        self._passages: dict[CommentScope, Passages] = {}

        tokens = tokens_within(text, 0, len(text))
        self.tokens = np.array([token[1:3] for token in tokens], np.int32).reshape(-1, 2)
        folded = [token.text.lower() for token in tokens]
        self._spaced = f" {' '.join(folded)} "
        self._offsets = np.array([0, *accumulate(len(word) + 1 for word in folded)], np.int32)
        self.doubts = np.zeros(len(tokens))
        if reading is not None:
            by_start = dict(zip(reading.tokens[:, 0].tolist(), reading.doubts, strict=True))
            self.doubts[:] = [by_start.get(token.start, 0) for token in tokens]

    def tokens_in(self, span: Span) -> range:
        """The numbers of the words and signs that it touches."""
        return range(
            bisect_right(self.tokens[:, 1], span[0]), bisect_left(self.tokens[:, 0], span[1])
        )

    def phrase(self, tokens: range) -> str:
        """In lower case, with a space around each word and sign."""
        return self._spaced[self._offsets[tokens.start] : self._offsets[tokens.stop] + 1]

    def find(self, phrase: str) -> list[range]:
        found, at = [], self._spaced.find(phrase)
        while at >= 0:
            first = int(self._offsets.searchsorted(at))
            found.append(range(first, first + phrase.count(" ") - 1))
            at = self._spaced.find(phrase, at + len(phrase) - 1)
        return found

    def span_of(self, tokens: range) -> Span:
        return int(self.tokens[tokens[0], 0]), int(self.tokens[tokens[-1], 1])

    def extent_of(self, span: Span) -> CommentScope:
        def covers(sentences: Sequence[Span]) -> bool:
            start, end = sentences[0][0], sentences[-1][1]
            return min(end, span[1]) - max(start, span[0]) >= _NEARLY_ALL * (end - start)

        if not self.sentences or covers(self.sentences):
            return CommentScope.WHOLE
        if any(len(paragraph) > 1 and covers(paragraph) for paragraph in self._paragraphs):
            return CommentScope.PARAGRAPH
        many = len(self.tokens_in(span)) > FEW_WORDS
        if many or any(covers([each]) for each in self.sentences):
            return CommentScope.SENTENCE
        return CommentScope.WORDS

    def passages(self, extent: CommentScope) -> Passages:
        if extent not in self._passages:
            groups = self._paragraphs
            if extent != CommentScope.SENTENCE:
                groups = [[(each[0][0], each[-1][1])] for each in groups]
            if extent == CommentScope.WHOLE and groups:
                groups = [[(groups[0][0][0], groups[-1][0][1])]]
            spans = [span for group in groups for span in group]
            texts = [self._text[start:end] for start, end in spans]
            said = [stems(words(text), self._language) for text in texts]
            voices = [[bool(voice.search(text)) for voice in _VOICES] for text in texts]
            self._passages[extent] = Passages(
                spans=spans,
                places=_places(groups),
                vectors=self._vectors(spans),
                terms=_terms(said),
                voices=np.array(voices, np.float32).reshape(-1, len(_VOICES)),
                echoes=_echoes(said),
            )
        return self._passages[extent]

    def _vectors(self, spans: Sequence[Span]) -> Matrix:
        if self._reading is None:
            return np.zeros((len(spans), WIDTH), np.float32)
        read = self._reading.sentences
        vectors = np.zeros((len(spans), WIDTH), np.float32)
        for row, (start, end) in enumerate(spans):
            inside = slice(bisect_right(read[:, 1], start), bisect_left(read[:, 0], end))
            if len(lengths := np.diff(read[inside]).ravel()):
                vectors[row] = (lengths / lengths.sum()) @ self._reading.vectors[inside]
        return vectors


def standardised(vectors: Matrix) -> Matrix:
    """With unit length, once each column has a mean of 0 and the same spread. Zeros stay so.

    A few of the encoder's dimensions are large in every text, and would drown the others.
    """
    if not (read := vectors.any(axis=1)).any():
        return vectors
    scaled = vectors[read]
    scaled -= scaled.mean(axis=0)
    scaled /= np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(scaled)) + 1e-6
    scaled /= np.sqrt(np.einsum("ij,ij->i", scaled, scaled))[:, None] + 1e-6
    vectors = np.zeros_like(vectors)
    vectors[read] = scaled
    return vectors


def _terms(passages: Sequence[Sequence[str]]) -> "sparse.csr_array":
    # Imported here so that a program that only names these types starts without scipy.
    from scipy import sparse

    rows = []
    for said in passages:
        # The first word makes a pair with the passage's start.
        terms = [*said, *map(" ".join, pairwise(["", *said]))]
        rows.append(sorted({crc32(term.encode()) % TERM_BUCKETS for term in terms}))
    columns = np.array([column for row in rows for column in row], np.int32)
    bounds = np.array([0, *accumulate(map(len, rows))], np.int32)
    values = np.array([len(row) ** -0.5 for row in rows for _ in row], np.float32)
    return sparse.csr_array((values, columns, bounds), shape=(len(rows), TERM_BUCKETS))


def _echoes(passages: Sequence[Sequence[str]]) -> Vector:
    content = [{stem for stem in said if len(stem) >= _CONTENT_LETTERS} for said in passages]
    counts = Counter(stem for each in content for stem in each)
    echoes = np.array(
        [sum(log(counts[stem]) for stem in each) / sqrt(len(each) + 1) for each in content],
        np.float32,
    )
    return (echoes - echoes.mean()) / (echoes.std() + 1e-3) if passages else echoes


def _places(paragraphs: Sequence[Sequence[Span]]) -> Matrix:
    """Whether it is in the first paragraph, whether in the last, and how far along its own."""
    lengths = [paragraph[-1][1] - paragraph[0][0] for paragraph in paragraphs]
    longest = max(lengths, default=0)
    # A title, a greeting or a signature is not the first or last paragraph.
    main = [at for at, length in enumerate(lengths) if length >= longest / 8]
    rows = [
        (at <= main[0], at >= main[-1], within / max(len(paragraph) - 1, 1))
        for at, paragraph in enumerate(paragraphs)
        for within in range(len(paragraph))
    ]
    return np.array(rows, np.float32).reshape(-1, 3)
