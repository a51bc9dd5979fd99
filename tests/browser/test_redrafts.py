"""A second draft, written and marked in a browser."""

from django.urls import reverse
from playwright.sync_api import expect

from grading.services.marks.redrafts import inviting
from tests.grading.redrafts import marked
from tests.harness.browser import assert_accessible


def test_a_student_revises_beside_the_comments_and_the_teacher_sees_what_changed(site, visit):
    room = site.call(marked.marked_class)
    site.call(inviting.invite, room.assignment, due_at=None)
    page = visit(room.student, phone=True)
    page.goto(reverse("student_assignment", args=[room.assignment.pk]))
    editor, at_caret = page.get_by_label("Your essay"), page.locator(".comment-at-caret")
    page.get_by_role("button", name="Find nearer to the Sun").click()
    expect(at_caret).to_contain_text("Check this against the reading.")
    expect(page.locator(".passage-mark.current")).to_have_text("nearer to the Sun")
    editor.fill(marked.SECOND)
    states = page.locator(".on-words [data-state]")
    expect(states).to_have_text(["Changed", "Removed", "Added to", ""])
    expect(page.locator(".passage-mark.current")).to_have_text("leaning on its side")
    page.get_by_role("button", name="Previous comment").click()
    expect(page.locator(".passage-mark.current")).to_have_text("says Maria Sample")
    assert_accessible(page)

    second = site.call(marked.revise, room)
    page = visit(room.teacher)
    page.goto(second.get_absolute_url())
    expect(page.locator(".criterion:focus .earlier-grade")).to_contain_text("was 2")
    page.keyboard.press("v")
    expect(page.locator("#changes .fate")).to_have_count(4)
    expect(page.locator("#text")).to_be_hidden()
    assert_accessible(page)
    page.keyboard.press("3")
    expect(page.locator(".criterion :checked")).to_have_value("3")
    page.keyboard.press("v")
    expect(page.locator("#text")).to_be_visible()
