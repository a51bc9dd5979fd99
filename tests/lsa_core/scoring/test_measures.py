"""Each measure's value on a text that is short enough to count in. A name keeps its meaning."""

from math import exp, log, log1p, sqrt
from statistics import pstdev

import numpy as np
import pytest

from lsa_core.features.language_model import Language
from lsa_core.features.lexicon import Lexicon, word_pairs
from lsa_core.features.measures import PART_OF, measure
from lsa_core.features.ngrams import count_phrasings, find_ngrams
from lsa_core.features.prose import Prose
from lsa_core.neural.encoder import WIDTH
from lsa_core.proofreading.reading import Reading
from lsa_core.text.hashing import HashCounts
from lsa_core.text.word_stream import WordStream
from lsa_core.text.words import tokenize

# 18 words, in sentences of 6, 6, 3 and 3. Beside the number, 13 are distinct, and 11 well spelled.
TEXT = """The cat sat , on the mat.Did Tom's 12 extraordinary kittens purr? "Yes": (teh) zzq! \
the cat sat."""
WELL_SPELLED = {
    "the": 7.5, "on": 7, "did": 6.2, "yes": 5.6, "cat": 5, "sat": 4.8, "extraordinary": 4.4,
    "mat": 4.2, "kittens": 3.8, "tom's": 3.5, "purr": 3.2,
}  # fmt: skip
ZIPF = WELL_SPELLED | {"teh": 2.5, "12": 5}
IN_THE_PROMPT = ("cat", "on")

EXPECTED = {
    "length": {
        "words": log1p(18),
        "root of words": sqrt(18),
        "letters": log1p(68),
        "phrasings": log1p(70),
        "quotation": 2 / (2 + 18),
    },
    "vocabulary": {
        "distinct words": log1p(11),
        "uncommon words": log1p(7),
        "rare words": log1p(5),
        "very rare words": log1p(3),
        "long words": log1p(2),
        "very long words": log1p(1),
        "information": log1p(11 * 8 - 55.2),
        # Half of the class has "cat", where 150 words of the language have it 1.5% of the time.
        "topic words": log1p(log(0.5 / (0.001 + 1 - exp(-0.015)))),
        "given words": log1p(1),
        "share of given words": 1 / (13 + 5),
        "share of shared words": (2 + 4) / (13 + 5),
        "variety": 13 / sqrt(18),
        "share of distinct words": 13 / 18,
        "commonness": (55.2 + 6) / (11 + 1),
        "spread of commonness": pstdev([*WELL_SPELLED.values(), 6]),
        "word length": (68 + 20) / (18 + 5),
        "length of distinct words": (54 + 20) / (13 + 5),
        "function words": log1p(3),
        "share of function words": (5 + 2) / (18 + 4),
        "numbers": log1p(1),
    },
    "sentences": {
        "sentences": log1p(4),
        "sentence length": log(18 / 4),
        "length of a word's sentence": log1p((36 + 36 + 9 + 9) / 18),
        "variety of lengths": log(6 / 3) / 2,
        "run-ons": 0,
        "fragments": 2 / (4 + 1),
        "variety of openings": (3 + 1) / (4 + 1),
        # The last sentence only repeats.
        "distinct pairs": log1p(15),
        "repeated pairs": 1 - (15 + 1) / (18 + 1),
        # "The" as an opening, and "the cat".
        "familiar pairs": (2 + 2) / (15 + 4),
        # "On the" is the one pair of everyday words, and nobody else has it.
        "odd pairs": sqrt((1 + 1) / (1 + 5)),
    },
    "mechanics": {
        "commas": log1p(1),
        "quotation marks": log1p(2),
        "questions": log1p(1),
        "exclamations": log1p(1),
        "colons": log1p(1),
        "apostrophes": log1p(1),
        "asides": log1p(1),
        "rate of commas": sqrt(1 / 18),
        "kinds of punctuation": 7,
        # Ten words are checked: not the name, the number or those of the prompt.
        "doubtful spellings": sqrt(2 / (10 + 10)),
        "misspellings": sqrt(1 / (10 + 10)),
        "opening capitals": (3 + 1) / (4 + 1),
        "inner capitals": sqrt(1 / 18),
        "distinct names": log1p(1),
        "misplaced spaces": sqrt(2 / 18),
    },
}


def lexicon():
    """Of a class of ten essays: eight have "the", five have "cat", and two open with both."""
    hashes = WordStream(list(ZIPF)).hashes
    order = np.argsort(hashes)
    return Lexicon(
        words=hashes[order],
        zipf=np.append(np.array(list(ZIPF.values()))[order], 0),
        given=np.append(np.isin(list(ZIPF), IN_THE_PROMPT)[order], False),
        essays=10,
        essays_with_stem=HashCounts.of(WordStream(["the"] * 8 + ["cat"] * 5).stems),
        essays_with_pair=HashCounts.of(word_pairs(WordStream(["the cat"] * 2))),
    )


def measured(text, quoted=2, in_class=False, mechanics=True):
    known = np.array([70]), np.array([quoted]), np.array([in_class]), []
    found = measure(Prose([text], lexicon()), lexicon(), *known, mechanics=mechanics)
    return {name: values.item() for name, values in found.items()}


@pytest.mark.parametrize("part", EXPECTED)
def test_each_measure_has_its_worked_value_and_its_part_in_the_explanation(part):
    found = {name: value for name, value in measured(TEXT).items() if PART_OF[name] == part}
    assert found == pytest.approx(EXPECTED[part])


def test_run_ons_are_the_share_of_the_words_in_sentences_of_over_35():
    assert measured(f"{'cat ' * 35}sat. {'mat ' * 34}purr.")["run-ons"] == pytest.approx(36 / 71)


def test_each_kind_of_punctuation_is_counted_apart():
    found = measured("a, b?? c!!! d:;:; e(-(-( f" + '"' * 6 + "'" * 7)
    names = ["commas", "questions", "exclamations", "colons", "asides"]
    counts = [found[name] for name in [*names, "quotation marks", "apostrophes"]]
    assert np.expm1(counts) == pytest.approx([1, 2, 3, 4, 5, 6, 7])


def test_quotation_earns_nothing_past_three_tenths():
    assert measured(TEXT, quoted=500)["quotation"] == 0.3


def test_an_essay_of_the_class_does_not_make_its_own_pairs_familiar():
    assert measured(TEXT, in_class=True)["familiar pairs"] == pytest.approx((0 + 2) / (15 + 4))


def test_without_mechanics_a_misspelling_is_an_ordinary_word():
    found = measured(TEXT, mechanics=False)
    assert found["distinct words"] == pytest.approx(log1p(13))
    assert not found.keys() & EXPECTED["mechanics"].keys()


def test_phrasings_are_the_distinct_runs_of_four_letters():
    # With the spaces round it: "    ", "   a", "  ab", " aba", "abab", "bab ", "ab  " and "b   ".
    texts = ["abab", "Abababab!"]
    found = find_ngrams(Prose(texts, lexicon()), tokenize(texts))
    assert count_phrasings(found, 2).tolist() == [8, 9]


def language_measures(left_out=()):
    """Of two sentences, in which the tagger doubts only "go"."""
    text = "He go home. We stay."
    reading = Reading(
        sentences=np.array([[0, 11], [12, 20]]),
        vectors=np.array([[1.0], [8.0]]).repeat(WIDTH, axis=1),
        tokens=np.array([[0, 2], [3, 5], [6, 10], [10, 11], [12, 14], [15, 19], [19, 20]]),
        doubts=np.array([0, 0.99, 0, 0, 0, 0, 0]),
        corrections=(),
    )
    return Language.of([text], [left_out], {text: reading})


def test_the_error_rate_is_the_mean_log_doubt_drawn_towards_an_ordinary_rate():
    found = language_measures()
    assert found.error_rate == pytest.approx([(log(1) + 6 * log(0.01) + 10 * -3.3) / (7 + 10)])
    assert found.vectors == pytest.approx((4 * 1 + 3 * 8) / 7)
    assert found.faulty == ["He go home ."]


def test_a_stretch_that_is_left_out_adds_nothing_to_the_language_models_measures():
    found = language_measures(left_out=[(0, 11)])
    assert found.error_rate == pytest.approx([(3 * log(0.01) + 10 * -3.3) / (3 + 10)])
    assert found.vectors == pytest.approx(8)
    assert found.faulty == [""]
