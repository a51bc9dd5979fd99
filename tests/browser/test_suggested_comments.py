import re

from playwright.sync_api import expect

from grading.models import Comment, DismissedSuggestion, Essay
from grading.services.marks.comments import bank
from tests.grading.comments.commenting import comment
from tests.grading.factories import make_essay, sample_rows
from tests.harness import marking
from tests.harness.browser import assert_accessible, pause, stop_the_clock

LAPTOP = {"width": 1366, "height": 768}
THESIS = "I believe that the tilt makes the seasons."
SAVED = {THESIS: "A clear thesis.", "very": "Find a stronger word.", "stuff": "Say what you mean."}


def text(row):
    """Taller than the screen, with two places to comment on at its top and one at its end."""
    paragraphs = re.sub(r"\b(very|stuff) ", "", row["text"]).replace(". ", ".\n\n\n\n")
    return f"{THESIS} It is very odd.\n\n{paragraphs} That is the stuff of it."


def commented_class():
    assignment, teacher, essays = marking.class_to_mark(map(text, sample_rows()[24:34]))
    for words, advice in SAVED.items():
        saved = bank.save(assignment.course, advice, by=teacher)
        for essay in essays[:3]:
            comment(essay, words, saved=saved)
    return assignment, teacher, essays[3:]


def stored(essay):
    found = Comment.objects.filter(essay=essay)
    return {essay.text[each.start : each.end]: each.text for each in found}


def glance_at_the_next(page):
    expect(page.locator(".suggestion.next")).to_have_count(1)
    pause(page)


def test_right_suggestions_mark_an_essay_in_five_keys_and_none_is_taken_unseen(site, visit):
    assignment, teacher, unmarked = site.call(commented_class)
    scored = marking.with_suggestions(site, assignment, marking.sample_examples())
    suggested = [each for each in scored if each in unmarked and not each.blind]
    essay, other, *_ = sorted(suggested, key=lambda each: -each.text.count("\n"))
    page = stop_the_clock(visit(teacher, viewport=LAPTOP))
    page.goto(essay.get_absolute_url())
    first = page.url
    cards = page.locator(".comment-card.suggestion")
    expect(cards).to_have_count(3)
    assert_accessible(page)
    for left in (2, 1):
        glance_at_the_next(page)
        page.keyboard.press("y")
        expect(cards).to_have_count(left)
    # The third is below the screen, so the third key only brings it into sight.
    page.keyboard.press("y")
    glance_at_the_next(page)
    expect(cards).to_have_count(1)
    page.keyboard.press("y")
    expect(cards).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page).not_to_have_url(first)
    marking.await_the_outbox(page)
    assert site.call(stored, essay) == SAVED
    assert len(site.call(lambda: Essay.objects.get(pk=essay.pk).grade.traits)) == 4

    page.goto(other.get_absolute_url())
    expect(cards).to_have_count(3)
    glance_at_the_next(page)
    page.keyboard.press("x")
    expect(cards).to_have_count(2)
    page.get_by_role("button", name="Undo").click()
    expect(cards).to_have_count(3)
    cards.last.get_by_role("button", name="Dismiss").click()
    expect(cards).to_have_count(2)
    # Opening one to reword it, and going elsewhere, does not take it.
    cards.first.get_by_title("Reword").click()
    page.locator("h1").click()
    cards.nth(1).get_by_title("Reword").click()
    page.get_by_label("What to tell the student").fill("How warm?")
    page.keyboard.press("Enter")
    expect(cards).to_have_count(1)
    # Accepting the suggested grades leaves the last comment untaken.
    second = page.url
    page.keyboard.press("Enter")
    expect(page).not_to_have_url(second)
    marking.await_the_outbox(page)
    assert site.call(stored, other) == {"very": "How warm?"}
    assert site.call(lambda: DismissedSuggestion.objects.filter(essay=other).count()) == 1


def test_a_thesis_comment_that_is_put_elsewhere_by_hand_is_no_longer_suggested(site, visit):
    assignment, teacher, unmarked = site.call(commented_class)
    # In its own words: a sentence that repeats the commented ones would still be offered it.
    reworded = unmarked[0].text.replace(THESIS, "I believe my friend has made a mistake here.")
    essay = site.call(make_essay, assignment, reworded)
    page = visit(teacher, viewport=LAPTOP)
    page.goto(essay.get_absolute_url())
    cards = page.locator(".comment-card.suggestion")
    expect(cards).to_have_count(3)
    for key in ("m", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("option", name=SAVED[THESIS]).click()
    expect(cards).to_have_count(2)
    expect(cards).to_contain_text([SAVED["very"], SAVED["stuff"]])
