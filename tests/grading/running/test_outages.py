import errno
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from grading.models import Draft, Essay, Job
from grading.services.modelling import retraining
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.essays.test_submissions import TEXT, Writer

pytestmark = pytest.mark.django_db


@pytest.fixture
def writer(client):
    client.raise_request_exception = False
    return Writer(client)


@contextmanager
def writes_failing_with(number):
    """After the bytes have gone to the file, as a file system that allocates late reports it."""

    def fail(file):
        raise OSError(number, os.strerror(number))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        yield


def stored_files():
    return {path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("number", "status", "said"),
    [(errno.ENOSPC, 507, "disk is full"), (errno.EIO, 503, "file storage")],
)
def test_a_file_that_cannot_be_stored_is_said_so_and_costs_nothing(writer, number, status, said):
    with writes_failing_with(number):
        page = writer.upload("essay.txt", TEXT.encode(), typed="My notes.")
    assert (page.status_code, said in page.text, stored_files()) == (status, True, set())
    assert Draft.objects.get().text == "My notes."

    preview = writer.upload("essay.txt", TEXT.encode())
    waiting = stored_files()
    with writes_failing_with(number):
        assert writer.answer_preview(preview, "submit").status_code == status
    assert (Essay.objects.count(), stored_files()) == (0, waiting)
    writer.answer_preview(preview, "submit")
    assert Essay.objects.get().file.read() == TEXT.encode()


def test_the_api_names_a_full_disk(writer):
    caller = Caller(writer.user)
    caller.client.raise_request_exception = False
    with writes_failing_with(errno.ENOSPC):
        answer = caller.client.post(
            f"/api/v1/assignments/{writer.assignment.pk}/submissions/file",
            {"file": SimpleUploadedFile("essay.txt", TEXT.encode())},
        )
    assert (answer.status_code, answer.json()["code"]) == (507, "disk_full")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite's size can be capped")
@pytest.mark.django_db(transaction=True)
def test_a_database_with_no_room_is_said_so_and_leaves_no_file(writer):
    form = writer.opened()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        [pages] = cursor.execute("PRAGMA page_count").fetchone()
        cursor.execute(f"PRAGMA max_page_count = {pages + 5}")
        try:
            page = writer.send("", form, file=SimpleUploadedFile("a.txt", b"seasons " * 40_000))
        finally:
            cursor.execute(f"PRAGMA max_page_count = {2**30}")
    assert (page.status_code, stored_files()) == (507, set())


def test_a_job_names_a_full_disk_and_is_done_once_there_is_room():
    assignment = factories.make_assignment()
    factories.add_examples(assignment, factories.sample_rows()[:12])
    retraining.train_now(assignment)
    with writes_failing_with(errno.ENOSPC):
        factories.run_jobs()
    assert ("disk is full" in Job.objects.get(kind="train").error, stored_files()) == (True, set())
    factories.run_jobs(delayed=True)
    assert assignment.versions.count() == 1


def test_a_full_disk_is_not_ready(client, monkeypatch):
    assert client.get("/readyz").status_code == 200
    full = shutil.disk_usage(settings.DATA_DIR)._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: full)
    answer = client.get("/readyz")
    assert (answer.status_code, answer.json()["problem"]) == (503, "The server's disk is full.")
    assert answer.json()["database"] == (connection.vendor != "sqlite")
