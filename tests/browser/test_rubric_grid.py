from playwright.sync_api import expect

from tests.grading import factories
from tests.harness.browser import TABLET, assert_accessible

TABLE = (
    "<p>Rubric</p><table><tr><td><td>Good (10)<td>Fair (6)<td>Poor (0)"
    "<tr><td>Thesis<td>Clear<td>Vague<td>None<tr><td>Style<td>Exact<td>Loose<td>Unclear</table>"
)
PASTE = """(box, html) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def test_a_pasted_rubric_is_changed_by_keyboard_and_its_total_follows(site, visit):
    course = site.call(factories.make_course)
    page = visit(course.instructor, phone=True)
    page.goto(f"/courses/{course.pk}/assignments/new/")
    page.get_by_label("Title").fill("Seasons")
    page.get_by_label("Paste your rubric here").evaluate(PASTE, TABLE)
    total = page.locator("#rubric-total")
    expect(total).to_have_text("Total: 20 points")
    expect(page.get_by_label("Highest")).to_be_hidden()
    page.get_by_role("button", name="Add a criterion").press("Enter")
    expect(page.get_by_label("Criterion 3", exact=True)).to_be_focused()
    page.keyboard.type("Evidence")
    page.keyboard.press("Tab")
    page.keyboard.type("2")
    expect(total).to_have_text("Total: 40 points")
    page.get_by_role("button", name="Move criterion 3 up").press("Enter")
    expect(page.get_by_role("button", name="Move criterion 2 up")).to_be_focused()
    page.get_by_label("The total, turned into").check()
    page.get_by_label("Letters or words").check()
    page.get_by_label("from the lowest up").fill("F, D, C, B, A")
    assert_accessible(page)
    page.get_by_role("button", name="Create the assignment").click()
    expect(page.get_by_text("Scale: F, D, C, B, A")).to_be_visible()
    traits = site.call(lambda: [(t.name, t.weight) for t in course.assignments.get().traits.all()])
    assert traits == [("Thesis", 1), ("Evidence", 2), ("Style", 1)]


def test_every_level_of_a_rubric_is_in_view_on_a_tablet(site, visit):
    course = site.call(factories.make_course)
    page = visit(course.instructor, **TABLET)
    page.goto(f"/courses/{course.pk}/assignments/new/")
    page.locator("#rubric-start").tap()
    page.get_by_role("button", name="Argument or persuasion").tap()
    expect(page.get_by_label("Name of level 4", exact=True)).to_be_visible()
    assert page.locator("#rubric .table-wrap").evaluate("it => it.scrollWidth === it.clientWidth")
