from playwright.sync_api import expect

from tests.grading import factories
from tests.harness.browser import assert_accessible


def course_with_texts():
    assignment = factories.make_assignment()
    factories.add_reading(assignment)
    factories.add_examples(assignment, factories.sample_rows())
    course = assignment.course
    return course, factories.instructor_of(assignment), factories.make_member(course)


def test_staff_explore_a_course_and_a_student_searches_its_readings(site, visit):
    course, instructor, student = site.call(course_with_texts)
    page = visit(instructor)
    page.goto(f"/courses/{course.pk}/")
    page.get_by_role("link", name="Explore").click()
    page.get_by_label("What are you looking for?").fill("why oceans warm up late")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#passages h3").first).to_contain_text("Why the heat comes late")
    expect(page.locator("#essays li").first).to_contain_text("ocean")
    assert_accessible(page)

    page.get_by_role("link", name="Word map").click()
    page.get_by_label("A word or short phrase").fill("perihelion")
    page.get_by_role("button", name="Draw the map").click()
    expect(page.locator(".word-map")).to_contain_text("aphelion")
    assert_accessible(page)

    page.get_by_role("link", name="Compare").click()
    page.get_by_label("First text").fill("We are closest to the Sun in January.")
    page.get_by_label("Second text").fill("Perihelion, the closest point, comes in January.")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#comparison")).to_contain_text("Very close in meaning")
    assert_accessible(page)

    page = visit(student, phone=True, dark=True)
    page.goto(f"/courses/{course.pk}/")
    page.get_by_role("link", name="Search the readings").click()
    page.get_by_label("What are you looking for?").fill("why oceans warm up late")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#passages")).to_be_visible()
    expect(page.locator("#essays")).to_have_count(0)
    assert_accessible(page)
