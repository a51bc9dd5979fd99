"""The marking page, in a browser."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from lsa_core.scale import Scale
from tests.grading import factories
from tests.harness import marking
from tests.harness.browser import assert_accessible, stop_the_clock
from tests.harness.waiting import wait_until

LAPTOP = {"width": 1280, "height": 720}
SPARE_ROOM = "box => box.clientHeight - box.scrollHeight"


def opened(page, essay):
    stop_the_clock(page).goto(essay.get_absolute_url())
    expect(page.locator(".criterion:focus")).to_have_count(1)
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def expect_essay(page, essay):
    expect(page.locator("#marking")).to_have_attribute("data-essay", str(essay.pk))
    expect(page).to_have_url(essay.get_absolute_url())


def grades_of(site, essay):
    return site.call(lambda: list(essay.grades.all()))


def points(grade):
    return [grade.traits[key] for key in sorted(grade.traits, key=int)]


@pytest.fixture
def class_of_two(site, visit):
    texts = ["A line.\n" * 80 + "The end.", "Another essay."]
    _, teacher, essays = site.call(marking.class_to_mark, texts, criteria=6)
    return opened(visit(teacher, viewport=LAPTOP), essays[0]), *essays


def test_a_rubric_is_marked_by_keyboard_and_the_next_essay_takes_its_place(site, class_of_two):
    page, first, second = class_of_two
    rows = page.locator(".rubric-rows")
    assert rows.evaluate(SPARE_ROOM) >= -1
    place = page.locator(".criterion").last.bounding_box()
    page.evaluate("window.sameDocument = true")

    press(page, "3", "2", "r")
    page.keyboard.type("Which facts?")
    press(page, "Escape", "4", "Enter")
    expect(page.get_by_role("alert").filter(has_text="Still to grade: Language, C")).to_be_visible()
    expect(page.locator(".total")).to_contain_text("So far 9 of 24 · 3 to go")
    press(page, "1", "Backspace", "2", "3", "4", "ArrowDown")
    expect(page.locator(".total")).to_have_text("Total 18 of 24")
    left = "box => box.scrollHeight - box.clientHeight - box.scrollTop"
    wait_until(lambda: press(page, "PageDown") or page.get_by_role("article").evaluate(left) <= 1)
    assert_accessible(page)

    press(page, "Enter")
    expect_essay(page, second)
    assert page.evaluate("window.sameDocument")
    assert page.locator(".criterion").last.bounding_box() == place
    expect(page.locator(".class-progress")).to_contain_text("1 of 2 marked")
    [grade] = grades_of(site, first)
    assert (grade.value, points(grade)) == (18, [3, 2, 4, 2, 3, 4])
    assert list(grade.trait_comments.values()) == ["Which facts?"]

    page.go_back()
    expect_essay(page, first)
    expect(page.get_by_role("textbox", name="Comment on Evidence")).to_have_value("Which facts?")
    expect(page.locator("#restored")).to_be_hidden()
    press(page, "j")
    expect_essay(page, second)
    press(page, *"111111", "Enter")
    expect(page.locator("#next-step")).to_be_visible()
    expect(page.get_by_text("Saved 6 for")).to_be_visible()


def test_unsaved_work_outlasts_a_lost_connection_a_reload_and_anothers_grade(site, class_of_two):
    page, first, second = class_of_two
    press(page, *"444444", "o")
    page.keyboard.type("Well argued.")
    page.context.set_offline(True)
    press(page, "Control+Enter")
    expect(page.locator("#not-saved")).to_contain_text("your work is kept here")
    page.context.set_offline(False)

    keys = site.call(lambda: [trait.key for trait in first.assignment.traits.all()])
    site.call(factories.give_grade, first, None, traits=dict.fromkeys(keys, 1))
    page.reload()
    expect(page.locator("#restored")).to_be_visible()
    expect(page.locator(".total")).to_have_text("Total 24 of 24")
    press(page, "Enter")
    expect(page.locator("#not-saved")).to_contain_text("graded this essay 6 while you had it open")
    press(page, "Enter")
    expect_essay(page, second)
    given = [(grade.value, grade.comment) for grade in grades_of(site, first)]
    assert given == [(6, ""), (24, "Well argued.")]
    wait_until(lambda: page.evaluate("Object.keys(localStorage)") == [])


def test_every_kind_of_scale_is_typed_as_it_is_written(site, visit):
    def set_up():
        assignment = factories.make_assignment(scale_low=0, scale_high=100)
        scales = [
            Scale(0, 10),
            Scale(0, 10),
            Scale.from_text("F,C,B-,B,B+,A"),
            Scale(1, 4, 0.5),
            Scale.from_text("Emerging,Secure,Mastered"),
        ]
        for number, scale in enumerate(scales):
            assignment.traits.create(name=f"Row {number}", scale=scale)
        levels = {"0": "None", "12": "<b>Sound</b>", "20": "Full"}
        assignment.traits.create(name="Ideas", scale_high=20, levels=levels, level_names=levels)
        return factories.instructor_of(assignment), factories.make_essay(assignment)

    teacher, essay = site.call(set_up)
    page = opened(visit(teacher), essay)
    page.keyboard.type("101b+2.521285")
    expect(page.get_by_role("button", name="<b>Sound</b>")).to_have_attribute(
        "aria-pressed", "true"
    )
    assert_accessible(page)
    with page.expect_navigation():
        press(page, "Enter")
    [grade] = grades_of(site, essay)
    assert (points(grade), grade.value) == ([10, 1, 4, 2.5, 1, 12], 85)


def test_one_key_accepts_a_suggestion_and_a_second_press_accepts_no_other(site, visit):
    texts = sorted((row["text"] for row in factories.sample_rows()[24:]), key=len)[-5:]
    assignment, teacher, _ = site.call(marking.class_to_mark, texts)
    first, second, third, *_ = marking.with_suggestions(site, assignment, marking.sample_examples())
    page = opened(visit(teacher, viewport=LAPTOP), first)

    def suggested():
        marked = page.locator(".suggested input")
        return marked.evaluate_all("inputs => inputs.map(input => Number(input.value))")

    offered = suggested()
    expect(page.locator("#grade :checked")).to_have_count(0)
    expect(page.locator(".suggested-grade")).to_have_text(f"Suggested grade {sum(offered)}")
    press(page, "w")
    expect(page.locator(".neighbours > li")).to_have_count(10)
    assert_accessible(page)
    again = "{ document.querySelector('#grade').requestSubmit(); window.pressedAgain = true; }"
    page.evaluate(f"""document.addEventListener('essay:shown',
        () => setTimeout(() => {again}), {{once: true}})""")
    press(page, "Escape", "Enter")
    wait_until(lambda: page.evaluate("window.pressedAgain"), "the second press")
    expect_essay(page, second)
    assert points(grades_of(site, first)[0]) == offered

    offered = suggested()
    page.get_by_text("Offers no evidence.").click(force=True)
    page.get_by_role("button", name="Accept and next").click()
    expect_essay(page, third)
    assert [points(grade) for grade in grades_of(site, second)] == [[offered[0], 1, *offered[2:]]]

    plain = visit(teacher, java_script_enabled=False)
    plain.goto(third.get_absolute_url())
    offered = suggested()
    plain.get_by_role("link", name="Why?").click()
    expect(plain).to_have_url(reverse("essay_details", args=[third.pk]))
    plain.go_back()
    plain.get_by_role("button", name="Accept and next").click()
    expect(plain.get_by_text(f"Saved {sum(offered)} for")).to_be_visible()
