from playwright.sync_api import expect

from tests.grading import factories
from tests.harness.browser import assert_accessible


def test_a_rubric_on_a_letter_scale_is_set_up_in_one_form(site, visit):
    course = site.call(factories.make_course)
    page = visit(course.instructor, phone=True)
    page.goto(f"/courses/{course.pk}/assignments/new/")
    page.get_by_label("Title").fill("Seasons")
    page.get_by_label("Letters or words").check()
    expect(page.get_by_label("Highest")).to_be_hidden()
    page.get_by_label("from the lowest up").fill("F, D, C, B, A")
    for name in ("Evidence", "Clarity", ""):
        page.get_by_role("button", name="Add a trait").click()
        page.keyboard.type(name)
    assert_accessible(page)
    page.get_by_role("button", name="Create the assignment").click()
    expect(page.get_by_text("Scale: F, D, C, B, A")).to_be_visible()
    traits = site.call(lambda: [trait.name for trait in course.assignments.get().traits.all()])
    assert traits == ["Evidence", "Clarity"]


def test_the_hub_follows_a_training_to_its_report_with_no_reload(site, visit):
    assignment = site.call(factories.make_assignment)
    site.call(lambda: factories.add_examples(assignment, factories.sample_rows()[:24]))
    page = visit(site.call(lambda: factories.instructor_of(assignment)), dark=True)
    page.goto(assignment.get_absolute_url())
    page.get_by_role("button", name="Train").click()
    page.get_by_role("link", name="Read the report").click()
    expect(page.locator("#verdict")).to_contain_text("of 24 essays")
    dots = page.locator("#map circle")
    assert len(set(dots.evaluate_all("dots => dots.map(d => getComputedStyle(d).fill)"))) == 5
    assert_accessible(page)
