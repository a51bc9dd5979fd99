import time

import numpy as np

from benchmarks import markdown, site_under_load, targets
from tests.harness.browser import chromium, open_page

TITLE = "From Submit to a practice result"
STUDENTS = 40
GRADED = 300
RESULT_SHOWN = """() =>
    document.querySelector("#result") && !document.querySelector("[hx-get*='awaited=score']")
    && !document.querySelector("[hx-get*='corrections']")"""
# The first student's pause in the editor, during which an idle worker loads the encoder.
WRITING_SECONDS = 10


def measure() -> str:
    seconds = np.array(waits())
    header = ["First, s", "Median, s", "Slowest, s", "Under a second"]
    in_time = targets.at_least(np.mean(seconds < 1), 0.95, ".0%")
    row = [seconds[0], np.median(seconds), seconds.max(), in_time]
    return (
        f"{STUDENTS} students in turn press Submit in Chromium, on the embedded set-up, with a "
        f"neural model of {GRADED} graded essays. The clock runs from the click until the score "
        "and the marked errors are on the page. The first student finds the scoring worker with "
        f"nothing loaded, and has the editor open for {WRITING_SECONDS} seconds. "
        f"{site_under_load.CREDIT}\n\n{markdown.table(header, [row])}"
    )


def waits() -> list[float]:
    seconds = []
    set_up = site_under_load.classroom(site_under_load.EMBEDDED, STUDENTS, GRADED)
    with set_up as (room, _), chromium() as browser:
        room.site.process("scoring worker").terminate()
        page = open_page(browser, room.site)
        for student, essay in zip(room.students, site_under_load.essays(), strict=False):
            cookies = student.browser.cookies.items()
            page.context.add_cookies(
                [{"name": k, "value": v, "url": room.site.url} for k, v in cookies]
            )
            page.goto(student.editor_url)
            page.fill("textarea[name=text]", essay["text"])
            if not seconds:
                time.sleep(WRITING_SECONDS)
            start = time.perf_counter()
            page.click("button[value=submit]")
            page.wait_for_function(RESULT_SHOWN)
            seconds.append(time.perf_counter() - start)
    return seconds
