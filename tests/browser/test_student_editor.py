from types import SimpleNamespace

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from grading.models import Draft, Essay
from lsa_core import limits
from lsa_core.text.length import count_words
from tests.grading import factories
from tests.harness.browser import assert_accessible
from tests.harness.waiting import wait_until

TEXT = "The axis is tilted, so the sunlight arrives at a changing angle."
AWKWARD = [
    "feedback/score don't well-known",
    "  one — two … 3.5 & (four)\n\nfive\tsix\u00a0seven ",
    "季节是 地轴 倾斜 ฤดูกาลเกิดจาก naïve e\u0301te\u0301 🙂 الفصول",
    "",
]


@pytest.fixture
def at_editor(site, visit):
    def at_editor(phone=False, **fields):
        assignment = site.call(factories.make_assignment, **fields)
        user = site.call(factories.make_member, assignment.course)
        url = f"/assignments/{assignment.pk}/write/"
        page = visit(user, phone=phone)
        page.goto(url)
        own = {"assignment": assignment}
        return page, SimpleNamespace(
            assignment=assignment,
            user=user,
            url=url,
            essays=lambda: site.call(lambda: list(Essay.objects.filter(**own).order_by("pk"))),
            drafts=lambda: site.call(lambda: [draft.text for draft in Draft.objects.filter(**own)]),
        )

    return at_editor


def editor(page):
    return page.get_by_label("Your essay")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_receipt(page):
    expect(page.get_by_role("heading", name="Your essay has been received")).to_be_visible()


def test_the_pages_word_count_equals_the_servers(at_editor):
    page, _ = at_editor()
    for text in AWKWARD:
        editor(page).fill(text)
        expect(page.locator("#word-count")).to_have_text(f"{count_words(text)} words")


def test_450_words_against_300_is_said_before_submitting_and_shown_to_staff(at_editor, visit, site):
    page, work = at_editor(max_words=300, phone=True)
    editor(page).fill("season " * 450)
    warning = page.locator("[data-length-warning]")
    expect(warning).to_be_visible()
    expect(warning).to_contain_text("450 words, and the assignment asks for at most 300 words")
    assert_accessible(page)
    press(page, "Submit")
    expect_receipt(page)
    staff = visit(site.call(factories.instructor_of, work.assignment))
    staff.goto(work.essays()[0].get_absolute_url())
    expect(staff.get_by_text("over the limit of 300")).to_be_visible()


def test_a_short_essay_is_pointed_out_only_when_it_is_about_to_be_submitted(at_editor):
    page, work = at_editor(min_words=100)
    editor(page).fill(TEXT)
    expect(page.locator("[data-length-warning]")).to_be_hidden()
    press(page, "Submit")
    expect(page.locator("[data-length-warning]")).to_be_visible()
    assert work.essays() == []
    press(page, "Submit")
    expect_receipt(page)


def test_the_draft_of_a_tab_closed_in_mid_essay_is_there_on_another_device(at_editor, visit):
    page, work = at_editor()
    # With its timers stopped, only the closing of the tab can save the draft.
    page.evaluate("window.setTimeout = () => 0; null")
    editor(page).fill(TEXT)
    page.close(run_before_unload=True)
    wait_until(lambda: work.drafts() == [TEXT], "the draft")
    elsewhere = visit(work.user)
    elsewhere.goto(work.url)
    expect(editor(elsewhere)).to_have_value(TEXT)


def test_text_written_after_the_session_ended_is_there_after_signing_in(at_editor, site):
    page, work = at_editor()
    [key] = [one["value"] for one in page.context.cookies() if one["name"] == "sessionid"]
    site.call(lambda: Session.objects.filter(pk=key).delete())
    editor(page).fill(TEXT)
    press(page, "Submit")
    page.get_by_role("link", name="Sign in again").click()
    page.locator("[name=username]").fill(work.user.username)
    page.locator("[name=password]").fill(factories.PASSWORD)
    press(page, "Sign in")
    expect(editor(page)).to_have_value(TEXT)
    expect(page.locator("#draft-state")).to_have_text("Draft saved, but not submitted")
    assert (work.drafts(), work.essays()) == ([TEXT], [])
    assert page.evaluate("localStorage.length") == 0


def test_a_draft_written_offline_never_overwrites_a_newer_one_unasked(at_editor, visit):
    page, work = at_editor()
    page.context.set_offline(True)
    editor(page).fill("Written on the train.")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    elsewhere = visit(work.user)
    elsewhere.goto(work.url)
    editor(elsewhere).fill("Written at home.")
    expect(elsewhere.locator("#draft-state")).to_have_text("Draft saved")

    page.context.set_offline(False)
    expect(page.locator("[data-rival]")).to_have_text("Written at home.")
    page.reload()
    expect(page.locator("[data-rival]")).to_have_text("Written at home.")
    expect(editor(page)).to_have_value("Written on the train.")
    assert work.drafts() == ["Written at home."]
    press(page, "Keep the one in the editor")
    wait_until(lambda: work.drafts() == ["Written on the train."], "the chosen draft")


def written_offline_in_two_tabs(page, work):
    """The first tab, with TEXT, is closed. Returns the second, which holds one letter."""
    second = page.context.new_page()
    second.goto(work.url)
    page.context.set_offline(True)
    # A closing tab's last request would get past the browser's pretence of being offline.
    page.evaluate("window.fetch = () => Promise.reject(new TypeError()); null")
    editor(page).fill(TEXT)
    editor(second).fill("x")
    page.close()
    second.context.set_offline(False)
    wait_until(lambda: work.drafts() == ["x"], "the second tab's draft")
    return second


def test_what_two_tabs_wrote_offline_is_both_offered(at_editor):
    page, work = at_editor(phone=True)
    page = written_offline_in_two_tabs(page, work)
    page.reload()
    expect(editor(page)).to_have_value(TEXT)
    expect(page.locator("[data-rival]")).to_have_text("x")
    assert_accessible(page)
    press(page, "Keep both")
    wait_until(lambda: work.drafts() == [f"{TEXT}\n\nx"], "both texts")
    expect(page.locator("#draft-state")).to_have_text("Draft saved")
    assert page.evaluate("localStorage.length") == 0


def test_a_closed_tabs_unsent_text_is_offered_before_another_is_submitted(at_editor):
    page, work = at_editor()
    page = written_offline_in_two_tabs(page, work)
    press(page, "Submit")
    expect(page.locator("[data-rival]")).to_have_text(TEXT)
    press(page, "Use the other one")
    press(page, "Submit")
    expect_receipt(page)
    assert [essay.text for essay in work.essays()] == [TEXT]


def test_a_submit_made_offline_says_not_submitted_until_there_is_a_receipt(at_editor):
    page, work = at_editor()
    page.context.set_offline(True)
    editor(page).fill(TEXT)
    press(page, "Submit")
    expect(page.get_by_text("Your essay was not submitted")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#draft-state")).to_have_text("Draft saved, but not submitted")
    expect(page.get_by_text("Your essay was not submitted")).to_be_visible()
    assert work.essays() == []
    press(page, "Submit")
    expect_receipt(page)


def test_after_a_file_is_submitted_the_editor_opens_it_and_offers_the_old_typing(at_editor):
    page, work = at_editor()
    editor(page).fill("A false start.")
    document = {"name": "essay.txt", "mimeType": "text/plain", "buffer": TEXT.encode()}
    page.get_by_label("Or upload a document").set_input_files(document)
    press(page, "Submit this text")
    expect_receipt(page)
    page.goto(work.assignment.course.get_absolute_url())
    expect(page.get_by_text("Draft not submitted")).to_have_count(0)
    page.goto(work.url)
    expect(editor(page)).to_have_value(TEXT)
    page.get_by_text("What you had typed before attempt 1").click()
    expect(page.get_by_text("A false start.")).to_be_visible()
    editor(page).fill("A revision.")
    expect(page.locator("#draft-state")).to_have_text("Draft saved")
    page.goto(work.assignment.course.get_absolute_url())
    expect(page.get_by_text("Draft not submitted")).to_be_visible()


def test_the_address_that_a_teacher_shares_opens_the_editor(at_editor):
    page, work = at_editor()
    page.goto(work.assignment.get_absolute_url())
    expect(editor(page)).to_be_visible()


def test_the_editor_of_a_deleted_assignment_says_so(at_editor, site):
    page, work = at_editor()
    site.call(work.assignment.delete)
    editor(page).fill(TEXT)
    expect(page.get_by_text("This assignment has been deleted")).to_be_visible()
    expect(page.get_by_text("The server cannot be reached")).to_be_hidden()
    expect(editor(page)).to_have_value(TEXT)


def test_a_huge_file_or_a_declined_last_attempt_sends_nothing(at_editor, tmp_path):
    page, work = at_editor(attempts=1)
    editor(page).fill(TEXT)
    huge = tmp_path / "huge.txt"
    huge.write_bytes(bytes(limits.ESSAY_BYTES + 1))
    page.get_by_label("Or upload a document").set_input_files(huge)
    expect(page.get_by_text("That file is past the limit of 25")).to_be_visible()
    page.once("dialog", lambda question: question.dismiss())
    press(page, "Submit")
    expect(page.locator("#draft-state")).to_have_text("Draft saved")
    assert work.essays() == []
    page.once("dialog", lambda question: question.accept())
    press(page, "Submit")
    expect_receipt(page)


def test_a_double_click_submits_once(at_editor):
    page, work = at_editor(attempts=3)
    editor(page).fill(TEXT)
    page.get_by_role("button", name="Submit").dblclick()
    expect_receipt(page)
    assert ([essay.text for essay in work.essays()], work.drafts()) == ([TEXT], [])


def test_after_the_wrong_file_a_student_submits_again_and_both_are_kept(at_editor):
    page, work = at_editor()
    for name, words in (("shopping.rtf", "Milk and eggs."), ("essay.rtf", TEXT)):
        document = {"name": name, "mimeType": "text/rtf", "buffer": b"{\\rtf1 %b}" % words.encode()}
        page.goto(work.url)
        page.get_by_label("Or upload a document").set_input_files(document)
        expect(page.get_by_role("region", name="The text that was read")).to_have_text(words)
        assert_accessible(page)
        press(page, "Submit this text")
        expect(page.get_by_role("link", name=name)).to_be_visible()
    assert_accessible(page)
    kept = [(essay.file_name, essay.counts) for essay in work.essays()]
    assert kept == [("shopping.rtf", False), ("essay.rtf", True)]


def test_the_count_leaves_out_what_the_model_does(at_editor):
    page, own = at_editor(max_words=14)
    references = "Works Cited\nSample, A. The Tilt. Alder Press, 2019."
    editor(page).fill(f"Name: Sample Student\n\n{TEXT} Yes—really.\n\n{references}")
    expect(page.locator("#word-count")).to_have_text("14 words")
    expect(page.locator("[data-length-warning]")).to_be_hidden()
    page.get_by_role("button", name="Submit").click()
    expect_receipt(page)
    assert own.essays()[0].word_count == 14
