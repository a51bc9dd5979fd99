from datetime import timedelta

import pytest
from django.utils import timezone

from grading.models import Job
from grading.services.base import job_kinds, job_runner, jobs
from lsa_core import InputError
from tests.grading.factories import make_assignment, run_jobs

SAMPLE = job_kinds.Kind("sample", f"{__name__}.handle", job_kinds.QUICK, tries=3)
# What each of the next runs raises or calls. With nothing left, a run succeeds.
script = []
runs = []


def handle(job, progress):
    runs.append(job.pk)
    if script:
        step = script.pop(0)
        if isinstance(step, BaseException):
            raise step
        step(job)


@pytest.fixture
def job(db, monkeypatch):
    monkeypatch.setattr(job_kinds, "SAMPLE", SAMPLE, raising=False)
    script.clear()
    runs.clear()
    return jobs.request(SAMPLE, make_assignment())


def stored(job):
    return Job.objects.get(pk=job.pk)


def let_the_lease_run_out(job):
    Job.objects.filter(pk=job.pk).update(lease_until=timezone.now() - timedelta(seconds=1))
    jobs.sweep()


def test_requests_for_the_same_work_share_a_job(job):
    assert jobs.request(SAMPLE, job.assignment) == job


def test_a_message_delivered_twice_runs_its_job_once(job):
    job_runner.run(job.pk)
    job_runner.run(job.pk)
    assert runs == [job.pk]


def test_a_worker_that_waited_for_its_turn_claims_a_job_asked_for_again_meanwhile(job, monkeypatch):
    woken = timezone.now()
    jobs.request(SAMPLE, job.assignment)
    monkeypatch.setattr(timezone, "now", lambda: woken)
    job_runner.run(job.pk)
    assert runs == [job.pk]


def test_a_delayed_job_that_is_asked_for_now_runs_now(job):
    jobs.request(SAMPLE, job.assignment, delay=timedelta(hours=1))
    jobs.request(SAMPLE, job.assignment)
    job_runner.run(job.pk)
    assert runs == [job.pk]


def test_a_delayed_job_does_not_run_early(job):
    jobs.request(SAMPLE, job.assignment, delay=timedelta(hours=1))
    job_runner.run(job.pk)
    assert runs == []


def test_work_asked_for_again_waits_for_the_running_job(job):
    script.append(lambda job: job_runner.run(jobs.request(SAMPLE, job.assignment).pk))
    job_runner.run(job.pk)
    assert runs == [job.pk]
    run_jobs()
    assert len(runs) == 2


def test_a_refusal_ends_the_job_with_its_message(job):
    script.append(InputError("Too few essays."))
    run_jobs(delayed=True)
    assert (stored(job).state, stored(job).error, len(runs)) == ("failed", "Too few essays.", 1)


def test_a_failing_job_is_given_up_without_quoting_the_error(job):
    script.extend([ValueError("a student's words")] * 10)
    run_jobs(delayed=True)
    assert (stored(job).state, len(runs)) == ("failed", SAMPLE.tries)
    assert "ValueError" in stored(job).error
    assert "words" not in stored(job).error


def test_a_job_outlasts_an_outage(job):
    script.extend([OSError()] * (SAMPLE.tries + 2))
    run_jobs(delayed=True)
    assert (stored(job).state, stored(job).error) == ("done", "")


def test_an_outage_without_end_is_given_up_too(job):
    script.extend([OSError()] * 50)
    run_jobs(delayed=True)
    assert (stored(job).state, len(runs)) == ("failed", SAMPLE.tries + jobs.MOST_EXCUSED_TRIES)


def test_a_worker_that_is_told_to_stop_hands_its_job_back(job):
    script.append(SystemExit())
    with pytest.raises(SystemExit):
        job_runner.run(job.pk)
    assert (stored(job).state, stored(job).excused_tries) == ("retrying", 1)


def test_the_sweep_leaves_a_job_whose_lease_holds(job):
    script.append(lambda job: jobs.sweep())
    job_runner.run(job.pk)
    assert (stored(job).state, stored(job).tries) == ("done", 1)


def test_a_worker_that_lost_its_lease_cannot_end_the_job(job):
    script.append(let_the_lease_run_out)
    job_runner.run(job.pk)
    assert (stored(job).state, stored(job).error) == ("retrying", jobs.WORKER_DIED)


def test_a_request_that_loses_a_race_to_a_job_which_is_claimed_at_once_gets_its_own(
    job, monkeypatch
):
    looks = []

    def first(*_):
        # The rival's job comes just after the first look, and is claimed before the second.
        if looks:
            Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING)
        looks.append(None)

    monkeypatch.setattr(jobs._queued, "first", first)
    own = jobs.request(SAMPLE, job.assignment)
    assert own != job
    assert stored(own).state == Job.State.QUEUED
