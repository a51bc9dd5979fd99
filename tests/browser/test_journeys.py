"""An instructor's whole journeys, against the real server and workers."""

import csv
import re
from dataclasses import dataclass
from io import StringIO

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.grading import factories
from tests.harness.browser import assert_accessible, stop_the_clock


@dataclass
class Material:
    scale: tuple[int, int]
    prompt: str
    source: object
    graded: list[tuple[str, str]]
    new_essay: str


def asap_rows(shared, prompt):
    with (shared / f"data/asap/{prompt}_essays.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(params=["sample", "asap"])
def material(request):
    if request.param == "sample":
        return Material(
            (1, 6),
            factories.sample_text("prompt.txt"),
            factories.SAMPLE / "reading.md",
            [(row["text"], row["grade"]) for row in factories.sample_rows()],
            factories.sample_rows("submissions.csv")[0]["text"],
        )
    shared = request.getfixturevalue("shared")
    rows = asap_rows(shared, 4)
    last_fold = max(row["fold"] for row in rows)
    return Material(
        (0, 3),
        (shared / "data/asap/4_prompt.txt").read_text(encoding="utf-8"),
        shared / "data/asap/4_source.txt",
        [(row["text"], row["score"]) for row in rows if row["fold"] != last_fold],
        next(row["text"] for row in rows if row["fold"] == last_fold and row["score"] == "2"),
    )


def as_csv(header, rows):
    text = StringIO()
    csv.writer(text).writerows([header, *rows])
    return {"name": "essays.csv", "mimeType": "text/csv", "buffer": text.getvalue().encode()}


def press(page, name):
    page.get_by_role("button", name=name).click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Assignment").get_by_role("link", name=name).click()


def upload(page, files, whose="This class's work"):
    open_tab(page, "Upload")
    page.get_by_label(whose).check()
    page.locator("input[type=file]").set_input_files(files)
    press(page, "Upload and preview")
    expect(page.get_by_role("heading", name="Check how it was read")).to_be_visible()
    assert_accessible(page)
    page.locator("button[name=confirm]").click()
    expect(page.get_by_role("button", name="Undo this import")).to_be_visible()


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_text(encoding="utf-8-sig")


def exported(page):
    open_tab(page, "Export")
    text = downloaded(page, page.get_by_role("link", name="Download CSV"))
    return list(csv.DictReader(StringIO(text)))


def type_grade(page, grade):
    """By keyboard alone, and wait for the next page."""
    expect(page.locator(".criterion:focus")).to_have_count(1)
    this_essay = f"[data-essay='{page.locator('#marking').get_attribute('data-essay')}']"
    page.keyboard.type(grade)
    page.keyboard.press("Enter")
    expect(page.locator(this_essay)).to_have_count(0)


def test_upload_train_submit_review_and_release(site, visit, material):
    course = site.call(factories.make_course)
    page = visit(course.instructor)
    page.goto(reverse("assignment_new", args=[course.pk]))
    page.get_by_label("Title").fill("An essay")
    page.get_by_label("Prompt").fill(material.prompt)
    page.locator("#id_low").fill(str(material.scale[0]))
    page.locator("#id_high").fill(str(material.scale[1]))
    press(page, "Create the assignment")

    page.locator("#add-texts").click()
    page.locator("input[type=file]").set_input_files(material.source)
    press(page, re.compile("^Upload$"))
    expect(page.get_by_text("Used for An essay")).to_be_visible()
    page.get_by_role("link", name="Back to An essay").click()
    upload(page, as_csv(["essay", "grade"], material.graded), "Examples from another class")
    open_tab(page, "Overview")
    page.locator("#train").click()
    expect(page.locator("#next-step")).to_have_attribute("data-step", "collect")
    open_tab(page, "Model")
    expect(page.locator("main")).to_contain_text(f"on {len(material.graded):,} graded")

    student = visit(site.call(factories.make_member, course, name="Sample Writer"), phone=True)
    student.goto("/")
    student.get_by_role("link", name="An essay", exact=True).click()
    student.get_by_label("Your essay").fill(material.new_essay)
    student.get_by_role("button", name="Submit", exact=True).click()
    expect(student.get_by_role("heading", name="Your essay has been received")).to_be_visible()

    open_tab(page, "Overview")
    expect(page.locator("#next-step")).not_to_have_attribute("data-step", "scoring")
    site.settle()
    open_tab(page, "Essays")
    score = page.locator("td[data-label=Suggested]").inner_text()
    assert material.scale[0] <= int(score) <= material.scale[1]
    student.reload()
    expect(student.locator(".score")).to_have_count(0)

    page.get_by_role("link", name="Sample Writer").click()
    page.get_by_role("link", name="Why?").click()
    expect(page.locator(".neighbours > li")).to_have_count(10)
    page.get_by_text("More", exact=True).click()
    press(page, f"Release the suggested grade {score}")
    expect(page.get_by_role("button", name="Withdraw the release")).to_be_visible()
    student.reload()
    expect(student.locator(".score")).to_contain_text(score)
    expect(student.get_by_text("Scored by the model")).to_be_visible()
    page.get_by_role("link", name="An essay", exact=True).click()
    assert [(row["name"], row["mark"]) for row in exported(page)] == [("Sample Writer", score)]


def test_from_150_ungraded_essays_to_an_export(site, visit, shared):
    rows = asap_rows(shared, 1)[:150]
    true_grades = {f"Sample {row['id']}": row["score"] for row in rows}
    assignment = site.call(factories.make_assignment, scale_low=2, scale_high=12)
    page = stop_the_clock(visit(site.call(factories.instructor_of, assignment)))
    page.goto(assignment.get_absolute_url())
    upload(page, as_csv(["name", "essay"], [(f"Sample {r['id']}", r["text"]) for r in rows]))

    def grade_this_one():
        expect(page.locator("#grade")).to_be_visible()
        type_grade(page, true_grades[re.match(r"Sample \d+", page.locator("h1").inner_text())[0]])
        # Each blind grade is held against the score of that moment.
        site.settle()

    def next_step():
        page.goto(assignment.get_absolute_url())
        expect(page.locator("#progress:not([hx-get])")).to_be_visible()
        return page.locator("#next-step").get_attribute("data-step")

    site.settle()
    assert next_step() == "grade"
    page.locator("#go").click()
    for _ in range(5):
        expect(page.locator("#grade")).to_be_visible()
        expect(page.locator(".suggested")).to_have_count(0)
        grade_this_one()

    # From here the page leads, whatever the verdict: blind checks, held essays, a second look.
    while (step := next_step()) not in ("release", "second_look"):
        if step == "mark":
            # Now and then the checks leave even a good model in doubt.
            open_tab(page, "Model")
            press(page, re.compile("blind"))
        else:
            page.locator("#go").click()
        grade_this_one()
    page.goto(reverse("release", args=[assignment.pk]))
    press(page, re.compile(r"Release \d+ marks"))
    assert next_step() == "export"

    marks = exported(page)
    by_model = [row for row in marks if row["given by"] == "model"]
    assert [row["state"] for row in marks] == ["Released"] * 150
    assert len(by_model) >= 75
    close = [abs(int(row["mark"]) - int(true_grades[row["name"]])) <= 1 for row in by_model]
    assert sum(close) >= 0.75 * len(by_model)


def test_from_a_canvas_zip_to_a_filled_canvas_gradebook(site, visit, shared):
    assignment = site.call(factories.make_assignment, title="The heart", scale_high=4)
    page = visit(site.call(factories.instructor_of, assignment))
    page.goto(assignment.get_absolute_url())
    upload(page, shared / "inputs/canvas_submissions.zip")
    open_tab(page, "Essays")
    page.get_by_role("link", name="Mark the essays").click()
    for _ in range(3):
        type_grade(page, "3")

    open_tab(page, "Export")
    original = shared / "inputs/canvas_gradebook.csv"
    page.locator("input[type=file]").set_input_files(original)
    press(page, "See who matches")
    expect(page.get_by_role("heading", name="0 of 4 rows will be filled")).to_be_visible()
    press(page, "Release 3 marks")
    expect(page.get_by_role("heading", name="3 of 4 rows will be filled")).to_be_visible()
    assert_accessible(page)
    filled = downloaded(page, page.get_by_role("button", name="Download the filled file"))
    assert filled == original.read_text(encoding="utf-8-sig").replace("0,,", "0,+15,")
