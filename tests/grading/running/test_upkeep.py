"""What a worker's start asks for, and what the site says while it waits for one."""

import time
from datetime import timedelta

import pytest
from django.db.models import F

from grading.models import Assignment, Guide, Job, ModelVersion
from grading.services import housekeeping
from grading.services.base import job_kinds, workers
from grading.services.key_points import examining, judging
from grading.services.modelling import guides, retraining, training
from tests.grading import factories
from tests.grading.key_points.keyed import keyed_assignment

pytestmark = pytest.mark.django_db


def always_fail(monkeypatch, *modules):
    def run(job, progress):
        raise MemoryError

    for module in modules:
        monkeypatch.setattr(module, "run", run)


def asked_for_at_a_start():
    housekeeping.follow_engine()
    kinds = set(Job.objects.filter(state__in=Job.OPEN).values_list("kind", flat=True))
    factories.run_jobs(delayed=True)
    return kinds


@pytest.fixture
def outdated():
    """An older engine made its model and its guide."""
    assignment = factories.trained_assignment(examples=12)
    factories.make_essay(assignment, factories.sample_rows()[30]["text"])
    factories.run_jobs(delayed=True)
    ModelVersion.objects.update(engine_version=1, sources_digest="older", inputs_digest="older")
    Guide.objects.update(engine_version=1, inputs_digest="older")
    return assignment


def test_what_always_fails_is_tried_again_after_a_day_or_an_upgrade(monkeypatch, outdated):
    always_fail(monkeypatch, training, guides)
    assert [asked_for_at_a_start() for _ in range(2)] == [{"train", "guide"}, set()]
    Job.objects.update(finished_at=F("finished_at") - timedelta(days=1))
    assert [asked_for_at_a_start() for _ in range(2)] == [{"train", "guide"}, set()]
    monkeypatch.setattr(retraining, "ENGINE_VERSION", retraining.ENGINE_VERSION + 1)
    assert asked_for_at_a_start() == {"train"}
    factories.give_grade(outdated.essays.last(), 2)
    assert Job.objects.filter(kind="train", state=Job.State.QUEUED).exists()


def test_a_training_that_kills_its_worker_is_not_doubled_by_the_next_one(outdated):
    housekeeping.follow_engine()
    before = Job.objects.count()
    for state in (Job.State.RUNNING, Job.State.RETRYING):
        Job.objects.filter(state__in=Job.OPEN).update(state=state)
        housekeeping.follow_engine()
    assert Job.objects.count() == before


def test_an_older_model_that_staff_went_back_to_wakes_no_worker(outdated):
    Guide.objects.all().delete()
    Assignment.objects.update(model_pinned=True, has_key_points=True)
    assert asked_for_at_a_start() == set()


@pytest.mark.parametrize("step", [examining, judging])
def test_key_points_that_always_fail_are_not_looked_for_at_every_start(monkeypatch, step):
    always_fail(monkeypatch, step)
    factories.make_essay(keyed_assignment())
    factories.run_jobs(delayed=True)
    assert [asked_for_at_a_start() for _ in range(2)] == [{"examine"}, set()]


def test_staff_are_told_of_no_worker_only_once_one_has_had_time_to_start(client, monkeypatch):
    course, started = factories.make_course(), time.monotonic()
    client.force_login(course.instructor)
    monkeypatch.setattr(workers, "_expected_until", 0)
    monkeypatch.setattr(workers, "monotonic", lambda: started)
    workers.allow_time_to_start()
    assert workers.silent_queues() == list(job_kinds.QUEUES)
    for seconds, told in ((29, False), (31, True)):
        monkeypatch.setattr(workers, "monotonic", lambda seconds=seconds: started + seconds)
        assert ("no worker is answering" in client.get(course.get_absolute_url()).text) == told
