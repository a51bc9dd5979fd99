import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from grading.models import Comment, Release, Trait
from grading.services.marks.comments import bank
from tests.grading import factories
from tests.grading.comments.commenting import release
from tests.harness.browser import assert_accessible
from tests.harness.marking import await_the_outbox

TEXT = (
    "🌍 The axis is tilted. Maria Sample says 👩‍🔬 agrees with it.\r\n\r\n"
    "Summer is warm becuase the light is steep. Winter is cold."
)
SAVED = ("Is this your thesis?", "What is your evidence?", "Explain why.")
CENTRE = """(words) => {
    const { text } = document.querySelector("essay-comments");
    const at = text.string.indexOf(words);
    const span = { start: text.places[at], end: text.places[at + words.length] };
    const { left, right, top, height } = text.range(span).getBoundingClientRect();
    return { left, right, y: top + height / 2 };
}"""
# As on a busy computer, frames are drawn between the page's scripts and its being ready.
SLOW_START = """addEventListener("DOMContentLoaded", (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    const ready = () => document.dispatchEvent(new Event(event.type, { bubbles: true }));
    requestAnimationFrame(() => requestAnimationFrame(ready));
}, true)"""


def make_class(criteria, released):
    assignment = factories.make_assignment(hide_names=True)
    teacher = factories.instructor_of(assignment)
    if criteria:
        assignment.overall = "total"
        assignment.save()
    for number in range(criteria):
        Trait.objects.create(assignment=assignment, name=f"Row {number}", scale_high=4)
    for text in SAVED:
        bank.save(assignment.course, text, by=teacher)
    student = factories.make_member(assignment.course, name="Maria Sample")
    essay = factories.make_essay(assignment, TEXT, student)
    factories.make_essay(assignment, "Another essay is here.")
    if released:
        factories.give_grade(essay, None, traits={row.key: 4 for row in assignment.traits.all()})
        release(essay)
    return essay, teacher


@pytest.fixture
def marking(site, visit):
    def open_essay(criteria=0, released=False, **screen):
        essay, teacher = site.call(make_class, criteria, released)
        page = visit(teacher, **screen)
        page.goto(essay.get_absolute_url())
        expect(page.locator(".criterion:focus")).to_be_visible()
        page.stored = lambda: site.call(stored, essay.pk)
        return page

    return open_essay


def stored(essay_id):
    return [(TEXT[c.start : c.end], c.text) for c in Comment.objects.filter(essay=essay_id)]


def expect_stored(page, *comments):
    await_the_outbox(page)
    assert page.stored() == list(comments)


def point_at(page, words):
    box = page.evaluate(CENTRE, words)
    return (box["left"] + box["right"]) / 2, box["y"]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_four_criteria_and_three_saved_comments_take_eleven_actions(marking):
    page = marking(criteria=4)
    first = page.url
    # Three clicks, three keys or clicks for the comments, four grades and Enter.
    page.mouse.click(*point_at(page, "axis"))
    press(page, "1")
    page.mouse.click(*point_at(page, "agrees"))
    page.get_by_role("option", name="evidence").click()
    page.mouse.click(*point_at(page, "Winter"))
    press(page, "3", "4", "3", "2", "4", "Enter")
    expect(page).not_to_have_url(first)
    expect_stored(
        page,
        ("🌍 The axis is tilted.", SAVED[0]),
        ("Maria Sample says 👩‍🔬 agrees with it.", SAVED[1]),
        ("Winter is cold.", SAVED[2]),
    )
    # The next essay came with no page load, and takes a comment too.
    page.mouse.click(*point_at(page, "Another"))
    page.keyboard.type("evi")
    press(page, "ArrowDown", "Enter")
    expect(page.locator(".comment-card")).to_have_text([re.compile("your evidence")])


def test_an_underlined_word_takes_a_comment_by_a_drag_or_from_its_note(marking):
    page = marking()
    # As on a busy computer, the page's timers and frames wait behind the keys and clicks.
    page.clock.pause_at(datetime.now() + timedelta(hours=1))
    page.reload()
    word = page.evaluate(CENTRE, "becuase")
    page.mouse.move(word["left"] + 1, word["y"])
    page.mouse.down()
    page.mouse.move(word["right"] - 1, word["y"], steps=3)
    page.mouse.up()
    press(page, "1")
    page.mouse.click(*point_at(page, "becuase"))
    page.get_by_role("dialog").get_by_role("button", name="Comment").click()
    page.keyboard.type("Sound it")
    page.clock.run_for(100)
    page.clock.resume()
    page.keyboard.type(" out.")
    press(page, "Enter")
    expect_stored(page, ("becuase", SAVED[0]), ("becuase", "Sound it out."))

    # An answer from the server redraws the cards, and may come in the middle of a click.
    page.get_by_role("button", name="Delete this comment").first.hover()
    page.mouse.down()
    page.evaluate("document.querySelector('essay-comments').draw()")
    page.mouse.up()
    expect_stored(page, ("becuase", "Sound it out."))


def test_no_comment_is_lost_to_a_reload_a_dropped_connection_or_the_next_essay(marking):
    page = marking()
    cards, box = page.locator(".comment-card"), page.get_by_label("What to tell the student")
    words = page.evaluate(CENTRE, "is warm becuase")
    page.mouse.move(words["left"] + 1, words["y"])
    page.mouse.down()
    page.mouse.move(words["right"] - 1, words["y"], steps=3)
    page.mouse.up()
    page.keyboard.type("Half a thou")
    assert_accessible(page)
    page.add_init_script(SLOW_START)
    page.reload()
    expect(box).to_have_value("Half a thou")
    expect(box).to_be_focused()

    # The server stores it, but its answer never arrives.
    page.route("**/comments/", lambda route: (route.fetch(), route.abort()))
    page.keyboard.type("ght")
    press(page, "Enter")
    expect(page.locator(".comment-unsaved")).to_contain_text("not saved yet: 1")
    # The newer route wins, and leaves no gap for a retry to get through.
    page.route("**/comments/", lambda route: route.abort())

    # By keyboard alone: the third sentence, its second word, and one more.
    press(page, "m", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Shift+ArrowRight")
    press(page, "Enter")
    page.keyboard.type("Overlaps")
    press(page, "Enter")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(cards).to_have_count(2)
    expect(cards.first).to_contain_text("Not saved yet")
    assert_accessible(page)
    page.unroute_all(behavior="wait")
    expect(page.locator(".comment-unsaved")).to_be_empty()

    press(page, "n", "Delete")
    expect(cards).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    first = page.url
    press(page, "4")
    page.mouse.click(*point_at(page, "Winter"))
    page.keyboard.type("Still in the box")
    press(page, "Control+Enter")
    expect(page).not_to_have_url(first)
    expect_stored(
        page,
        ("is warm", "Overlaps"),
        ("is warm becuase", "Half a thought"),
        ("Winter is cold.", "Still in the box"),
    )


def test_a_comment_is_saved_in_the_bank_and_released_again_from_its_essay(marking, site):
    page = marking(criteria=1, released=True)
    page.mouse.click(*point_at(page, "Winter"))
    page.keyboard.type("How cold?")
    page.get_by_label("Save it in the bank").check()
    page.get_by_label("The criterion that it is about").select_option("Row 0")
    page.get_by_role("button", name="Add the comment").click()
    expect(page.locator(".comment-card")).to_contain_text("Row 0")

    # Dismissing a correction replaces the text under the comments.
    page.get_by_role("button", name="becuase", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="Dismiss this one").click()
    expect(page.locator("mark.correction", has_text="becuase")).to_have_count(0)
    assert page.evaluate("[...CSS.highlights.get('comment')].join()") == "Winter is cold."

    press(page, "r", "ArrowDown", "Enter")
    expect(page.get_by_label("Comment on Row 0")).to_have_value("How cold?")
    page.get_by_role("button", name="Release these").click()
    expect(page.get_by_text("Released 6.").first).to_be_attached()
    [given] = site.call(lambda: Release.objects.last().comments)
    assert (given["text"], given["criterion"]) == ("How cold?", "Row 0")


def test_a_finger_picks_a_sentence_or_selects_words(marking):
    page = marking(phone=True, dark=True)
    page.locator("[data-choose-words]").tap()
    expect(page.get_by_text("Tap a sentence")).to_be_visible()
    expect(page.locator("#choosing-keys")).to_be_hidden()
    page.touchscreen.tap(*point_at(page, "axis"))
    assert_accessible(page)
    page.get_by_role("option", name="thesis").tap()
    # As a long press and its handles do.
    page.evaluate("""() => {
        const { text } = document.querySelector("essay-comments");
        getSelection().removeAllRanges();
        getSelection().addRange(text.range({ start: 5, end: 11 }));
    }""")
    page.get_by_role("button", name="Comment on these words").tap()
    page.get_by_role("option", name="Explain").tap()
    expect_stored(page, ("🌍 The axis is tilted.", SAVED[0]), ("axis", SAVED[2]))
