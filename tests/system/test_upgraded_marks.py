"""A term's marks, made and shown by release 0.1.0, are the same after an upgrade."""

import json
from contextlib import ExitStack
from copy import deepcopy
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import transaction

from gradeserver.database import restore, tables
from grading.models import Assignment, Essay, Job, Release
from grading.services import housekeeping
from grading.services.marks import releases
from lsa_core import ENGINE_VERSION, InputError
from tests.fixtures.make_marks import FOLDER, differences, shown
from tests.grading import factories
from tests.harness.installation import Installation
from tests.harness.servers import PostgreSQL

RECORDED = json.loads((FOLDER / "marks.json").read_text())
DECISIONS = ("grade", "release", "adjustment", "reviewrequest", "trait", "membership")


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def upgraded(request, tmp_path_factory):
    """What is found at once, and when the workers have rebuilt what an older engine made."""
    with ExitStack() as stack:
        settings = {"GRADESERVER_API": "true"}
        if request.param == "postgresql":
            settings["DATABASE_URL"] = stack.enter_context(PostgreSQL()).new_database()
        site = Installation(tmp_path_factory.mktemp("upgraded"), **settings)
        stack.callback(site.stop)
        site.call(restore.restore, FOLDER / "marks.zip")
        site.at_once = site.call(shown)
        site.call(rebuild)
        yield site


def rebuild():
    housekeeping.follow_engine()
    factories.run_jobs(delayed=True)
    assert not Job.objects.exclude(error="")
    assert not Essay.objects.filter(needs_score=True).exclude(assignment__model=None)
    assert not Assignment.objects.filter(model__engine_version__lt=ENGINE_VERSION)


def still_promised():
    """The record, but for two changes that were meant: the parts of a score are reworded, and the
    table's mark, with its giver and comment, is now the released one."""
    recorded = deepcopy(RECORDED["shown"])
    for assignment in recorded.values():
        for row in assignment["table"].values():
            if row["state"] != "Released":
                row["mark"] = row["released"]
                del row["given by"], row["comment"]
        for essay in assignment["essays"].values():
            for part in essay["submission"]["result"]["influences"]:
                del part["name"], part["meaning"]
    return recorded


def test_students_pages_the_api_and_the_export_say_what_they_said(upgraded):
    assert differences(still_promised(), upgraded.at_once) == []
    assert differences(still_promised(), upgraded.call(shown)) == []


def rows(lines):
    columns, *values = map(json.loads, lines)
    return [dict(zip(columns, row, strict=True)) for row in values]


def stored(name):
    return rows(tables.lines_of(apps.get_model("grading", name)))


def test_every_decision_and_essay_is_stored_as_it_was(upgraded):
    with ZipFile(FOLDER / "marks.zip") as backup:
        old = {
            name: rows(backup.read(f"tables/grading_{name}.jsonl").splitlines())
            for name in (*DECISIONS, "essay")
        }
    handed_in = ("id", "student_id", "text", "attempt", "submitted_at", "grade_id", "release_id")
    old["essay"] = [{name: row[name] for name in handed_in} for row in old["essay"]]
    assert all(old.values())
    assert differences(old, {name: upgraded.call(stored, name) for name in old}) == []


def finish_the_release():
    assignment = Assignment.objects.get(title="Ready")
    by, before = factories.instructor_of(assignment), Release.objects.count()
    with transaction.atomic():
        with pytest.raises(InputError, match="nothing was released"):
            releases.release_all(assignment, token=RECORDED["token"], by=by)
        assert Release.objects.count() == before
        done = releases.release_all(assignment, token=releases.preview(assignment).token, by=by)
        transaction.set_rollback(True)
    return done


def test_a_release_that_was_previewed_before_must_be_previewed_again(upgraded):
    assert upgraded.call(finish_the_release).graded == 1
