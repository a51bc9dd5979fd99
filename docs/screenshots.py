"""Remake docs/images from the sample course: `lsa download && python -m docs.screenshots`."""

import os
import tempfile
from pathlib import Path

import django

IMAGES = Path(__file__).parent / "images"
# By image: its stop on the tour, and the height of the window.
SHOTS = {
    "overview": ("nothing_graded", 720),
    "dashboard": ("dashboard", 960),
    "review": ("review", 720),
    "review-corrections": ("review_corrections", 640),
    "review-held": ("review_held", 760),
    "release": ("release", 720),
    "student-editor": ("student_assignment", 900),
    "student-result": ("result", 1000),
    "student-corrections": ("practice_result", 1100),
}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.harness import tour
    from tests.harness.browser import chromium, open_page
    from tests.harness.installation import Installation

    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder, command="demo", GRADESERVER_NEURAL="true") as site,
        chromium() as browser,
    ):
        stops = site.call(tour.stops)
        for image, (stop, height) in SHOTS.items():
            person, address = stops[stop]
            page = open_page(browser, site, person, viewport={"width": 1200, "height": height})
            page.goto(address)
            if image.endswith("corrections"):
                page.evaluate("document.querySelector('.priorities')?.scrollIntoView()")
                page.locator("mark.correction").nth(1).click()
            page.screenshot(path=IMAGES / f"{image}.png")


if __name__ == "__main__":
    main()
