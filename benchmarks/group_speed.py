import os
import tempfile
import time

import django
import numpy as np

from benchmarks import data, markdown, targets
from tests.harness.browser import chromium, open_page
from tests.harness.installation import Installation
from tests.harness.waiting import wait_until

TITLE = "From one group to the next"
ANSWERS, POINTS, GROUPS = 300, 8, 20
READING_SECONDS = 2
# A task that is queued from an animation frame runs once that frame has been painted.
STOPWATCH = """() => {
    window.lap = new Promise(done => addEventListener("keydown", ({ timeStamp }) => {
        document.addEventListener("group:shown", () => requestAnimationFrame(() => setTimeout(
            () => done(performance.now() - timeStamp))), { once: true });
    }, { once: true, capture: true }));
}"""


def measure() -> str:
    small, large = laps(ANSWERS), laps(10 * ANSWERS)
    rows = [
        [
            way.capitalize(),
            targets.at_most(np.median(small[way]), 300, ".0f"),
            f"{max(small[way]):.0f}",
            targets.at_most(np.median(large[way]) / np.median(small[way]), 12, ".1f"),
        ]
        for way in small
    ]
    header = ["Grouped by", "Median, ms", "Slowest, ms", "Ten times the answers, times as long"]
    return (
        f"A teacher grades {GROUPS} groups of a class of {ANSWERS}, with {POINTS} key points, in "
        "Chromium on the embedded set-up, while its workers retrain. The clock runs from the press "
        "of Enter until the grades are stored, they are learned from, and the next group is "
        "painted. The points were found by words. The answers are from sets 5 and 6 of the Hewlett "
        f"Foundation's short answers.\n\n{markdown.table(header, rows)}"
    )


def laps(answers: int, groups: int = GROUPS) -> dict[str, list[float]]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.urls import reverse

    from tests.harness import group_tour

    rows = data.rows("asap_sas/train.csv")
    texts = [row["text"] for row in rows if row["essay_set"] in "56" and row["text"]][:answers]
    key_rows = data.rows("asap_sas/key_points.csv")
    points = [row["point"] for row in key_rows if row["essay_set"] == "5"][:POINTS]
    timed: dict[str, list[float]] = {"grade": [], "points": []}
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder, GRADESERVER_WEB_PROCESSES="") as site,
        chromium() as browser,
    ):
        for way, own in timed.items():
            assignment, teacher = site.call(group_tour.keyed_class, texts, points)
            wait_until(lambda one=assignment: site.call(group_tour.is_checked, one), "the points")
            page = open_page(browser, site, teacher)
            page.goto(f"{reverse('answer_groups', args=[assignment.pk])}?by={way}")
            while len(own) < groups and page.locator("#give").count():
                time.sleep(READING_SECONDS)
                page.evaluate(STOPWATCH)
                page.keyboard.press("Enter")
                own.append(page.evaluate("window.lap"))
    return timed
