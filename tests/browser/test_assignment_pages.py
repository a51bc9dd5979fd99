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


def test_a_chosen_level_is_described_under_its_buttons(site, visit):
    assignment = site.call(factories.make_assignment)
    levels = {"1": "Missing", "2": "<b>Sound</b>"}
    site.call(lambda: assignment.traits.create(name="Ideas", scale_high=3, levels=levels))
    essay = site.call(factories.make_essay, assignment)
    page = visit(site.call(factories.instructor_of, assignment))
    page.goto(essay.get_absolute_url())
    expect(page.locator("#grade input:focus")).to_have_count(1)
    for key in "213":
        page.keyboard.press(key)
        expect(page.locator(".level")).to_have_text(levels.get(key, ""))
    assert_accessible(page)


def test_reading_by_keyboard_scrolls_the_essay_and_leaves_its_grade_alone(site, visit):
    assignment = site.call(factories.make_assignment, scale_low=0, scale_high=100, scale_step=10)
    essay = site.call(factories.make_essay, assignment, "A line.\n" * 80 + "The end.")
    site.call(factories.give_grade, essay, 70)
    page = visit(site.call(factories.instructor_of, assignment))
    page.goto(essay.get_absolute_url())
    expect(page.locator("#grade input:focus")).to_have_value("70")
    for key in ["ArrowDown", *["PageDown"] * 5]:
        page.keyboard.press(key)
    expect(page.locator("#grade input:checked")).to_have_value("70")
    left = "box => box.scrollHeight - box.clientHeight - box.scrollTop"
    assert page.get_by_role("article").evaluate(left) <= 1


def test_digits_typed_for_two_traits_are_never_one_number(site, visit):
    assignment = site.call(factories.make_assignment, overall="total")
    site.call(lambda: [assignment.traits.create(name=name) for name in "ABC"])
    essay = site.call(factories.make_essay, assignment)
    page = visit(site.call(factories.instructor_of, assignment))
    page.goto(essay.get_absolute_url())
    expect(page.locator("#grade input:focus")).to_have_count(1)
    with page.expect_navigation():
        for key in ("3", "Tab", "1", "Tab", "0", "Enter"):
            page.keyboard.press(key)
    given = site.call(lambda: essay.grades.get().traits)
    assert [given[key] for key in sorted(given, key=int)] == [3, 1, 0]
