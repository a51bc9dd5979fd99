"""From texts to numbers: all that is learned from a class's essays without their grades."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Matrix, even_sample
from lsa_core.errors import InputError
from lsa_core.features.answer_key import NO_EVIDENCE, KeptEvidence
from lsa_core.features.emphasis import emphasised, shortness
from lsa_core.features.feature_set import FeatureSet
from lsa_core.features.group import FeatureGroup
from lsa_core.features.groups import FROM_READINGS
from lsa_core.features.groups.common_ground import CommonGround
from lsa_core.features.groups.key_points import KeyPointFeatures
from lsa_core.features.groups.word_directions import WordDirections
from lsa_core.features.key_signals import KeyReader, KeySignals
from lsa_core.features.language_model import NO_READINGS, Language, Readings
from lsa_core.features.observations import Observations, meaning_at
from lsa_core.features.style import StyleInput, StyleVectorizer
from lsa_core.progress import Progress, portion, silent
from lsa_core.scoring.classic import DIMENSIONS
from lsa_core.scoring.essay_points import EssayPoints
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.inputs import ClassTexts
from lsa_core.scoring.preprocessing import Authors, CountedText
from lsa_core.screening.screen import sample_of
from lsa_core.space.semantic_space import NoSpaceError, SemanticSpace
from lsa_core.text.hashing import Hashes, joined, scrambled
from lsa_core.text.passages import passages
from lsa_core.text.words import Tokens, tokenize
from lsa_core.version import READER_VERSION

# With more dimensions than this share of the passages, new essays get far higher cosines than
# those that built the space.
_DIMENSIONS_PER_PASSAGE = 0.25
# So many essays give the features' variances closely enough.
_MOST_FOR_NORMS = 3000
_NOTHING_TO_LEARN = (
    "The essays have no words of their own that tell them apart. "
    "Check that the right text was read, and that it is not the prompt or a reading."
)

_OTHER_READER = (
    "This model was trained when the language model read essays differently, so its scores would "
    "be wrong. Train the model again."
)


@dataclass(frozen=True)
class Vectorizer:
    """The classic method has only the space."""

    space: SemanticSpace
    style: StyleVectorizer | None = None
    features: FeatureSet | None = None
    # The READER_VERSION that read the class's essays, if the features need the language model.
    reader_version: int | None = None
    key_reader: KeyReader | None = None

    @classmethod
    def fit(
        cls,
        given: ClassTexts,
        counted: CountedText,
        groups: Sequence[type[FeatureGroup]],
        *,
        mechanics: bool,
        readings: Readings = NO_READINGS,
        evidence: KeptEvidence = NO_EVIDENCE,
        progress: Progress = silent,
    ) -> tuple[Self, Essays]:
        """Learn from the text that counts in each of the class's essays, and read them."""
        count, language, key_reader = len(counted.texts), None, None
        if given.key:
            checking, progress = portion(progress, 0, 0.6), portion(progress, 0.6, 1)
            key_reader, evidence = KeyReader.fit(given.key, counted.originals, evidence, checking)
        of_key = _key_signals(key_reader, counted, evidence)
        if set(groups) & set(FROM_READINGS):
            language = _language(counted, readings, portion(progress, 0, 0.8))
            progress = portion(progress, 0.8, 1)
        background = [passage for text in given.domain_texts for passage in passages(text)]
        everything = tokenize([*counted.texts, *background])
        tokens = everything.take(np.arange(count)) if background else everything
        space, weighted = _fit_space(everything, count, given.language, portion(progress, 0, 0.6))
        hashes = _text_hashes(weighted, tokens.lengths)
        points = EssayPoints.of(space.fold_in(weighted), tokens.lengths, hashes, given.authors)
        informative = counted.whole & (points.words > 0)
        if not groups:
            return cls(space), Essays(points, _unobserved(count), informative)
        progress("Measuring style", 0.6)
        style, measures, ngrams = StyleVectorizer.fit(
            StyleInput(counted.texts, tokens, hashes, counted.quoted, language),
            [given.prompt, *sample_of(background)],
            given.language,
            mechanics=mechanics,
        )
        observations = _observations(measures, points, ngrams, language, of_key)
        essays = Essays(points, observations, informative)
        sample = essays.take(even_sample(count, _MOST_FOR_NORMS)).observations
        features = _fit_features(groups, sample, style, key_reader)
        return cls(space, style, features, READER_VERSION if language else None, key_reader), essays

    def read(
        self,
        counted: CountedText,
        authors: Authors = None,
        readings: Readings = NO_READINGS,
        evidence: KeptEvidence = NO_EVIDENCE,
    ) -> Essays:
        if self.reader_version not in (None, READER_VERSION):
            raise InputError(_OTHER_READER)
        tokens = tokenize(counted.texts)
        weighted = self.space.weigh(tokens)
        hashes = _text_hashes(weighted, tokens.lengths)
        points = EssayPoints.of(self.space.fold_in(weighted), tokens.lengths, hashes, authors)
        if not self.style:
            return Essays(points, _unobserved(len(points)), counted.whole)
        language = _language(counted, readings) if self.reader_version else None
        measures, ngrams = self.style.read(
            StyleInput(counted.texts, tokens, hashes, counted.quoted, language)
        )
        of_key = _key_signals(self.key_reader, counted, evidence)
        observations = _observations(measures, points, ngrams, language, of_key)
        return Essays(points, observations, counted.whole)


def _fit_features(
    kinds: Sequence[type[FeatureGroup]],
    essays: Observations,
    style: StyleVectorizer,
    key_reader: KeyReader | None,
) -> FeatureSet:
    groups, short = [kind.fit(essays, style) for kind in kinds], shortness(style)
    if key_reader:
        groups.append(KeyPointFeatures.of(key_reader, essays))
    elif short:
        groups.append(CommonGround.fit(essays, style))
    if short and essays.vectors.size:
        groups.append(WordDirections.fit(essays, style))
    return emphasised(FeatureSet.of(groups, essays, style), short, keyed=bool(key_reader))


def _key_signals(reader: KeyReader | None, counted: CountedText, kept: KeptEvidence) -> KeySignals:
    if not reader:
        return KeySignals.none(len(counted.texts))
    return reader.read(counted.originals, counted.texts, counted.left_out, kept)


def _language(counted: CountedText, readings: Readings, progress: Progress = silent) -> Language:
    return Language.of(counted.originals, counted.left_out, readings, progress)


def _observations(
    measures: Matrix,
    points: EssayPoints,
    ngrams: sparse.csr_array,
    language: Language | None,
    of_key: KeySignals,
) -> Observations:
    vectors = language.vectors if language else np.zeros((len(points), 0))
    meaning = meaning_at(points.positions)
    return Observations(measures, meaning, ngrams, vectors, of_key.points, of_key.terms)


def _fit_space(
    texts: Tokens, essays: int, language: str, progress: Progress
) -> tuple[SemanticSpace, sparse.csr_array]:
    """The space of all the texts, and the weighted counts of the first ones, which are essays."""
    space = SemanticSpace(
        int(np.clip(len(texts) * _DIMENSIONS_PER_PASSAGE, 2, max(DIMENSIONS))),
        # English has few endings, and they say as much about the writing as they hide.
        stem=language != "en",
        language=language,
        normalize=True,
        power=0,
        discount_common=False,
        min_passages=1,
        word_forms=False,
    )
    try:
        weighted = space.fit_weigh(texts, progress)[:essays]
    except NoSpaceError as error:
        raise NoSpaceError(_NOTHING_TO_LEARN) from error
    if not weighted.nnz:
        raise NoSpaceError(_NOTHING_TO_LEARN)
    return space, weighted


def _text_hashes(weighted: sparse.csr_array, words: Indices) -> Hashes:
    """A number that is the same for essays of the same length with the same terms."""
    totals = np.zeros(weighted.nnz + 1, np.uint64)
    np.cumsum(scrambled(weighted.indices.astype(np.uint64) + np.uint64(1)), out=totals[1:])
    return joined(np.diff(totals[weighted.indptr]), words.astype(np.uint64))


def _unobserved(essays: int) -> Observations:
    nothing, no_key = np.zeros((essays, 0)), KeySignals.none(essays)
    no_ngrams = sparse.csr_array((essays, 0))
    return Observations(nothing, nothing, no_ngrams, nothing, no_key.points, no_key.terms)
