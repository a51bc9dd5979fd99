from playwright.sync_api import expect

from grading.services import class_lists
from tests.grading import factories
from tests.harness.browser import assert_accessible

DROP = """(zone, files) => {
    const dataTransfer = new DataTransfer();
    for (const name in files) dataTransfer.items.add(new File([files[name]], name));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_dropped_files_are_corrected_in_the_preview_imported_and_undone(site, visit):
    assignment = site.call(factories.make_assignment)
    site.call(class_lists.paste, assignment.course, "Ann Lee\nBo Roy\nCy Sample\nDi Test")
    page = visit(site.call(factories.instructor_of, assignment))

    def correct(change):
        with page.expect_navigation():
            change()

    def essays():
        stored = site.call(lambda: list(assignment.essays.values_list("student__name", "mark")))
        return dict(stored)

    page.goto(f"/assignments/{assignment.pk}/upload/")
    files = {
        "Lee, Ann - heart.txt": "The heart has four chambers.",
        "roy.txt": "Valves stop blood from flowing backwards.",
        "Untitled.txt": "Blood goes in and comes out again.",
        "syllabus.txt": "Week one.",
        "grades.csv": "name,Week 3\nAnn Lee,5\nDi Test,9",
    }
    page.locator(".drop-zone").evaluate(DROP, files)
    page.get_by_role("button", name="Upload and preview").click()
    correct(lambda: page.get_by_label("Grade", exact=False).first.select_option(label="Week 3"))
    correct(lambda: page.get_by_label("who wrote Untitled.txt").select_option(label="Cy Sample"))
    correct(lambda: page.get_by_role("checkbox", name="syllabus.txt").click())
    expect(page.get_by_text("A guess: check it")).to_have_count(1)
    assert_accessible(page)

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("grades.csv, row 3: The grade '9'")
    assert essays() == {}
    page.get_by_label("Skip the problem").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Imported")
    assert essays() == {"Ann Lee": 5, "Bo Roy": None, "Cy Sample": None}

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Undone")
    assert essays() == {}
