import os
import tempfile
import time

import django
import numpy as np

from benchmarks import markdown, site_under_load, targets
from tests.harness.browser import chromium, open_page
from tests.harness.installation import Installation

TITLE = "From Save to the next essay"
STUDENTS = 28
GRADED = 20
CRITERIA = 4
LAPTOP = {"width": 1366, "height": 768}
READING_SECONDS = 1
# A task that is queued from an animation frame runs once that frame has been painted.
STOPWATCH = """() => {
    const places = () => JSON.stringify(
        [...document.querySelectorAll(".essay-pane, .criterion, #save")]
            .map(part => part.getBoundingClientRect()));
    window.lap = new Promise(done => addEventListener("keydown", ({ timeStamp }) => {
        const before = places();
        document.addEventListener("essay:shown", () => requestAnimationFrame(() => setTimeout(
            () => done([performance.now() - timeStamp, places() !== before]))), { once: true });
    }, { once: true, capture: true }));
}"""


def measure() -> str:
    waits, jumped = np.array(laps()).T
    header = ["Saves", "Median, ms", "9 in 10 within, ms", "Slowest, ms", "Jumps"]
    row = [
        len(waits),
        targets.at_most(np.median(waits), 150, ".0f"),
        f"{np.quantile(waits, 0.9):.0f}",
        f"{waits.max():.0f}",
        targets.at_most(jumped.sum(), 0, ".0f"),
    ]
    return (
        f"A teacher marks a class of {STUDENTS} by {CRITERIA} criteria in Chromium, on the "
        f"embedded set-up, with suggestions from {GRADED} graded essays. The clock runs from the "
        "press of Enter until the grade is stored and the next essay is painted. A jump is any "
        "movement of the essay's pane, a criterion or the Save button. "
        f"{site_under_load.CREDIT}\n\n{markdown.table(header, [row])}"
    )


def laps(students: int = STUDENTS) -> list[tuple[float, bool]]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.harness import marking

    rows = site_under_load.essays()
    texts = [row["text"] for row in rows[:students]]
    # The essays' grades run from 2 to 12, and a criterion's from 1 to 4.
    examples = [(row["text"], round(1 + (int(row["grade"]) - 2) * 0.3)) for row in rows[-GRADED:]]
    timed = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder, GRADESERVER_WEB_PROCESSES="") as site,
        chromium() as browser,
    ):
        assignment, teacher, _ = site.call(marking.class_to_mark, texts, CRITERIA)
        queue = marking.with_suggestions(site, assignment, examples)
        page = open_page(browser, site, teacher, viewport=LAPTOP)
        page.goto(queue[0].get_absolute_url())
        for number in range(len(queue) - 1):
            page.keyboard.type(str(2 + number % 3) * CRITERIA)
            time.sleep(READING_SECONDS)
            page.evaluate(STOPWATCH)
            page.keyboard.press("Enter")
            timed.append(page.evaluate("window.lap"))
    return timed
