import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.form_samples import DEVELOPMENT
from lsa_core.screening.boilerplate import body, counted_words
from lsa_core.screening.copies import fingerprint
from lsa_core.screening.flags import Reason
from lsa_core.screening.screened import Body
from lsa_core.text.length import count_words
from tests.lsa_core.screening.samples import essay

ESSAY = essay(100)
FORMS = [form for forms in DEVELOPMENT.values() for form in forms]
BOOK = "Sample, A. The Hive. Alder Press, 2019."


def kept(text, limit=0):
    return Body(text, limit).screened([]).counted


def matter(text):
    return [(flag.reason, text[flag.start : flag.end]) for flag in body(text)[1]]


def wrapped(text):
    lines = (textwrap.fill(line, 80, break_on_hyphens=False) for line in text.split("\n"))
    return "\n".join(lines).replace("\n", "\r\n")


@pytest.mark.parametrize("typed", [str, wrapped])
@pytest.mark.parametrize("form", FORMS, ids=lambda form: ascii(form[:30]))
def test_what_surrounds_an_essay_is_not_scored_counted_or_compared(form, typed):
    text = typed(form.format(ESSAY))
    assert kept(text).split() == ESSAY.split()
    assert counted_words(text) == count_words(ESSAY)
    assert fingerprint(text) == fingerprint(ESSAY)


@pytest.mark.parametrize(
    "argument",
    [
        "However, Hale (2019) shows that the tilt matters most (pp. 4-5).",
        "Paris, France, 1919. The leaders met there to punish Germany.",
        "Finally, Einstein, in 1905, showed that light comes in packets.",
        "1. Hale, The Hive, 31. She goes on to argue that bees dance to give directions.",
        "Timeline\n- Boston Tea Party, 1773\n- Declaration of Independence, 1776",
        "Sources\nSun\nWind\nTides",
        "Trial 1: 12 g\nTrial 2: 31 g",
        "Directions: Mix the flour and water. Put it in the oven.",
        "The answer is yes, because you should always do your work first.",
        "You should check your essay twice. Read it aloud to a friend.",
        "I promise that cheating hurts everyone. It is always better to do my own work.",
        "I think that an honor code makes students more honest.",
        "E = m × c²\nv = 3 m/s",
        "Water goes to the Sun",
        "The steps\n1. Hypothesis\n2. Experiment\nPeer review",
        "Total = 20 points",
        "The capital of ______ is Paris.",
        "Academic integrity\nStudents who plagiarise learn nothing, so teach citation.",
        "When building the Empire State Building, men died. From the reading we learn why.",
        "I did not like the book. It copied an older story.",
        "Choose your friends well. They will shape who you become.",
        "Plan a day outside. You will feel better for it.",
        "Link: the more flowers there are, the more honey the bees make.",
        "Statement of originality\nNo two hives are built alike.",
    ],
    ids=lambda text: ascii(text[:20]),
)
@pytest.mark.parametrize("place", ["{0}\n\n{1}", "{1}\n\n{0}", "{1}\n\n{0}\n\n{1}"])
def test_argument_that_resembles_matter_is_kept(argument, place):
    assert matter(place.format(argument, ESSAY)) == []


@pytest.mark.parametrize(
    "disguise",
    [
        "Works Cited\n{}",
        f"References\n{BOOK}\n{{}}\n{BOOK}",
        "Sample, A. (2019). {} Alder Press, 2019. https://example.org/a",
        "Directions: Answer in complete sentences. {}",
        "On my honor, this is my own work. {}",
        "Name: {}",
        "Answer: {}",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_prose_cannot_hide_from_the_limit_in_matter(disguise):
    hidden = essay(101)
    assert hidden in kept(f"{ESSAY}\n\n{disguise.format(hidden)}")


@pytest.mark.parametrize(
    "answer", ["4 July 1776", BOOK, "Active Transport", "Osmosis\nWater moves."]
)
def test_an_answer_that_is_only_a_date_a_citation_or_a_term_is_kept(answer):
    assert matter(answer) == []


def test_a_template_with_no_answer_is_blank():
    assert kept("Name: ____\n\nDirections: Answer in complete sentences.") == ""


def test_an_answers_own_headings_are_no_title():
    assert matter(f"Worker Bees\n{essay(1, 2)}\nQueen Bees\n{essay(2, 2)}") == []


def test_a_footnote_between_pages_is_cut_out_and_pointed_at():
    note = "1 Ann Sample, The Hive (Leeds: Alder Press, 2019), 12."
    text = f"{essay(1, 2)}¹\n\n{note}\n\n{essay(2, 2)} See https://example.org/bees."
    assert kept(text) == f"{essay(1, 2)}\n\n{essay(2, 2)} See."
    assert matter(text) == [(Reason.REFERENCES, note), (Reason.LINK, "https://example.org/bees")]


def test_the_limit_falls_where_the_count_says():
    text = f"Name: Sample Student\n\nBees—not wasps—make honey.\n\nWorks Cited\n{BOOK}"
    assert counted_words(text) == 5
    assert (kept(text, 5), kept(text, 3)) == ("Bees—not wasps—make honey.", "Bees—not wasps—")


@pytest.mark.parametrize(
    ("text", "words"),
    [("a—b", 2), ("a–b", 2), ("a--b", 2), ("a - b", 2), ("well-known", 1), ("1939–1945", 1)],
)
def test_a_dash_parts_words_but_a_hyphen_or_a_range_does_not(text, words):
    assert count_words(text) == words


PARTS = st.sampled_from([*(form.format("") for form in FORMS), ESSAY, "\n", " ", "#", "**"])


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(PARTS | st.text(max_size=8), max_size=5).map("".join))
def test_matter_is_erased_in_place_and_never_overlaps(text):
    argument, flags = body(text)
    assert all(left in (written, "\0") for left, written in zip(argument, text, strict=True))
    places = [place for flag in flags for place in (flag.start, flag.end)]
    assert places == sorted(places)
    assert all(flag.start < flag.end for flag in flags)
