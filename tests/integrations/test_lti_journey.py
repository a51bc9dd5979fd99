"""Chromium, the real server and its workers, and a platform that shows the tool in a frame."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from grading.models import Assignment, User
from grading.services.marks import releases
from tests.grading import factories
from tests.harness.browser import assert_accessible
from tests.harness.waiting import wait_until
from tests.integrations.learning_platform import INSTRUCTOR, LEARNER, Platform


@pytest.fixture
def school(site):
    platform = Platform(site.url)
    platform.start()
    yield platform
    platform.stop()


def framed(page, school, *visit, **details):
    page.goto(f"{school.url}/course?url={quote(school.login_url(*visit, **details), safe='')}")
    return page.frame_locator("iframe")


def submit_and_release(assignment_id):
    assignment = Assignment.objects.get(pk=assignment_id)
    author = User.objects.get(memberships__course=assignment.course, name="Sample ada")
    essay = factories.make_essay(assignment, user=author)
    factories.give_grade(essay, 3)
    releases.release_one(essay, by=factories.instructor_of(assignment))


def test_from_registration_to_the_gradebook_through_an_outage(site, visit, school):
    administrator = visit(site.call(factories.make_user, is_superuser=True))
    administrator.goto("/administration/platforms/")
    assert_accessible(administrator)
    administrator.get_by_role("link", name="Register a platform").click()
    for name, value in school.details.items():
        administrator.locator(f"#id_{name}").fill(value)
    assert_accessible(administrator)
    administrator.get_by_role("button", name="Save").click()
    expect(administrator.get_by_text("Sample platform is registered.")).to_be_visible()

    teacher = visit()
    frame = framed(teacher, school, "teacher", INSTRUCTOR, choosing=True)
    frame.get_by_role("button", name="I am new here").click()
    frame.get_by_label("Title").fill("Why we have seasons")
    frame.get_by_label("Scale").fill("1-4")
    frame.get_by_role("button", name="Make it and use it").click()
    expect(frame.get_by_text("Added to the course")).to_be_visible()
    assert teacher.context.cookies() == []
    [item] = school.items

    student = visit()
    frame = framed(student, school, "ada", LEARNER, custom=item["custom"])
    with student.context.expect_page() as opened:
        frame.get_by_role("button", name="Open as Sample ada").click()
    expect(opened.value.get_by_role("heading", name="Why we have seasons")).to_be_visible()

    # Outside a frame there is no button to press.
    teacher.goto(
        school.login_url("teacher", INSTRUCTOR, custom=item["custom"]), wait_until="commit"
    )
    teacher.get_by_role("link", name="Gradebook", exact=True).wait_for()

    school.stop()
    site.call(submit_and_release, item["custom"]["assignment"])
    teacher.get_by_role("link", name="Gradebook", exact=True).click()
    expect(teacher.get_by_text("could not be reached")).to_be_visible()
    assert_accessible(teacher)
    school.start()
    assert wait_until(lambda: school.percent_of("ada"), "the grade to arrive") == 75
    expect(teacher.locator(".stat.success strong")).to_have_text("1")
