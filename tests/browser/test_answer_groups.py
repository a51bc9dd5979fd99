"""Grading in groups, in a browser."""

from django.urls import reverse
from playwright.sync_api import expect

from grading.models import Grade
from grading.services.marks.comments import bank
from tests.grading.answer_groups.grouping import answered
from tests.harness.browser import assert_accessible

SAVED = "Say where the water goes."


def _class_with_a_bank():
    assignment, teacher = answered(size=30)
    bank.save(assignment.course, SAVED, by=teacher)
    return assignment, teacher


def _given(assignment):
    standing = Grade.objects.filter(essay__assignment=assignment, retracted_at=None)
    return sorted(standing.values_list("value", "comment"))


def test_a_group_is_graded_by_keyboard_and_undone_in_one_step(site, visit):
    assignment, teacher = site.call(_class_with_a_bank)
    page = visit(teacher)
    page.clock.install()
    page.goto(reverse("answer_groups", args=[assignment.pk]))
    expect(page.locator("h1")).to_be_focused()
    page.evaluate("window.sameDocument = true")

    for key in ("a", "b", "b", "Shift+C", "3", "2", "o", "ArrowDown", "Enter", "Escape"):
        page.keyboard.press(key)
    page.locator(".answer-card .essay").nth(3).click()
    expect(page.locator("#give")).to_contain_text("Give 9 answers the grade 2")
    assert_accessible(page)
    page.clock.fast_forward(1000)
    page.keyboard.press("Enter")
    expect(page.locator(".receipt")).to_have_text(
        "Gave 9 answers the grade 2. Graded 1 exception. Took out 2 for later."
    )
    assert site.call(_given, assignment) == [(2, SAVED)] * 9 + [(3, "")]

    page.keyboard.press("u")
    expect(page.locator(".receipt")).to_have_text("Undone: 10 grades taken back.")
    expect(page.locator("#give")).to_contain_text("Give 9 answers the grade 2")
    expect(page.locator("#id_comment")).to_have_value(SAVED)
    assert site.call(_given, assignment) == []
    assert page.evaluate("window.sameDocument")
    assert page.problems == []
