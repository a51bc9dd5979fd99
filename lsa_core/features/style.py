"""Essays' measures of style and their n-grams, each set against the class as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Mask, Matrix, Vector, even_sample
from lsa_core.features.lexicon import Lexicon
from lsa_core.features.measures import measure
from lsa_core.features.ngrams import Ngrams, count_essays, count_phrasings, find_ngrams
from lsa_core.features.prose import Prose
from lsa_core.scoring.assessment import PARTS
from lsa_core.scoring.preprocessing import CountedText
from lsa_core.text.hashing import Hashes, find
from lsa_core.text.word_stream import WordStream, blocks
from lsa_core.text.words import Tokens

# What goes with quality on any assignment. Twenty grades are too few to weigh fifty measures,
# but enough to learn how much this one sum of them matters.
INDEX = {
    "phrasings": 2.0,
    "letters": 1.0,
    "information": 1.0,
    "uncommon words": 1.0,
    "topic words": 1.0,
    "long words": 0.5,
    "commonness": -0.5,
    "share of given words": -0.5,
    "sentences": 1.0,
    "familiar pairs": 0.5,
    "commas": 0.5,
    "misspellings": -0.4,
}
# In standard deviations. No one measure can be pushed further to buy a score.
FARTHEST = 3.5
_SAMPLE_CHARACTERS = 1_500_000
_BLOCK_ESSAYS = 1000


@dataclass(frozen=True)
class Styles:
    """A row for each essay: its standardised measures, and the n-grams that it has."""

    measures: Matrix
    ngrams: sparse.csr_array

    @classmethod
    def unread(cls, essays: int) -> Self:
        """For the classic method, which looks at no style."""
        return cls(np.zeros((essays, 0)), sparse.csr_array((essays, 0)))

    def take(self, rows: Indices) -> "Styles":
        return Styles(self.measures[rows], self.ngrams[rows])


@dataclass(frozen=True)
class StyleVectorizer:
    """The vectors have an entry for each measure: `parts` is its place in PARTS."""

    lexicon: Lexicon
    # The wordings of the essays that the lexicon counted, sorted.
    wordings: Hashes
    ngrams: Ngrams
    mechanics: int
    means: Vector
    scales: Vector
    parts: Indices
    index: Vector

    @classmethod
    def fit(
        cls,
        counted: CountedText,
        tokens: Tokens,
        wordings: Hashes,
        given: Sequence[str],
        language: str,
        *,
        mechanics: bool,
    ) -> tuple[Self, Styles]:
        """Learn the class's norms from its essays, and read those essays."""
        texts = _as_judged(counted.texts, tokens, mechanics)
        # A duplicate would make its own words look like the class's.
        unique = np.sort(np.unique(wordings, return_index=True)[1])
        most = len(texts) * _SAMPLE_CHARACTERS // max(sum(map(len, texts)), 1)
        sample = unique[even_sample(len(unique), max(most, 10))]
        sampled = [texts[row] for row in sample]
        lexicon = Lexicon.fit(WordStream(sampled), WordStream(given), language)
        # The commonest n-grams show in a smaller sample.
        fewer = even_sample(len(sample), max(most // 2, 10))
        rows, sampled = sample[fewer], [sampled[place] for place in fewer]
        essays_with = count_essays(
            find_ngrams(Prose(sampled[block], lexicon), tokens.take(rows[block]))
            for block in _blocks(sampled)
        )
        nothing = np.zeros(0)
        vectorizer = cls(
            lexicon,
            np.sort(wordings[sample]),
            Ngrams.commonest(essays_with),
            mechanics,
            *(nothing, nothing, nothing.astype(int), nothing),
        )
        names, measures, ngrams = vectorizer._measure(texts, counted.quoted, tokens, wordings)
        # Blank essays would stretch every scale.
        written = measures[unique[tokens.lengths[unique] > 0]]
        deviations = written.std(axis=0)
        vectorizer = replace(
            vectorizer,
            means=written.mean(axis=0),
            scales=(deviations > 1e-6) / deviations.clip(min=1e-6),
            parts=np.array([PARTS.index(part) for part, _ in names]),
            index=np.array([INDEX.get(name, 0.0) for _, name in names]),
        )
        return vectorizer, Styles(vectorizer._standardised(measures), ngrams)

    def read(self, counted: CountedText, tokens: Tokens, wordings: Hashes) -> Styles:
        judged = _as_judged(counted.texts, tokens, bool(self.mechanics))
        _, measures, ngrams = self._measure(judged, counted.quoted, tokens, wordings)
        return Styles(self._standardised(measures), ngrams)

    def _standardised(self, measures: Matrix) -> Matrix:
        return ((measures - self.means) * self.scales).clip(-FARTHEST, FARTHEST)

    def _measure(
        self, texts: Sequence[str], quoted: Indices, tokens: Tokens, wordings: Hashes
    ) -> tuple[list[tuple[str, str]], Matrix, sparse.csr_array]:
        in_class: Mask = find(self.wordings, wordings) >= 0
        measures, ngrams = [], []
        for block in _blocks(texts):
            prose = Prose(texts[block], self.lexicon)
            found = find_ngrams(prose, tokens.take(np.arange(block.start, block.stop)))
            phrasings = count_phrasings(found, prose.count)
            parts = measure(
                prose,
                self.lexicon,
                phrasings,
                quoted[block],
                in_class[block],
                mechanics=bool(self.mechanics),
            )
            measures.append(np.array([row for part in parts.values() for row in part.values()]).T)
            ngrams.append(self.ngrams.presence(found, prose.count))
        names = [(part, name) for part in parts for name in parts[part]]
        stacked = sparse.vstack(ngrams, format="csr") if len(ngrams) > 1 else ngrams[0]
        return names, np.concatenate(measures), stacked


def _as_judged(texts: Sequence[str], tokens: Tokens, mechanics: bool) -> Sequence[str]:
    """Where mechanics do not count, no measure gets to see capitals or punctuation."""
    if mechanics:
        return texts
    words = np.array([word.replace("'", "") for word in tokens.words], object)[tokens.ids]
    return [" ".join(essay) for essay in np.split(words, tokens.bounds[1:-1])]


def _blocks(texts: Sequence[str]) -> Iterator[slice]:
    for block in blocks(texts):
        for start in range(block.start, block.stop, _BLOCK_ESSAYS):
            yield slice(start, min(start + _BLOCK_ESSAYS, block.stop))
