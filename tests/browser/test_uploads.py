from playwright.sync_api import expect

from grading.forms.class_lists import MOST_CHOICES
from grading.services.base import uploads
from grading.services.people import class_lists
from tests.grading import factories
from tests.harness.browser import assert_accessible
from tests.lsa_core.files import makers


def drop(page, path):
    """Drag a real file or folder onto the page's drop zone."""
    box = page.locator(".drop-zone").bounding_box()
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for stage in ("dragEnter", "dragOver", "drop"):
        place = {"x": box["x"] + 10, "y": box["y"] + 10}
        browser.send("Input.dispatchDragEvent", {"type": stage, "data": data, **place})
    expect(page.locator("input[type=file]")).not_to_have_value("")


def test_a_dropped_folder_is_corrected_in_the_preview_imported_and_undone(site, visit, tmp_path):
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
        ".DS_Store": "x",
        "Lee, Ann/heart.txt": "The heart has four chambers.",
        "roy.txt": "Valves stop blood from flowing backwards.",
        "Untitled.txt": "Blood goes in and comes out again.",
        "syllabus.txt": "Week one.",
        "grades.csv": "name,Week 3\nAnn Lee,5\nDi Test,9",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    drop(page, tmp_path)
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


def test_a_worker_reads_a_large_download_of_word_files(site, visit, tmp_path):
    assignment = site.call(factories.make_assignment)
    page = visit(site.call(factories.instructor_of, assignment))
    files = {
        f"sample_{1000 + n}_{5000 + n}_a.docx": makers.document("docx", [f"Essay {n}."])
        for n in range(uploads.QUICK_FILES + 1)
    }
    (tmp_path / "submissions.zip").write_bytes(makers.zipped(files))
    page.goto(f"/assignments/{assignment.pk}/upload/")
    drop(page, tmp_path / "submissions.zip")
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text(f"Essay {uploads.QUICK_FILES}.")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Imported")
    assert site.call(lambda: assignment.essays.filter(counts=True).count()) == len(files)


def test_a_large_class_is_previewed_and_searched_for_an_author(site, visit, tmp_path):
    assignment = site.call(factories.make_assignment)
    site.call(class_lists.paste, assignment.course, "Ann Lee, 7001")
    page = visit(site.call(factories.instructor_of, assignment))
    page.goto(f"/courses/{assignment.course_id}/class-list/")
    others = "".join(f"\nSample Student, {9000 + n}" for n in range(MOST_CHOICES))
    page.get_by_label("Paste the list").fill(f"Ann Lee, 8001\nBo Roy, 8002{others}")
    page.get_by_role("button", name="Preview the list").click()
    page.get_by_label("The same person as Ann Lee (7001)").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save the list").click()
    expect(page.get_by_text(f"{MOST_CHOICES + 1} added")).to_be_visible()

    page.goto(f"/assignments/{assignment.pk}/upload/")
    (tmp_path / "Untitled.txt").write_text("The heart has four chambers.")
    drop(page, tmp_path / "Untitled.txt")
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_label("Search the class").fill("roy")
    with page.expect_navigation():
        page.get_by_label("who wrote Untitled.txt").select_option(label="Bo Roy (8002)")
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Imported")
    assert site.call(lambda: assignment.essays.get().student.name) == "Bo Roy"
