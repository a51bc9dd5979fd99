import numpy as np
import pytest

from lsa_core.features.lexicon import Lexicon
from lsa_core.features.prose import Prose
from lsa_core.text.frequency import rarities
from lsa_core.text.word_stream import WordStream
from lsa_core.text.words import words


def zipf(text, essay, language):
    lexicon = Lexicon.fit(WordStream([essay]), WordStream([]), language)
    return Prose([text], lexicon).zipf


@pytest.mark.parametrize(
    ("language", "essay", "unused"),
    [
        ("no", "Det er kaldt om vinteren", "skole"),
        ("hr", "Zimi je jako hladno", "voda"),
        ("sr", "Zimi je jako hladno", "voda"),
        ("bs", "Zimi je jako hladno", "voda"),
        ("tl", "Malamig ang panahon ngayon", "paaralan"),
    ],
)
def test_a_word_that_the_class_never_used_is_known_from_the_languages_list(language, essay, unused):
    known, mash = zipf(f"{unused} qzxjk", essay, language)
    assert 4 < known < 6
    assert mash == 0
    assert rarities([unused], language)[0] == pytest.approx(9 - known, abs=0.3)


def test_a_list_in_another_script_does_not_make_every_word_a_misspelling():
    essay = "Зими је веома хладно"
    assert np.all(zipf(essay, essay, "sr") > 3)


@pytest.mark.parametrize("text", ["naïve cafe\u0301s", "שָׁלוֹם לך", "هٰذا كتاب", "यह किताब। है"])
def test_accents_and_vowel_signs_are_inside_words_for_the_whole_engine(text):
    assert len(WordStream([text])) == len(words(text)) == len(text.split())
