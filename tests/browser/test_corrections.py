import pytest
from playwright.sync_api import expect

from tests.grading import factories, proofread
from tests.harness.browser import assert_accessible

WIDE_AND_PHONE = pytest.mark.parametrize("screen", [{}, {"phone": True, "dark": True}], ids=str)


def checked(site, **settings):
    assignment = site.call(factories.make_assignment, **settings)
    student = site.call(factories.make_member, assignment.course)
    essay = site.call(factories.make_essay, assignment, proofread.TEXT, student)
    # The worker's own check must not come after the known one.
    site.settle()
    site.call(proofread.check, essay)
    return essay, student, site.call(factories.instructor_of, assignment)


def word(page, name):
    return page.get_by_role("button", name=name, exact=True)


@WIDE_AND_PHONE
def test_a_student_reads_the_corrections_and_ticks_them_off(visit, site, screen):
    essay, student, _ = checked(site, practice=True)
    page = visit(student, **screen)
    page.goto(f"/essays/{essay.pk}/result/")
    note = page.get_by_role("dialog")
    word(page, "becuase").tap() if screen else word(page, "becuase").click()
    expect(note).to_contain_text("Spelling becuase →should be because")
    assert_accessible(page)
    word(page, "Next").click()
    expect(note).to_contain_text("There")
    page.keyboard.press("Escape")
    expect(word(page, "Their")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(note).to_contain_text("5 of 5")
    word(page, "Close").click()

    page.get_by_role("link", name="Revise").click()
    editor, count = page.get_by_label("Your essay"), page.locator("#fixed-count")
    page.get_by_role("button", name="Find becuase").click()
    expect(page.locator("#note-at-caret")).to_contain_text("because")
    page.keyboard.type("becos")
    expect(count).to_have_text("0 of 5 fixed, 1 changed")
    revised = "🌍 Hello. " + proofread.TEXT.replace("freind say", "friend says")
    editor.fill(revised)
    expect(count).to_have_text("2 of 5 fixed")
    expect(page.locator(".underlined mark")).to_have_text(["becuase", "Their", "then"])
    # Or else their lines break at other words, and an underline lies under the wrong one.
    [width] = set(page.locator(".underlined > *").evaluate_all("l => l.map(e => e.clientWidth)"))
    assert width > 0
    assert_accessible(page)
    expect(page.locator("#draft-state")).to_have_text("Draft saved")
    page.reload()
    expect(count).to_have_text("2 of 5 fixed")


def test_the_editor_knows_a_fix_from_a_move_or_a_cut(visit, site):
    first = "We saw the the moon rise over hill last night, and it was as red as a ripe plum. "
    second = "In the morning my brother woke up and said that he had definately seen it too. "
    corrections = [
        {"start": (start := (first + second).index(words)), "end": start + len(words), "fixes": fix}
        for words, fix in (("the ", [""]), ("hill", ["the hill"]), ("definately", ["definitely"]))
    ]
    page = visit()
    page.goto("/")

    def states(text, checked=first + second, corrections=corrections):
        script = """async (given) => (await import("/static/grading/following.js"))
            .follow(...given).map((each) => each.state).join(" ")"""
        return page.evaluate(script, [checked, corrections, text])

    assert states(second + first) == "open open open"
    assert states(first) == "open open removed"
    assert states(first.replace("the the", "the") + second) == "fixed open open"
    assert states(first.replace("hill", "the hill") + second) == "open fixed open"
    assert states(first.replace("hill", "a hill") + second) == "open changed open"
    assert states("") == "removed removed removed"

    draft = "Such is life . I like cats,dogs and birds."
    spaces = [{"start": 12, "end": 14, "fixes": ["."]}, {"start": 26, "end": 27, "fixes": [", "]}]
    assert states(draft, draft, spaces) == "open open"
    assert states(draft.replace(" .", "."), draft, spaces) == "fixed open"
    assert states(draft.replace(",", ", "), draft, spaces) == "open fixed"


@WIDE_AND_PHONE
def test_a_teacher_dismisses_and_undoes_without_losing_a_half_typed_grade(visit, site, screen):
    essay, _, teacher = checked(site)
    page = visit(teacher, **screen)
    page.goto(essay.get_absolute_url())
    page.get_by_role("radio", name="4").check()
    page.get_by_label("Comment").fill("Half a thou")
    marks, note = page.locator("mark.correction"), page.get_by_role("dialog")
    word(page, "say").press("Enter")
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(marks).to_have_text(["freind", "becuase", "Their", "then"])
    expect(word(page, "becuase")).to_be_focused()
    word(page, "becuase").click()
    note.get_by_role("button", name="Never mark spelling").click()
    expect(marks).to_have_text(["Their", "then"])
    assert_accessible(page)
    word(page, "Undo").click()
    expect(marks).to_have_count(4)
    expect(page.get_by_role("radio", name="4")).to_be_checked()
    expect(page.get_by_label("Comment")).to_have_value("Half a thou")
