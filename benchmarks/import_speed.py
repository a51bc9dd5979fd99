import csv
import io
import os
import tempfile
import time
import zipfile
from itertools import cycle

import django

from benchmarks import markdown, site_under_load, targets
from tests.harness.installation import Installation

TITLE = "Importing essays"
SMALL, LARGE = 2_000, 20_000
SMALL_RUNS = 3
MOST_RATIO = 12


def measure() -> str:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    rows = []
    for label, name in (("A CSV table with grades", "a.csv"), ("A Canvas download", "a.zip")):
        small = sorted(seconds(name, SMALL) for _ in range(SMALL_RUNS))[SMALL_RUNS // 2]
        large = seconds(name, LARGE)
        ratio = targets.at_most(large / small, MOST_RATIO, ".1f")
        rows.append([label, f"{small:.1f}", f"{large:.1f}", ratio])
    header = ["Upload", f"{SMALL:,} essays, s", f"{LARGE:,} essays, s", "Ratio"]
    return (
        "Each upload goes into a new installation on the embedded set-up, as a class's own work. "
        "The clock covers keeping the file, reading it, its preview, and storing the students, "
        f"essays, grades and original files. {site_under_load.CREDIT} They are repeated, each "
        f"with a different first sentence. The smaller time is the median of {SMALL_RUNS}."
        f"\n\n{markdown.table(header, rows)}"
    )


def seconds(name: str, count: int) -> float:
    essays = [
        (100_000 + number, f"This is essay {number}. {essay['text']}", essay["grade"])
        for number, essay in zip(range(count), cycle(site_under_load.essays()))
    ]
    data = download(essays) if name.endswith(".zip") else table(essays)
    with tempfile.TemporaryDirectory() as folder:
        # With no workers running, scoring does not compete with the import for the clock.
        site = Installation(folder)
        try:
            site.run("migrate")
            elapsed, stored = site.call(import_file, name, data)
        finally:
            site.stop()
    if stored != count:
        raise RuntimeError(f"Only {stored} of {count} essays were stored.")
    return float(elapsed)


def import_file(name: str, data: bytes) -> tuple[float, int]:
    from django.core.files.base import ContentFile

    from grading.services.base import job_runner
    from grading.services.imports import lifecycle, planning
    from tests.grading import factories

    assignment = factories.make_assignment(scale_low=2, scale_high=12)
    start = time.perf_counter()
    source = lifecycle.start(assignment, [ContentFile(data, name)], by=assignment.course.instructor)
    if job := lifecycle.job_of(source):
        job_runner.run(job.pk)
    source.refresh_from_db()
    planning.plan(source)
    if job := lifecycle.job_of(lifecycle.confirm(source)):
        job_runner.run(job.pk)
    return time.perf_counter() - start, assignment.essays.count()


def table(essays: list[tuple[int, str, str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([("id", "essay", "grade"), *essays])
    return text.getvalue().encode()


def download(essays: list[tuple[int, str, str]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, text, _ in essays:
            archive.writestr(f"student{student}_{student}_{student + 500_000}_essay.txt", text)
    return packed.getvalue()
