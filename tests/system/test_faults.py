"""Real processes meet each fault while essays arrive and a model trains. Nobody helps them."""

import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager

import pytest
import requests
from django.urls import reverse

from grading.models import ModelVersion
from grading.services.base import job_kinds, jobs
from tests.grading import factories
from tests.harness.classroom import Classroom
from tests.harness.installation import PARTS, Installation
from tests.harness.servers import servers
from tests.harness.waiting import wait_until
from tests.system import traps

SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "tests.system.trapped_settings",
    "GRADESERVER_JOB_LEASE_SECONDS": "3",
    "GRADESERVER_RETRAIN_PAUSE_SECONDS": "0",
}


@pytest.fixture(scope="module", params=["embedded", "postgresql"])
def outside(request):
    """The database and broker servers, where the set-up has them."""
    with ExitStack() as stack:
        yield stack.enter_context(servers()) if request.param == "postgresql" else None


@pytest.fixture(scope="module")
def site(outside, tmp_path_factory):
    settings = SETTINGS | (outside.environment if outside else {})
    with Installation(tmp_path_factory.mktemp("faults"), **settings) as installation:
        yield installation


@pytest.fixture
def room(site):
    return Classroom(site, students=40)


@contextmanager
def in_mid_training(room):
    """Yields the training worker. Afterwards its model must be in use, and nothing lost."""
    before = room.model()
    with room.essays_arriving():
        room.await_receipts()
        with traps.holding(room.site, "training worker") as caught:
            room.train()
            yield caught()
        room.await_receipts()
    assert room.losses() == []
    assert room.model().number > before.number


def test_a_killed_training_worker_loses_nothing(room):
    with in_mid_training(room) as worker:
        worker.kill()


def test_a_killed_scoring_worker_loses_nothing(site, room):
    with room.essays_arriving():
        room.await_receipts()
        with traps.holding(site, "scoring worker") as caught:
            room.train()
            worker = caught()
            room.await_receipts()
            worker.kill()
    assert room.losses() == []


def test_scores_do_not_wait_behind_a_training(room):
    with in_mid_training(room):
        student = room.students[-1]
        room.hand_in(student, factories.sample_rows()[-1]["text"])
        student.watch_for_the_result()
        assert room.jobs(kind="train", state="running")


def test_a_killed_web_server_loses_nothing(site, room):
    with in_mid_training(room):
        for _ in range(2):
            site.process("web server").kill()
            room.await_receipts()


@contextmanager
def broker_stopped_and_emptied(site, outside):
    if outside:
        outside.broker.stop()
        try:
            yield
        finally:
            outside.broker.start()
        return
    with closing(sqlite3.connect(site.data / "broker.sqlite3", timeout=60)) as broker:
        broker.execute("DELETE FROM kombu_message")  # Holds the write lock until the commit.
        yield
        broker.commit()


def test_essays_are_taken_while_the_broker_is_down(site, room, outside):
    with in_mid_training(room), broker_stopped_and_emptied(site, outside):
        room.await_receipts(4)
        assert requests.get(f"{site.url}/readyz").status_code == 200
        wait_until(lambda: "could not be sent to the broker" in site.log, "the log to say so")
    assert room.failed_tries == 0


def test_a_restart_of_the_database_loses_nothing(site, room, outside):
    with in_mid_training(room):
        if outside:
            outside.database.stop()
            wait_until(lambda: room.failed_tries, "a student to be refused")
            assert requests.get(f"{site.url}/readyz").status_code == 503
            outside.database.start()
        else:
            # SQLite lives in the processes that use it, so its restart is a crash of them all.
            # The supervisor is halted first, or it could start a part again, which holds the port.
            site.supervisors[0].send_signal(signal.SIGSTOP)
            for process in [*map(site.process, PARTS), site.supervisors[0]]:
                process.kill()
            site.stop()
            site.start()


def test_failing_storage_loses_nothing(site, room):
    # Each is put in place in one step: in a gap, an upload would make the folder afresh.
    files, working, broken = (site.data / name for name in ("files", "working", "broken"))
    folder = files.rename(site.data / "files aside")
    files.symlink_to(folder)
    working.symlink_to(folder)
    broken.touch()
    with room.essays_arriving():
        room.await_receipts()
        with traps.holding(site, "training worker") as caught:
            room.train()
            caught()
            broken.replace(files)
        wait_until(lambda: room.jobs(kind="train", error__contains="storage"), "a failed save")
        wait_until(lambda: room.failed_tries, "an upload to be refused")
        assert requests.get(f"{site.url}/readyz").status_code == 503
        working.replace(files)
        room.await_receipts()
    assert room.losses() == []
    assert room.model().number > 1


def test_a_damaged_model_file_is_replaced(site, room):
    damaged = room.model()
    path = site.data / "files" / damaged.file.name
    path.write_bytes(path.read_bytes()[:1000])
    site.process("scoring worker").kill()  # It may have the model in memory.
    with room.essays_arriving():
        room.await_receipts(3)
    assert room.losses() == []
    assert room.model().number > damaged.number


def test_a_job_that_kills_its_worker_is_given_up_with_the_reason_shown(site, room):
    before = room.model()
    room.hand_in(room.students[0], factories.sample_rows()[-1]["text"])
    with traps.killing(site, "training worker"):
        room.train()
        [job] = wait_until(lambda: room.jobs(kind="train", state="failed"), "it to be given up")
    assert job.tries == job_kinds.TRAIN.tries
    assert (room.losses(), room.model()) == ([], before)
    instructor = site.cookies(site.call(factories.instructor_of, room.assignment))
    page = requests.get(site.url + reverse("model", args=[room.assignment.pk]), cookies=instructor)
    assert jobs.WORKER_DIED in page.text


def test_two_trainings_at_once_leave_the_newer_in_use(site, room):
    rows = factories.sample_rows()
    with traps.holding(site, "training worker") as caught:
        site.call(factories.add_examples, room.assignment, rows[24:26])
        older = caught()
        site.call(factories.add_examples, room.assignment, rows[26:30])
        second = site.launch("worker", "--queue", "training")
        # As the sweep does when a worker seems dead, though this one is only slow.
        [job] = room.jobs(kind="train", state="running")
        site.call(jobs.retry_or_fail, job, jobs.WORKER_DIED)
        wait_until(lambda: room.model().graded_count == 30, "the newer training to end")
        second.terminate()
        second.wait()
    # The older worker takes this job only after it has ended its own.
    room.train()
    room.settle()
    assert older.is_running()
    pk = room.assignment.pk
    learned = site.call(
        lambda: [v.graded_count for v in ModelVersion.objects.filter(assignment=pk)]
    )
    assert learned == [30, 24]
    assert room.model().graded_count == 30
