"""Unsaved work does not stay behind in a browser for the next person."""

from playwright.sync_api import expect

from tests.grading import factories
from tests.harness.waiting import wait_until

TEXT = "The axis is tilted."


def kept(page):
    return page.evaluate("Object.values(localStorage).join()")


def sign_out(page, agreeing):
    """Returns what the browser asked first."""
    asked = []

    def answer(dialog):
        asked.append(dialog.message)
        return dialog.accept() if agreeing else dialog.dismiss()

    page.once("dialog", answer)
    page.locator("details:has(#sign-out)").evaluate("menu => menu.open = true")
    page.get_by_role("button", name="Sign out").click()
    return asked[0]


def test_signing_out_asks_and_then_deletes_a_draft_that_was_not_saved(site, visit):
    assignment = site.call(factories.make_assignment)
    page = visit(site.call(factories.make_member, assignment.course))
    page.goto(f"/assignments/{assignment.pk}/write/")
    page.evaluate("window.fetch = () => Promise.reject(new TypeError()); null")
    page.get_by_label("Your essay").fill(TEXT)
    assert "holds writing of yours" in sign_out(page, agreeing=False)
    assert TEXT in kept(page)
    sign_out(page, agreeing=True)
    page.wait_for_url("**/sign-in/")
    assert kept(page) == ""


def test_an_unsaved_grade_goes_when_another_person_signs_in(site, visit):
    assignment = site.call(factories.make_assignment)
    essay = site.call(factories.make_essay, assignment)
    student = site.call(factories.make_member, assignment.course)
    page = visit(site.call(factories.instructor_of, assignment))
    page.goto(essay.get_absolute_url())
    page.locator("#grade textarea[name=comment]").evaluate(
        "(box, text) => { box.value = text; box.form.dispatchEvent(new Event('input')) }", TEXT
    )
    wait_until(lambda: TEXT in kept(page), "the unsaved grade")
    page.context.clear_cookies()
    page.goto("/sign-in/")
    assert TEXT in kept(page)
    page.locator("[name=username]").fill(student.username)
    page.locator("[name=password]").fill(factories.PASSWORD)
    page.get_by_role("button", name="Sign in", exact=True).click()
    expect(page.locator("#sign-out")).to_be_attached()
    page.wait_for_load_state()
    assert kept(page) == ""
