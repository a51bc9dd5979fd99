"""From a fresh installation to a course with an assistant and a student, by links alone."""

import re

from playwright.sync_api import expect

from tests.grading import factories
from tests.harness.browser import assert_accessible
from tests.harness.installation import Installation

PASSWORD = "three unrelated words"


def press(page, name):
    """Check the page that is about to be left."""
    control = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first
    control.wait_for()
    assert_accessible(page)
    control.click()


def make_account(page, link, name):
    page.goto(link)
    page.get_by_label("Full name").fill(f"Sample {name}")
    page.get_by_label("Email address or username").fill(name)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same password again").fill(PASSWORD)
    press(page, "Make my account")


def test_everyone_comes_in_by_a_link(tmp_path, visit):
    with Installation(tmp_path, "web") as site:
        teacher = visit(site=site, timezone_id="Asia/Tokyo")
        make_account(teacher, re.search(r"http\S+/welcome/\w+/", site.log)[0], "Teacher")
        press(teacher, "New course")
        teacher.get_by_label("Title").fill("Sample science")
        press(teacher, "Create course")
        press(teacher, "Invite people")
        join_link = teacher.get_by_label("Anyone who has it").input_value()
        press(teacher, "Invite an assistant")
        teacher.get_by_label("Who is it for?").fill("Sample Assistant")
        press(teacher, "Make the invitation")
        invitation = teacher.get_by_label("One-time link").input_value()

        for link, name in [(invitation, "Assistant"), (join_link, "Student")]:
            page = visit(site=site, phone=True, dark=True)
            make_account(page, link, name)
            expect(page.get_by_role("heading", name="Sample science", exact=True)).to_be_visible()

        press(teacher, "Done")
        expect(teacher.get_by_role("row", name="Sample Assistant")).to_contain_text("Assistant")
        press(teacher, "Change Sample Student")
        teacher.on("dialog", lambda dialog: dialog.accept())
        press(teacher, "Remove")
        expect(teacher.get_by_text("No student has joined yet")).to_be_visible()

        teacher.goto("/profile/")
        expect(teacher.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
        teacher.locator("summary").click()
        press(teacher, "Sign out")
        teacher.get_by_label("Email address or username").fill("teacher")
        teacher.get_by_label("Password").fill(PASSWORD)
        press(teacher, "Sign in")
        press(teacher, "Administration")
        press(teacher, "Sample Student")
        press(teacher, "Make a reset link")
        page.goto(teacher.get_by_label("One-time link").input_value())
        assert_accessible(page)
        expect(page.get_by_text("who signs in as student")).to_be_visible()


def test_the_page_of_a_failure_leads_back_to_what_was_typed(site, visit):
    page = visit(site.call(factories.make_user))
    page.goto("/profile/")
    page.get_by_label("Full name").fill("Sample Newname")
    page.context.clear_cookies(name="csrftoken")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="That page was out of date")).to_be_visible()
    page.get_by_role("button", name="Go back").click()
    expect(page.get_by_label("Full name")).to_have_value("Sample Newname")
