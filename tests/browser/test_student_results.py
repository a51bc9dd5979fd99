import pytest
from playwright.sync_api import expect

from grading.models import Essay
from grading.services.modelling import retraining
from tests.grading import factories
from tests.harness.browser import assert_accessible

SUBMISSIONS = {row["id"]: row["text"] for row in factories.sample_rows("submissions.csv")}
SHORT_AND_RIGHT = "Our planet leans, so each half takes turns getting steeper light for longer."


def practice_assignment():
    assignment = factories.make_assignment(
        prompt=factories.sample_text("prompt.txt"), practice=True
    )
    factories.add_reading(assignment)
    factories.add_examples(assignment, factories.sample_rows())
    retraining.train_now(assignment)
    return assignment


@pytest.fixture(scope="module")
def practice(site):
    assignment = site.call(practice_assignment)
    site.settle()
    site.call(lambda: assignment.versions.update(verdict="ready"))
    return assignment


@pytest.fixture
def student(site, practice):
    return site.call(factories.make_member, practice.course)


def hand_in(page, text, button="Submit"):
    """And wait for the whole result, since each part that arrives replaces what was there."""
    page.get_by_label("Your essay").fill(text)
    page.get_by_role("button", name=button).click()
    expect(page.locator("#result:not(:has([hx-get]))")).to_be_visible()


def submit(page, assignment, text):
    page.goto(f"/assignments/{assignment.pk}/write/")
    hand_in(page, text)


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def test_a_student_practises_revises_and_sees_progress(visit, practice, student):
    page = visit(student, phone=True, dark=True)
    page.goto("/")
    assert_accessible(page)
    page.get_by_role("link", name=f"Start {practice}").click()
    hand_in(page, SUBMISSIONS["S04"])
    expect(page.get_by_text("Automatic estimate")).to_be_visible()
    page.get_by_role("link", name="Revise").click()
    expect(page.get_by_label("Your essay")).to_have_value(SUBMISSIONS["S04"])
    hand_in(page, SUBMISSIONS["S02"], "Submit again")
    expect(page.locator(".attempts .range")).to_have_count(2)
    for name in ("Your progress", "What you covered", "Read this next"):
        expect(heading(page, name)).to_be_visible()
    assert_accessible(page)
    page.goto(practice.course.get_absolute_url())
    assert_accessible(page)


def test_asdf_qwer_a_hundred_times_is_held_for_a_person(visit, site, practice, student):
    page = visit(student)
    submit(page, practice, "asdf qwer " * 100)
    expect(heading(page, "This essay needs a person to read it")).to_be_visible()
    expect(page.locator(".score")).to_have_count(0)
    assert site.call(lambda: Essay.objects.get(student__user=student).state) == "held"
    assert_accessible(page)


def test_a_short_correct_answer_is_never_an_unexplained_zero(visit, practice, student):
    page = visit(student)
    submit(page, practice, SHORT_AND_RIGHT)
    explained = heading(page, "Why did I get this score?")
    expect(explained.or_(heading(page, "This essay needs a person to read it"))).to_be_visible()
    expect(page.get_by_role("button", name="Ask for a review")).to_be_visible()


def test_the_result_says_why_and_a_person_reviews_it(visit, site, practice, student):
    page = visit(student)
    submit(page, practice, SUBMISSIONS["S13"])
    expect(heading(page, "Why did I get this score?")).to_be_visible()
    length = page.get_by_role("rowheader", name="Length How much you wrote")
    expect(length).to_be_hidden()
    page.get_by_text("What raised and lowered it").click()
    expect(length).to_be_visible()
    page.get_by_label("What would you like them to look at?").fill("I used the hemispheres.")
    page.get_by_role("button", name="Ask for a review").click()
    expect(page.get_by_text("Waiting for a person")).to_be_visible()

    essay = site.call(lambda: Essay.objects.get(student__user=student))
    site.call(factories.give_grade, essay, 4, reply="You did, and well.", comment="Add the angle.")
    site.settle()
    page.reload()
    expect(page.locator(".score")).to_have_text("4 of 6")
    for words in ("Graded by a person", "You did, and well.", "Add the angle."):
        expect(page.get_by_text(words)).to_be_visible()
    assert_accessible(page)
