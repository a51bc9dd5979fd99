"""Remake docs/images from the demo: `lsa download && python -m docs.screenshots`."""

import io
import os
import tempfile
from pathlib import Path

import django
from PIL import Image

IMAGES = Path(__file__).parent / "images"
WIDTH = 1280
# By image: its stop on the tour, and the height of the window.
SHOTS = {
    "overview": ("nothing_graded", 615),
    "review": ("review", 720),
    "review-corrections": ("review_corrections", 600),
    "review-held": ("review_held", 720),
    "release": ("release", 695),
    "exam": ("sample_exam", 910),
    "key-points": ("sample_answer", 540),
    "groups": ("sample_groups", 650),
    "student-editor": ("student_assignment", 800),
    "student-result": ("result", 1015),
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
            page = open_page(browser, site, person, viewport={"width": WIDTH, "height": height})
            page.goto(address, wait_until="networkidle")
            if image == "review-corrections":
                page.locator("mark.correction").nth(1).click()
            save_small(page.screenshot(), IMAGES / f"{image}.png")


def save_small(png: bytes, path: Path) -> None:
    """A page has few colours, so a palette loses nothing that shows."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize().save(path, optimize=True)


if __name__ == "__main__":
    main()
