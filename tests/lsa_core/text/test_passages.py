import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core.text.length import count_words
from lsa_core.text.passages import MOST_WORDS, Section, passages, sections
from lsa_core.text.sentences import paragraph_spans, sentence_spans
from tests.grading.factories import sample_text

READING = sample_text("reading.md")
PARAGRAPHS = [part for part in READING.strip().split("\n\n") if not part.startswith("#")]


def pieces(text, spans):
    return [" ".join(text[start:end].split()) for start, end in spans(text)]


def test_sentences_survive_titles_emoji_and_missing_capitals():
    text = "😀 Dr. Lee paid $3.50. then she left!  Why?"
    assert pieces(text, sentence_spans) == ["😀 Dr. Lee paid $3.50.", "then she left!", "Why?"]


@pytest.mark.parametrize("width", [40, 72, 120])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_wrapping_changes_nothing(width, line_end):
    wrapped = "\n\n".join(textwrap.fill(part, width) for part in PARAGRAPHS)
    wrapped = wrapped.replace("\n", line_end)
    assert pieces(wrapped, paragraph_spans) == PARAGRAPHS
    assert pieces(wrapped, sentence_spans) == pieces("\n\n".join(PARAGRAPHS), sentence_spans)


def test_single_line_ends_part_paragraphs_that_are_not_wrapped():
    assert pieces("Title\n\n" + "\n".join(PARAGRAPHS), paragraph_spans) == ["Title", *PARAGRAPHS]


@given(st.text(st.sampled_from('aB .!?"\n\r\t😀。我#\x00\u2028\ud800'), max_size=60))
def test_sentences_are_in_order_and_hold_all_of_the_text(text):
    spans = sentence_spans(text)
    assert sorted(spans) == spans
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())


def test_sections_follow_headings():
    document = "Opening.\n# One\nFirst.\n\nMore.\n\n# Empty\n## Two\nSecond."
    assert sections(document) == [
        Section("", "Opening."),
        Section("One", "First.\n\nMore."),
        Section("Two", "Second."),
    ]


def test_plain_headings_are_found_as_marked_ones_are():
    assert sections(READING.replace("# ", "")) == sections(READING)


@pytest.mark.parametrize("text", [" ".join(PARAGRAPHS), "word " * 2000, "字" * 2000])
def test_a_long_paragraph_is_cut_and_loses_nothing(text):
    found = passages(text)
    assert max(map(count_words, found)) <= MOST_WORDS
    assert "".join(found).replace(" ", "") == text.replace(" ", "")


def test_a_short_paragraph_joins_the_next_unless_all_are_short():
    assert passages(f"It is so.\n\n{PARAGRAPHS[0]}") == [f"It is so. {PARAGRAPHS[0]}"]
    assert passages("cats and dogs\nstocks and bonds") == ["cats and dogs", "stocks and bonds"]
    assert passages(" \n") == []
