from playwright.sync_api import expect

from tests.grading import factories
from tests.harness.browser import assert_accessible


def test_the_hub_follows_a_training_to_its_report_with_no_reload(site, visit):
    assignment = site.call(factories.make_assignment)
    site.call(lambda: factories.add_examples(assignment, factories.sample_rows()[:24]))
    page = visit(site.call(lambda: factories.instructor_of(assignment)), dark=True)
    page.goto(assignment.get_absolute_url())
    page.get_by_role("button", name="Train").click()
    page.get_by_role("link", name="About the model").click()
    expect(page.locator("#verdict")).to_contain_text("of the 24 essays")
    dots = page.locator("#map circle")
    assert len(set(dots.evaluate_all("dots => dots.map(d => getComputedStyle(d).fill)"))) == 5
    assert_accessible(page)
