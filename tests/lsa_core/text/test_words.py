import unicodedata
from collections import Counter

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from lsa_core import InputError
from lsa_core.text import word_rule
from lsa_core.text.frequency import content_weights
from lsa_core.text.language import detect_language
from lsa_core.text.length import WORD, count_words
from lsa_core.text.stems import stems
from lsa_core.text.word_stream import WordStream
from lsa_core.text.words import tokenize, words

AWKWARD = "aAbİß1 '’-.,/_\n\t\xa0\xadé\u0301我们ภาษา😀—“\ud800\x1c"
TEXTS = st.text(st.sampled_from(AWKWARD), max_size=40) | st.text(max_size=40)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t say 'well-known'.", ["don't", "say", "well", "known"]),
        ("the end.Next", ["the", "end", "next"]),
        ("Straße, ÉTÉ, İstanbul", ["strasse", "été", "istanbul"]),
        (unicodedata.normalize("NFD", "José"), ["josé"]),
        ("ﬁre co\xadoperate ＡＢＣ", ["fire", "cooperate", "abc"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("😀我喜欢苹果iPhone。", ["我", "喜欢", "苹果", "iphone"]),
        ("東京のコーヒー", ["東京", "の", "コーヒー"]),
        ("ภาษาไทยง่าย", ["ภาษา", "ไทย", "ง่าย"]),
    ],
)
def test_words_are_found_in_any_script(text, expected):
    assert words(text) == expected


@given(st.lists(TEXTS, max_size=5))
def test_a_batch_has_the_words_and_counts_of_each_text_alone(texts):
    tokens = tokenize(texts)
    counts = tokens.counts().toarray()
    for number, text in enumerate(texts):
        assert [tokens.words[i] for i in tokens.take([number]).ids] == words(text)
        counted = {tokens.words[i]: counts[number, i] for i in np.flatnonzero(counts[number])}
        assert counted == Counter(words(text))


def test_a_large_batch_tells_apart_words_that_differ_in_one_letter_at_any_place():
    # Enough for several blocks, for words to share a slot, and to straddle every width compared.
    rng = np.random.default_rng(0)
    spellings = [
        f"{'a' * before}{letter}{'a' * after}"
        for before in range(20)
        for after in range(20)
        for letter in "abé"
    ]
    drawn = rng.integers(len(spellings), size=(120, 1000))
    texts = [" ".join(spellings[word] for word in row) for row in drawn.tolist()]
    tokens = tokenize(texts)
    assert [tokens.words[i] for i in tokens.ids.tolist()] == " ".join(texts).split()
    assert tokens.words == list(dict.fromkeys(" ".join(texts).split()))
    assert tokens.lengths.tolist() == [1000] * 120


def streamed(texts):
    stream = WordStream(texts)
    spans = zip(stream.text, stream.starts, stream.ends, strict=True)
    return [texts[text][start:end] for text, start, end in spans]


# Kana and Han fill these ranges, with their repeat signs.
DEPARTURES = regex.compile(
    rf"[{word_rule.SOUTHEAST_ASIAN}\u3040-\u30ff\u3400-\u9fff\ud800-\udfff\U00010000-\U0010ffff]"
)
STRAY_ACCENTS = regex.compile(r"(?<![\p{L}\p{N}\p{M}])\p{M}+")


@given(st.lists(TEXTS, max_size=5))
def test_the_stream_finds_the_words_of_the_rule(texts):
    texts = [STRAY_ACCENTS.sub("", DEPARTURES.sub("", text)) for text in texts]
    assert streamed(texts) == [word for text in texts for word in word_rule.WORD.findall(text)]


def test_the_stream_and_the_rule_agree_on_every_character_of_the_spaced_scripts():
    text = " ".join(f"a{each}b" for each in DEPARTURES.sub("", "".join(map(chr, range(0x10000)))))
    assert streamed([text]) == word_rule.WORD.findall(text)


def test_the_stream_takes_each_character_of_an_unspaced_script_for_a_word():
    assert streamed(["我喜欢iPhone", "ง่าย"]) == ["我", "喜", "欢", "iPhone", "ง", "า", "ย"]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ("one text", "not a single"),
        (["a", None], "Text 2"),
        ({"id": "text"}, "not a dict"),
        (np.array([["a"]]), "not a table"),
    ],
)
def test_what_is_not_a_list_of_texts_is_refused(texts, cause):
    with pytest.raises(InputError, match=cause):
        tokenize(texts)


@pytest.mark.parametrize(
    ("text", "count"),
    [("feedback/score don't well-known", 3), ("yes — no ...", 2), ("我喜欢 tea。", 4), ("", 0)],
)
def test_the_word_count_is_the_one_people_expect(text, count):
    assert count_words(text) == count


@given(TEXTS | st.text(st.characters(max_codepoint=127) | st.sampled_from("’—“…")))
def test_the_quick_count_is_that_of_the_pattern_which_pages_use(text):
    assert count_words(text) == len(WORD.findall(text))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The seasons change because the axis is tilted.", "en"),
        ("Die Jahreszeiten entstehen, weil die Erdachse geneigt ist.", "de"),
        ("Les saisons changent parce que l'axe de la Terre est incliné.", "fr"),
        ("地球的地轴是倾斜的，所以有四季。the end", "zh"),
        ("123 ...", "en"),
    ],
)
def test_the_language_is_detected(text, code):
    assert detect_language(text) == detect_language([text, text]) == code


def test_a_language_with_no_stemmer_or_word_list_keeps_its_words_at_full_weight():
    assert stems(["running"], "en") == ["run"]
    assert stems(["running"], "th") == ["running"]
    assert content_weights(["the", "orbits"], "en").tolist() == [0, 1]
    assert content_weights(["the"], "th").tolist() == [1]
