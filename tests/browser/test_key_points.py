"""Ticking key points, in a browser."""

from playwright.sync_api import expect

from tests.grading.factories import instructor_of, make_essay
from tests.grading.key_points import keyed
from tests.harness.browser import assert_accessible
from tests.harness.waiting import wait_until

HIGHLIGHTED = "[...CSS.highlights.get('key-point')].join()"


def two_answers():
    assignment = keyed.keyed_assignment()
    # The second lacks the sentence that is ticked as wrong in the first. Its tick would follow that
    # one, a moment before or after its page was fetched.
    texts = (f"It is simple. {keyed.OSMOSIS} {keyed.SALT}", f"{keyed.SALT} {keyed.PRESSURE}")
    return instructor_of(assignment), [make_essay(assignment, text) for text in texts]


def test_points_are_ticked_by_keyboard_with_the_total_running(site, visit):
    teacher, (first, second) = site.call(two_answers)
    page = visit(teacher)
    page.goto(f"/assignments/{first.assignment_id}/key-points/")
    expect(page.locator("#checking")).to_contain_text("2 of 2 answers checked")
    page.goto(first.get_absolute_url())
    total = page.locator(".total")
    expect(page.locator(".point:focus")).to_have_count(1)
    expect(total).to_have_text("Total 2 of 3")
    wait_until(lambda: page.evaluate(HIGHLIGHTED) == keyed.OSMOSIS)
    page.keyboard.press("x")
    expect(total).to_have_text("Total 1 of 3")
    wait_until(lambda: page.evaluate(HIGHLIGHTED) == keyed.SALT)
    assert_accessible(page)
    page.keyboard.press("Enter")

    expect(page.locator("#marking")).to_have_attribute("data-essay", str(second.pk))
    page.keyboard.press("1")
    expect(total).to_have_text("Total 1 of 3")
    page.get_by_role("button", name="Use the points' total").click()
    expect(total).to_have_text("Total 2 of 3")
    page.keyboard.press("3")
    page.keyboard.press("Enter")
    expect(page.locator("#marking")).to_have_count(0)

    def given():
        grades = (answer.grades.get() for answer in (first, second))
        return [(grade.value, list(grade.ticks.values())) for grade in grades]

    assert site.call(given) == [(1, ["contradicted", "made", "missing"]), (3, [])]
