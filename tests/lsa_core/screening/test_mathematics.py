from functools import partial
from itertools import groupby, product
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_core.screening.stretches import strongest, viterbi
from lsa_core.text import hashing, word_stream
from lsa_core.text.hashing import HashCounts, seen_before
from lsa_core.text.word_stream import WordStream
from lsa_core.text.words import words

quick = settings(max_examples=60, deadline=None, derandomize=True)
EVIDENCE = st.lists(st.integers(-9, 9), min_size=1, max_size=7)
# Some differ only in their highest bits, and some only in their lowest.
HASHES = st.lists(st.sampled_from([0, 1, 2, 2**40, 2**40 + 1, 2**63, 2**63 + 1]), max_size=30)


@quick
@given(EVIDENCE, st.integers(1, 12))
def test_viterbi_finds_the_best_of_all_choices_of_stretches(evidence, cost):
    def worth(path):
        return np.dot(path, evidence) - cost * sum(inside for inside, _ in groupby(path))

    choices = product([False, True], repeat=len(evidence))
    assert worth(viterbi(evidence, cost)) == max(map(worth, choices))


@quick
@given(st.lists(EVIDENCE, min_size=1, max_size=3))
def test_the_strongest_stretch_never_reaches_into_another_text(texts):
    stream = WordStream(["Word. " * len(each) for each in texts])
    expected = [
        max(sum(each[a:b]) for a in range(len(each)) for b in range(len(each) + 1))
        for each in texts
    ]
    assert strongest(stream, 100 * np.concatenate(texts)[None])[0].tolist() == expected


@patch.object(hashing, "_WORTH_SORTING", 10)
@quick
@given(HASHES, HASHES)
def test_hash_counts_and_repeats_agree_with_counting(values, keys):
    hashes = np.array(values, np.uint64)
    assert HashCounts.of(hashes)[np.array(keys, np.uint64)].tolist() == [
        values.count(k) for k in keys
    ]
    assert seen_before(hashes).tolist() == [v in values[:at] for at, v in enumerate(values)]


@quick
@given(st.lists(st.text("abA1 .,'-ж"), max_size=3), st.sampled_from([1, 1000]))
def test_the_stream_finds_the_same_words_as_the_rest_of_the_engine(texts, block):
    with patch.object(word_stream, "blocks", partial(word_stream.blocks, most=block)):
        stream = WordStream(texts)
    places = zip(stream.text, stream.starts, stream.ends, strict=True)
    found = [texts[text][start:end].lower() for text, start, end in places]
    assert found == [word for text in texts for word in words(text)]
    assert len(set(stream.hashes)) == len({word.replace("'", "") for word in found})


def test_sums_by_text_are_zero_for_texts_with_none_of_the_words():
    stream = WordStream(["", "a bb", "", "ccc", "dddd e", ""])
    assert stream.sum_by_text(stream.letters).tolist() == [0, 3, 0, 3, 5, 0]
    assert stream.sum_by_text(np.array([0.5, 2]), np.array([1, 3])).tolist() == [0, 0.5, 0, 0, 2, 0]
