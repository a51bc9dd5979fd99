"""Setting an exam and sitting it, in a browser."""

from playwright.sync_api import expect

from grading.models import Assignment
from tests.grading import factories


def test_an_exam_is_set_and_its_answers_outlive_a_lost_connection(site, visit):
    course = site.call(factories.make_course)
    staff = visit(course.instructor)
    staff.goto(f"/courses/{course.pk}/exams/new/")
    staff.get_by_label("Title").fill("Midterm")
    staff.get_by_role("button", name="Add a question").click()
    for place, prompt in enumerate(["First?", "Third?", "Second?"]):
        staff.get_by_label("The question", exact=True).nth(place).fill(prompt)
    staff.get_by_role("button", name="Move up").last.click()
    expect(staff.locator("#total-marks")).to_have_text("15 marks in all")
    staff.get_by_label("Students can see the questions").check()
    staff.get_by_role("button", name="Create the exam").click()
    expect(staff.get_by_role("heading", name="Collect the answers")).to_be_visible()

    site.call(lambda: Assignment.objects.filter(course=course, position=1).update(max_words=3))
    page = visit(site.call(factories.make_member, course))
    page.goto(staff.url)
    expect(page.locator("#question-2")).to_contain_text("Second?")
    first, third = (page.get_by_label(f"Your answer to question {n}") for n in (1, 3))
    first.fill("Saved on the server.")
    expect(page.locator("#question-1")).to_contain_text("Draft saved")
    expect(page.get_by_text("This is over the limit of 3 words")).to_be_visible()
    page.route("**/draft/", lambda route: route.abort())
    third.fill("Kept in the browser.")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.get_by_role("button", name="Submit the exam").click()
    expect(page.get_by_text("Your exam was not submitted")).to_be_visible()
    page.reload()
    page.unroute("**/draft/")
    expect(third).to_have_value("Kept in the browser.")
    page.get_by_role("button", name="Submit the exam").click()
    expect(page.get_by_role("heading", name="Your exam has been received")).to_be_visible()
    assert asked[-1] == (
        "Question 1 is over the word limit. Question 2 is blank. "
        "This is your only attempt. Submit it now?"
    )
    expect(page.locator(".answer-result .essay")).to_have_text(
        ["Saved on the server.", "Kept in the browser."]
    )
