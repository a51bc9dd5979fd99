"""Essays' measures of style and their n-grams, each set against the class as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Matrix, Vector, even_sample
from lsa_core.features.language_model import Language
from lsa_core.features.lexicon import Lexicon
from lsa_core.features.measures import (
    ERROR_RATE,
    PART_BESIDE_ERRORS,
    PART_OF,
    RETIRED,
    WITHOUT_ERRORS,
    measure,
)
from lsa_core.features.ngrams import Ngrams, buckets_by_essay, count_phrasings, find_ngrams
from lsa_core.features.prose import Prose
from lsa_core.model_file import stored
from lsa_core.text.hashing import Hashes, find
from lsa_core.text.word_stream import WordStream, blocks
from lsa_core.text.words import Tokens
from lsa_core.threads import on_two_cores

# In standard deviations. No one measure can be pushed further to buy a score.
FARTHEST = 3.5
# More text than this teaches little more about a class's words, if it has at least a few essays.
_SAMPLE_CHARACTERS, _FEWEST_SAMPLED = 1_500_000, 10
# An essay's number within a block must fit in eleven bits, beside an n-gram's bucket.
_BLOCK_ESSAYS = 1000


@dataclass(frozen=True)
class StyleInput:
    """The text that counts in each essay, and what is already known of it."""

    texts: Sequence[str]
    tokens: Tokens
    # The same for duplicates.
    hashes: Hashes
    # How many more words it has in short quotations.
    quoted: Indices
    # If the language model has read them.
    language: Language | None = None


@dataclass(frozen=True)
class StyleVectorizer:
    lexicon: Lexicon = stored("lexicon")
    # The hashes of the essays that the lexicon counted, sorted.
    counted_essays: Hashes = stored("counted_essays")
    ngrams: Ngrams = stored("ngrams")
    mechanics: bool = stored("mechanics")
    # The measures that this model uses, in the order of its columns, and the class's norms.
    measure_names: list[str] = stored("measures")
    means: Vector = stored("means")
    scales: Vector = stored("scales")

    @classmethod
    def fit(
        cls, essays: StyleInput, given: Sequence[str], language: str, *, mechanics: bool
    ) -> tuple[Self, Matrix, sparse.csr_array]:
        """Learn the class's norms from its essays, and `read` those essays."""
        texts = _as_judged(essays, mechanics)
        # A duplicate would make its own words look like the class's.
        unique = np.sort(np.unique(essays.hashes, return_index=True)[1])
        most = len(texts) * _SAMPLE_CHARACTERS // max(sum(map(len, texts)), 1)
        sample = unique[even_sample(len(unique), max(most, _FEWEST_SAMPLED))]
        stream = WordStream([texts[row] for row in sample])
        lexicon = Lexicon.fit(stream, WordStream(given), language)
        # The commonest n-grams show in a smaller sample.
        fewer = sample[even_sample(len(sample), max(most // 2, _FEWEST_SAMPLED))]
        ngrams = _commonest_ngrams(
            [texts[row] for row in fewer], essays.tokens.take(fewer), lexicon
        )
        names = [name for name, part in PART_OF.items() if mechanics or part != "mechanics"]
        absent = RETIRED | (set() if essays.language else {ERROR_RATE})
        names = [name for name in names if name not in absent]
        unscaled = np.zeros(len(names)), np.ones(len(names))
        style = cls(lexicon, np.sort(essays.hashes[sample]), ngrams, mechanics, names, *unscaled)
        measures, present = style.unstandardised(essays)
        # Blank essays would stretch every scale.
        written = measures[unique[essays.tokens.lengths[unique] > 0]]
        deviations = written.std(axis=0)
        scales = (deviations > 1e-6) / deviations.clip(min=1e-6)
        style = replace(style, means=written.mean(axis=0), scales=scales)
        return style, style._standardised(measures), present

    @property
    def typical_words(self) -> float:
        return float(np.expm1(self.means[self.measure_names.index("words")]))

    @property
    def measure_parts(self) -> list[str]:
        parts = PART_BESIDE_ERRORS if ERROR_RATE in self.measure_names else PART_OF
        return [parts[name] for name in self.measure_names]

    @property
    def reference(self) -> Vector:
        """The measures that a score is explained from: the class's means, but for any errors."""
        fixed = WITHOUT_ERRORS if ERROR_RATE in self.measure_names else {}
        most = [fixed.get(name, np.inf) for name in self.measure_names]
        return self._standardised(np.minimum(self.means, most))

    def read(self, essays: StyleInput) -> tuple[Matrix, sparse.csr_array]:
        """A row for each essay: its standardised measures, and the n-grams that it has."""
        measures, present = self.unstandardised(essays)
        return self._standardised(measures), present

    def unstandardised(self, essays: StyleInput) -> tuple[Matrix, sparse.csr_array]:
        texts = _as_judged(essays, self.mechanics)
        in_class = find(self.counted_essays, essays.hashes) >= 0

        def read_block(block: slice) -> tuple[Matrix, sparse.csr_array]:
            prose = Prose(texts[block], self.lexicon)
            found = find_ngrams(prose, essays.tokens.take(np.arange(block.start, block.stop)))
            by_name = measure(
                prose,
                self.lexicon,
                count_phrasings(found, prose.count),
                essays.quoted[block],
                in_class[block],
                essays.language.faulty[block] if essays.language else (),
                mechanics=self.mechanics,
            )
            if essays.language:
                by_name[ERROR_RATE] = essays.language.error_rate[block]
            measures = np.array([by_name[name] for name in self.measure_names]).T
            return measures, self.ngrams.presence(found, prose.count)

        measures, present = zip(*on_two_cores(read_block, _blocks(texts)), strict=True)
        stacked = sparse.vstack(present, format="csr") if len(present) > 1 else present[0]
        return np.concatenate(measures), stacked

    def _standardised(self, measures: Matrix) -> Matrix:
        return ((measures - self.means) * self.scales).clip(-FARTHEST, FARTHEST)


def _commonest_ngrams(texts: Sequence[str], tokens: Tokens, lexicon: Lexicon) -> Ngrams:
    def buckets_in(block: slice) -> list[Indices]:
        own = tokens.take(np.arange(block.start, block.stop))
        return buckets_by_essay(find_ngrams(Prose(texts[block], lexicon), own))

    return Ngrams.commonest(on_two_cores(buckets_in, _blocks(texts)))


def _as_judged(essays: StyleInput, mechanics: bool) -> Sequence[str]:
    """Where mechanics do not count, no measure gets to see capitals or punctuation."""
    if mechanics:
        return essays.texts
    tokens = essays.tokens
    words = np.array([word.replace("'", "") for word in tokens.words], object)[tokens.ids]
    return [" ".join(essay) for essay in np.split(words, tokens.bounds[1:-1])]


def _blocks(texts: Sequence[str]) -> Iterator[slice]:
    for block in blocks(texts):
        for start in range(block.start, block.stop, _BLOCK_ESSAYS):
            yield slice(start, min(start + _BLOCK_ESSAYS, block.stop))
