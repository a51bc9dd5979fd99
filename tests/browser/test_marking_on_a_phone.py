"""The marking page's rubric, on a phone."""

from playwright.sync_api import expect

from tests.harness import marking
from tests.harness.browser import assert_accessible


def test_levels_lie_in_a_row_over_the_description_of_the_chosen_one(site, visit):
    _, teacher, essays = site.call(marking.class_to_mark, ["An essay."], criteria=6)
    page = visit(teacher, phone=True)
    page.goto(essays[0].get_absolute_url())
    expect(page.locator(".criterion:focus")).to_have_count(1)
    rubric, screen = page.locator(".rubric-rows"), page.viewport_size["height"]
    assert rubric.bounding_box()["height"] < screen

    described = marking.RUBRIC["Language"][2]
    row = page.get_by_role("group", name="Language", exact=True)
    row.get_by_role("radio", name=described).tap()
    expect(row.locator(".level-buttons")).to_have_attribute("data-description", described)
    assert_accessible(page)
    page.get_by_role("button", name="Expand").tap()
    expect(page.get_by_role("button", name="Shorten")).to_be_visible()
    assert rubric.bounding_box()["height"] > screen
