import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core.text import sentence_ends as rule
from lsa_core.text.sentences import sentence_spans
from lsa_core.text.word_stream import WordStream

# A bar stands between sentences.
CASES = [
    "Dr. Lee likes fruit, e.g. Apples and pears. |Mrs. Ng, i.e. the head, does not.",
    "Then Mr.Leonard left.|He ran. |it was late.",
    "It costs $3.50 at shop.example.com or www.shop.de today. |Why? |Nobody knows!",
    "The U.S. Army left at 5 p.m. on Monday. |They flew to the U.S. |The war was over.",
    "J. K. Rowling met John F. Kennedy and Dr. M. King. |So did I. |Honestly.",
    "It was 30 degrees C. |Water evaporated. |Take vitamin C. |It helps.",
    "See p. 4 and Fig. 2 (Smith et al., 2020). |I said no. |Pens, ink, etc. are dear, etc. |Yes.",
    '"Why?" she asked. |"Stop!" |He did... and then he fell... |Ouch?!',
    "1. Weigh it. |2. Dry it. |It weighed 12. |That was all.",
    "天很冷。|我们回家！|好吗？",
    "یہ سچ ہے۔ |وہ آیا۔",
]


def sentences(text, language="en"):
    return [text[start:end] for start, end in sentence_spans(text, language)]


@pytest.mark.parametrize("case", CASES)
def test_sentences_end_where_a_reader_would_end_them(case):
    assert sentences(case.replace("|", "")) == [each.strip() for each in case.split("|")]


@pytest.mark.parametrize("case", CASES)
def test_the_measures_and_screening_see_the_same_sentences(case):
    stream = WordStream([case.replace("|", "")])
    sizes = np.diff([*np.flatnonzero(stream.opens_sentence), len(stream)])
    assert sizes.tolist() == WordStream(case.split("|")).sizes.tolist()


def test_an_ordinal_ends_no_sentence_in_the_languages_that_write_it_with_a_stop():
    text = "Am 3. Mai gab es z. B. Eis bzw. Kuchen. Das war gut."
    assert sentences(text, "de") == ["Am 3. Mai gab es z. B. Eis bzw. Kuchen.", "Das war gut."]


PIECES = st.sampled_from(["Dr", "etc", "A", "e", "g", "The", "3", ".", ". ", " ", '"', "?", ","])


@given(st.lists(st.lists(PIECES, max_size=8).map("".join), min_size=1, max_size=4))
def test_a_texts_sentences_do_not_depend_on_the_texts_beside_it(texts):
    alone = np.concatenate([WordStream([text]).opens_sentence for text in texts])
    assert WordStream(texts).opens_sentence.tolist() == alone.tolist()


def test_the_shortcut_for_plain_stops_passes_over_no_abbreviation():
    listed = f"{rule._LEADING} {rule._TRAILING} {rule._BEFORE_A_NUMBER} www it too why? no!".split()
    text = "".join(
        f"so {word}{then}" for word in listed for then in (". a ", ". 3 ", ". A ", " a ")
    )
    in_full = re.compile(rule._END.pattern.replace(rule._PLAINLY_ENDS, "(?!)"))
    assert rule.sentence_ends(text) == [found.end() for found in in_full.finditer(text)]
