"""The memory of all of an installation's processes: before, during and after a day's work."""

import os
import tempfile
import time
from typing import Any

import django
import psutil
import requests

from benchmarks import data, markdown, site_under_load, targets
from lsa_core.limits import MEGABYTE
from tests.harness.installation import Installation
from tests.harness.waiting import wait_until

TITLE = "Memory when idle"
MOST_MEGABYTES = 600
ESSAYS, GRADED, ANSWERS, POINTS = 60, 20, 40, 4
DEFAULTS = {"GRADESERVER_NEURAL": "", "GRADESERVER_WEB_PROCESSES": ""}
SETTLING_SECONDS, IDLE_MINUTES, WORKING_SECONDS = 30, 6, 1200
# Each is on a new connection, so that both web processes get some.
VISITS = 6


def measure() -> str:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from grading.services.modelling import encoders

    with tempfile.TemporaryDirectory() as folder, Installation(folder, **DEFAULTS) as site:
        wait_until(lambda: site.call(encoders.is_ready), "the encoder")
        time.sleep(SETTLING_SECONDS)
        rows = [_row("Newly started", site)]
        _work(site)
        rows.append(_row("Just after the work", site, is_idle=False))
        time.sleep(60 * IDLE_MINUTES)
        rows.append(_row(f"{IDLE_MINUTES} minutes later", site))
    return (
        f"`gradeserver serve` with its default settings. A class of {ESSAYS} is read, learned from "
        f"{GRADED} grades by the neural method and offered comments; {ANSWERS} answers to an exam "
        "are checked for key points and dealt in groups; and Explore is searched. Each figure is "
        "the sum over all processes. RSS counts a shared library once in each, and PSS shares it "
        f"out. {site_under_load.CREDIT}\n\n"
        f"{markdown.table(['When', 'Processes', 'RSS, MB', 'PSS, MB'], rows)}"
    )


def _row(when: str, site: Installation, *, is_idle: bool = True) -> list[object]:
    supervisor = psutil.Process(site.supervisors[0].pid)
    used = [one.memory_full_info() for one in (supervisor, *supervisor.children(recursive=True))]
    sums = [sum(getattr(one, kind) for one in used) // MEGABYTE for kind in ("rss", "pss")]
    shown = [targets.at_most(each, MOST_MEGABYTES, "d") if is_idle else each for each in sums]
    return [when, len(used), *shown]


def _work(site: Installation) -> None:
    teacher, addresses = site.call(_set_up)
    cookies = site.cookies(teacher)
    # The first round asks for Explore's space.
    for _ in range(2):
        wait_until(lambda: site.call(_is_done), "the workers", WORKING_SECONDS)
        for address in addresses * (VISITS // 2):
            requests.get(site.url + address, cookies=cookies).raise_for_status()
    wait_until(lambda: site.call(_is_done), "the workers", WORKING_SECONDS)
    site.call(_check_that_all_was_used)


def _set_up() -> tuple[Any, list[str]]:
    from django.urls import reverse

    from grading.services.assignments.key_editing import EditedPoint
    from grading.services.marks.comments import bank, writing
    from grading.services.modelling import retraining
    from tests.grading import factories
    from tests.grading.exams import sitting
    from tests.grading.key_points import keyed

    course = factories.make_course()
    teacher, rows = course.instructor, site_under_load.essays()[:ESSAYS]
    assignment = factories.make_assignment(course, scale_low=2, scale_high=12)
    essays = [factories.make_essay(assignment, row["text"]) for row in rows]
    saved = bank.save(course, "Say what you will argue.", by=teacher)
    for essay, row in zip(essays[:GRADED], rows, strict=False):
        writing.put(
            essay, writing.CommentEntry(0, essay.text.index(" ", 40), saved=saved), by=teacher
        )
        factories.give_grade(essay, int(row["grade"]))
    retraining.train_now(assignment)

    exam = sitting.make_exam(course)
    question = exam.questions[0]
    points = [
        row["point"] for row in data.rows("asap_sas/key_points.csv") if row["essay_set"] == "5"
    ]
    keyed.change_key(question, *map(EditedPoint, points[:POINTS]))
    answers = [row["text"] for row in data.rows("asap_sas/train.csv") if row["essay_set"] == "5"]
    for answer in answers[:ANSWERS]:
        sitting.hand_in(exam, [answer])
    return teacher, [
        essays[-1].get_absolute_url(),
        reverse("suggested_comments", args=[essays[-1].pk]),
        reverse("answer_groups", args=[question.pk]),
        f"{reverse('explore', args=[course.pk])}?q=computers+and+exercise",
    ]


def _is_done() -> bool:
    from grading.models import Job

    return not Job.objects.filter(state__in=Job.OPEN).exists()


def _check_that_all_was_used() -> None:
    from grading.models import AnswerGroup, CourseSpace, ModelVersion, PointEvidence

    assert ModelVersion.objects.filter(settings__method="neural").exists()
    assert PointEvidence.objects.filter(neural=True).exists()
    assert AnswerGroup.objects.exists()
    assert CourseSpace.objects.exists()
