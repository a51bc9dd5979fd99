"""A real installation on loopback, with a class that hands in real essays."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import django

from benchmarks import data
from tests.harness.installation import Installation
from tests.harness.servers import Servers, servers

SET_UPS = EMBEDDED, _ = "Embedded", "PostgreSQL and Redis"
CREDIT = "The essays are from prompt 1 of ASAP (the Hewlett Foundation), about 370 words each."


def essays() -> list[dict[str, str]]:
    return [{"text": row["text"], "grade": row["score"]} for row in data.rows("asap/1_essays.csv")]


@contextmanager
def classroom(
    set_up: str, students: int, graded: int, *, neural: bool = True, **settings: str
) -> Iterator[tuple[Any, Servers | None]]:
    """A class whose model has learned from the last `graded` essays."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.harness.classroom import Classroom

    with ExitStack() as stack:
        outside = None if set_up == EMBEDDED else stack.enter_context(servers())
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        settings |= outside.environment if outside else {}
        settings |= {"GRADESERVER_RETRAIN_PAUSE_SECONDS": "0", "GRADESERVER_WEB_PROCESSES": ""}
        settings |= {"GRADESERVER_NEURAL": str(neural).lower()}
        site = stack.enter_context(Installation(folder, **settings))
        assignment = {"prompt": data.text("asap/1_prompt.txt"), "scale_low": 2, "scale_high": 12}
        yield Classroom(site, students, essays()[-graded:], **assignment), outside
