"""What a student is told to do about their corrections, and how many they are said to have made."""

import re
from html import unescape

import pytest
from django.template.loader import render_to_string
from hypothesis import given
from hypothesis import strategies as st

from grading.highlighting import marked
from grading.models import Assessment, Essay
from grading.services.marks import results
from grading.services.marks.corrections import priorities, revisions
from grading.services.marks.result_parts import Fixed
from grading.templatetags.corrections import notes_on
from lsa_core.proofreading.correction import Correction, Kind
from tests.grading.factories import make_assignment, scored_essays, trained_assignment
from tests.grading.proofread import TEXT, check, checked_essay

DRAFT = "We lean away in winter. My freind say that summer is hot since we are so close to sun."


def on(text, *places):
    found = (re.search(rf"\b{words}\b", text) for words in places)
    return [Correction(*place.span(), Kind.SPELLING, "") for place in found]


@pytest.mark.parametrize(
    ("revised", "still_marked", "count"),
    [
        (DRAFT, ("freind", "say", "sun"), 0),
        # The check changed its mind, and the student did nothing.
        (DRAFT, (), 0),
        (DRAFT.replace("freind", "friend"), ("say", "sun"), 1),
        (DRAFT.replace("freind", "frend"), ("frend", "say", "sun"), 0),
        (DRAFT.replace("freind", "friends"), ("sun",), 2),
        (DRAFT.replace("freind say", "friend says").replace("to sun", "to the sun"), (), 3),
        ("Quite another essay, on the moon and on why the tides follow it round", (), 0),
    ],
)
def test_an_error_is_fixed_when_its_passage_was_mended(revised, still_marked, count):
    earlier = on(DRAFT, "freind", "say", "sun")
    assert revisions.fixed(DRAFT, earlier, revised, on(revised, *still_marked)) == count


def test_moving_a_space_is_a_fix():
    draft = "Such is life . I like cats,dogs and birds."
    earlier = [
        Correction(draft.index(sign), draft.index(sign) + len(sign), Kind.PUNCTUATION, "")
        for sign in (" .", ",")
    ]
    assert revisions.fixed(draft, earlier, draft + "\n", []) == 0
    assert revisions.fixed(draft, earlier, "Such is life. I like cats, dogs and birds.", []) == 2


@pytest.mark.django_db
def test_the_next_result_counts_fixes_only_if_it_was_checked_as_thoroughly():
    first = checked_essay(assignment := make_assignment(practice=True))
    revised = TEXT.replace("freind", "friend").replace("Their", "There")
    second = checked_essay(assignment, revised, first.student.user)
    assert results.result_of(second).proofreading.fixed == Fixed(2, out_of=5, attempt=1)
    assert results.result_of(check(second, [], "spelling")).proofreading.fixed is None


@pytest.mark.parametrize(
    ("marked", "fix", "shown"),
    [
        (" .", ".", ["life .", "life."]),
        (";", "; ", ["cats;dogs", "cats; dogs"]),
        (", we", ". We", ["too, we", "too. We"]),
        ("life", "lives", ["life", "lives"]),
    ],
)
def test_a_marked_sign_is_shown_with_the_words_that_it_touches(marked, fix, shown):
    text = "Such is life . I like cats;dogs too, we all do."
    start = text.index(marked)
    [note] = notes_on(text, [Correction(start, start + len(marked), Kind.PUNCTUATION, "", (fix,))])
    page = render_to_string("corrections/_fix.html", {"note": note})
    assert re.findall("<(?:del|ins).*?>(.*?)<", page) == shown
    assert f'data-fix="{fix}"' in page


def test_the_three_kinds_that_most_hinder_a_reader_come_first():
    kinds = [*[Kind.PUNCTUATION] * 2, Kind.ARTICLE, Kind.RUN_ON, *[Kind.SPELLING] * 4]
    ranked = priorities.of(Correction(0, 1, kind, "") for kind in kinds)
    assert [(each.kind, each.count) for each in ranked] == [
        (Kind.SPELLING, 4),
        (Kind.RUN_ON, 1),
        (Kind.PUNCTUATION, 2),
    ]
    assert all(priorities.of([Correction(0, 1, kind, "")])[0].advice for kind in Kind)


@pytest.mark.django_db
def test_the_explanation_never_passes_over_what_is_marked():
    assignment = trained_assignment(verdict="ready", practice=True)
    [essay] = scored_essays(assignment, 1)
    check(essay, [("the", "spelling"), ("Sun", "run_on")])

    def advice(**amounts):
        Assessment.objects.update(explanation={"baseline": 3} | amounts)
        found = results.result_of(Essay.objects.get(pk=essay.pk)).influences
        return " ".join(part.advice for part in found).strip()

    for amount in (-0.5, 0.01, 0.5):
        assert "the 2 errors that are marked" in advice(mechanics=amount)
        assert "Fix the run-on or fragment" in advice(sentences=amount)
    advice(mechanics=0.5, sentences=0.01)
    page = render_to_string(
        "student/_influences.html", {"result": results.result_of(Essay.objects.get(pk=essay.pk))}
    )
    assert re.findall('class="badge.*?>(.*?)<', page) == ["1 to fix", "2 to fix"]
    assert advice(content=0.5, length=0.5) == ""
    assert "further" in advice(length=-0.5)
    assignment.max_words = essay.word_count
    assignment.save()
    assert advice(length=-0.5) == ""


@given(st.text("a<😀", max_size=10), st.lists(st.tuples(*[st.integers(0, 10)] * 2), max_size=5))
def test_every_character_is_under_just_the_stretches_that_cover_it(text, spans):
    stretches = [{"start": a, "end": b, "note": f"n{n}"} for n, (a, b) in enumerate(spans)]
    pieces = re.findall(r'<mark.*?notes="(.*?)".*?>(.*?)</mark>|([^<]+)', marked(text, stretches))
    under = [
        (character, set(notes.split()))
        for notes, inside, outside in pieces
        for character in unescape(inside or outside)
    ]
    assert under == [
        (character, {each["note"] for each in stretches if each["start"] <= at < each["end"]})
        for at, character in enumerate(text)
    ]
