import os
import tempfile
import time

import django
import numpy as np
import requests

from benchmarks import markdown, site_under_load, targets
from tests.harness.installation import Installation
from tests.harness.waiting import wait_until

TITLE = "From a saved grade to suggestions that have learned from it"
STUDENTS = 150
SAVES = 40
CRITERIA = 4
SECONDS_BETWEEN_LOOKS = 0.05


def measure() -> str:
    rows = []
    for method in ("full", "neural"):
        seconds = np.array(waits(neural=method == "neural"))
        median = targets.at_most(np.median(seconds), 2, ".2f")
        rows.append([method, median, f"{np.quantile(seconds, 0.9):.2f}", f"{seconds.max():.2f}"])
    header = ["Method", "Median, s", "9 in 10 within, s", "Slowest, s"]
    return (
        f"A teacher saves {SAVES} grades by {CRITERIA} criteria in a class of {STUDENTS}, after "
        "the first five, on the embedded set-up. The clock runs from sending the grade until every "
        "essay has a suggestion from a model that learned from it. The workers are idle before "
        f"each, as while the teacher reads. {site_under_load.CREDIT}\n\n"
        f"{markdown.table(header, rows)}"
    )


def waits(students: int = STUDENTS, saves: int = SAVES, *, neural: bool) -> list[float]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from grading.services.modelling import encoders, picks
    from tests.harness import marking

    rows = site_under_load.essays()[:students]
    # The essays' grades run from 2 to 12, and a criterion's from 1 to 4.
    level_of = {row["text"]: round(1 + (int(row["grade"]) - 2) * 0.3) for row in rows}
    settings = {"GRADESERVER_NEURAL": str(neural).lower(), "GRADESERVER_WEB_PROCESSES": ""}
    seconds = []
    with tempfile.TemporaryDirectory() as folder, Installation(folder, **settings) as site:
        if neural:
            wait_until(lambda: site.call(encoders.is_ready), "the encoder")
        assignment, teacher, _ = site.call(marking.class_to_mark, list(level_of), CRITERIA)
        keys, essays = site.call(_to_grade, assignment.pk)
        browser = requests.Session()
        browser.cookies.update(site.cookies(teacher))
        for number, (address, text) in enumerate(essays[: picks.FIRST_ROUND + saves]):
            wait_until(lambda: site.call(_is_idle), "the workers", 600)
            browser.get(site.url + address).raise_for_status()
            typed = {f"trait_{key}": level_of[text] for key in keys}
            typed |= {"last_seen": 0, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
            start = time.perf_counter()
            saved = browser.post(site.url + address, typed, allow_redirects=False)
            assert saved.is_redirect, saved.status_code
            if number >= picks.FIRST_ROUND:
                while not site.call(_has_learned, assignment.pk):
                    time.sleep(SECONDS_BETWEEN_LOOKS)
                seconds.append(time.perf_counter() - start)
    return seconds


def _to_grade(assignment_id: int) -> tuple[list[str], list[tuple[str, str]]]:
    from grading.models import Assignment

    assignment = Assignment.objects.get(pk=assignment_id)
    essays = [(essay.get_absolute_url(), essay.text) for essay in assignment.essays.order_by("pk")]
    return [trait.key for trait in assignment.traits.all()], essays


def _is_idle() -> bool:
    from grading.models import Job

    return not Job.objects.filter(state__in=Job.OPEN).exists()


def _has_learned(assignment_id: int) -> bool:
    from grading.models import Assignment
    from grading.services.modelling import model_sources

    assignment = Assignment.objects.get(pk=assignment_id)
    graded = model_sources.graded_essays(assignment).count()
    is_new = assignment.model is not None and assignment.model.graded_count == graded
    return is_new and not assignment.essays.filter(needs_score=True).exists()
