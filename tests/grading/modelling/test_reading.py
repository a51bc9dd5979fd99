"""Essays are read once, by whichever workers are free, and proofread from what was kept."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from grading.models import Essay, Job, Proofreading, Reading, Student, Unread
from grading.services import housekeeping
from grading.services.assignments import editing
from grading.services.base import job_kinds, job_runner, jobs
from grading.services.base.child_process import ChildFailed
from grading.services.essays import storing
from grading.services.modelling import encoders, reader, reading, reading_queue
from tests.grading.factories import make_assignment, make_essay, make_member, run_jobs

pytestmark = pytest.mark.django_db

FAULTY = "The students wants to leran because it is an oppurtunity that they are not given."
GERMAN = (
    "Die Erde dreht sich um die Sonne, und ihre Achse ist geneigt. Deshalb gibt es "
    "wahrschienlich in jedem Jahr einen warmen Sommer und einen kalten Winter."
)
Extent = Proofreading.Extent


def marked(essay):
    found = Proofreading.objects.get(essay=essay)
    return found.extent, [essay.text[each.start : each.end] for each in found.corrections]


def upload(assignment, count):
    students = [Student.objects.create(course=assignment.course, name=f"{n}") for n in range(count)]
    essays = [Essay(student=each, text=f"{FAULTY} It is number {each}.") for each in students]
    return storing.store(assignment, essays)


def queued(kind):
    return Job.objects.get(kind=kind.name, state=Job.State.QUEUED)


def test_an_essay_is_proofread_with_no_grades_or_model(neural):
    essay = make_essay(make_assignment(), FAULTY)
    assert not Proofreading.objects.exists()
    run_jobs()
    extent, words = marked(essay)
    assert extent == Extent.COMPLETE
    assert {"wants", "leran", "oppurtunity"} <= set(words)
    assert not Unread.objects.exists()


def test_spelling_alone_is_checked_until_the_encoder_arrives(pretrained, settings):
    settings.NEURAL = True
    essay = make_essay(make_assignment(), FAULTY)
    run_jobs()
    assert marked(essay) == (Extent.SPELLING, ["leran", "oppurtunity"])
    encoders.report_ready()
    housekeeping.follow_encoder()
    run_jobs()
    assert marked(essay)[0] == Extent.COMPLETE


def test_an_encoder_that_arrives_during_a_spelling_check_is_used(pretrained, settings, monkeypatch):
    settings.NEURAL, check = True, reader.check_spelling
    essay = make_essay(make_assignment(), FAULTY)

    def arriving(*arguments):
        encoders.report_ready()
        housekeeping.follow_encoder()
        return check(*arguments)

    monkeypatch.setattr(reader, "check_spelling", arriving)
    run_jobs()
    assert marked(essay)[0] == Extent.COMPLETE


def test_another_language_gets_spelling(neural, texts_read):
    essay = make_essay(make_assignment(), GERMAN)
    run_jobs()
    assert marked(essay) == (Extent.SPELLING, ["wahrschienlich"])
    assert (essay.proofreading.language, texts_read) == ("de", [])


def test_a_check_that_could_not_run_is_no_all_clear(neural):
    no_word_list = make_essay(make_assignment(language="zh"), "地球绕着太阳转。")
    unreadable = make_essay(make_assignment(), "", problem="The file is a scan.")
    run_jobs()
    assert marked(no_word_list) == marked(unreadable) == (Extent.IMPOSSIBLE, [])


def test_a_new_prompts_words_are_left_alone_without_reading_again(neural, texts_read):
    assignment = make_assignment()
    essay = make_essay(assignment, FAULTY)
    run_jobs()
    editing.change(assignment, editing.Settings({"prompt": "What does 'leran' mean?"}))
    run_jobs()
    assert "leran" not in marked(essay)[1]
    assert "oppurtunity" in marked(essay)[1]
    assert texts_read == [FAULTY]


def test_what_an_older_reader_found_is_found_again(neural, texts_read):
    essay = make_essay(make_assignment(), FAULTY)
    run_jobs()
    housekeeping.follow_engine()
    assert not Unread.objects.exists()
    Reading.objects.update(reader_version=0)
    Proofreading.objects.update(inputs_digest="of the older reader", found=[])
    housekeeping.follow_engine()
    run_jobs()
    assert texts_read == [FAULTY, FAULTY]
    assert "leran" in marked(essay)[1]


def test_an_example_is_read_when_someone_looks_at_it():
    essay = make_essay(make_assignment(), FAULTY, student=None)
    run_jobs()
    assert not Proofreading.objects.exists()
    reading_queue.hurry(essay)
    run_jobs()
    assert "leran" in marked(essay)[1]


def test_a_submission_is_read_on_the_quick_queue_ahead_of_an_upload():
    assignment = make_assignment()
    upload(assignment, 10)
    essay = make_essay(assignment, FAULTY)
    assert (job_kinds.READ.queue, job_kinds.READ_AWAITED.queue) == ("training", "scoring")
    job_runner.run(queued(job_kinds.READ_AWAITED).pk)
    assert [found.essay for found in Proofreading.objects.all()] == [essay]


def test_a_submission_is_never_put_in_a_batch_with_an_upload():
    assignment = make_assignment()
    upload(assignment, 10)
    essay = make_essay(assignment, FAULTY)
    job_runner.run(queued(job_kinds.READ).pk)
    assert [place.essay for place in Unread.objects.all()] == [essay]


def test_two_workers_share_one_assignment(monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 5)
    assignment, check, batches = make_assignment(), reader.check_spelling, []
    upload(assignment, 10)

    def while_another_joins_in(texts, language):
        batches.append(set(texts))
        if len(batches) == 1:
            job_runner.run(queued(job_kinds.READ).pk)
        return check(texts, language)

    monkeypatch.setattr(reader, "check_spelling", while_another_joins_in)
    job_runner.run(queued(job_kinds.READ).pk)
    assert [len(batch) for batch in batches] == [5, 5]
    assert batches[0].isdisjoint(batches[1])
    assert Proofreading.objects.count() == 10


def test_what_a_dead_worker_had_taken_is_read_by_the_next():
    assignment = make_assignment()
    upload(assignment, 5)
    job, long_ago = queued(job_kinds.READ), timezone.now() - timedelta(minutes=1)
    Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING, tries=1, lease_until=long_ago)
    Unread.objects.update(job=job, tries=1)
    jobs.sweep()
    run_jobs(delayed=True)
    assert Proofreading.objects.count() == 5


def test_the_sweep_asks_again_for_a_reading_that_was_lost():
    essay = make_essay(make_assignment(), FAULTY)
    Job.objects.all().delete()
    jobs.sweep()
    run_jobs()
    assert "leran" in marked(essay)[1]


def test_only_the_essay_that_kills_the_reader_is_given_up(neural, monkeypatch):
    assignment, read = make_assignment(), reader.read
    deadly, *others = upload(assignment, 5)

    def dying(texts):
        if deadly.text in texts:
            raise ChildFailed
        return read(texts)

    monkeypatch.setattr(reader, "read", dying)
    for _ in range(3):
        Job.objects.filter(state=Job.State.FAILED).delete()
        jobs.sweep()
        run_jobs(delayed=True)
    assert marked(deadly) == (Extent.IMPOSSIBLE, [])
    assert Essay.objects.get(pk=deadly.pk).problem
    assert {marked(essay)[0] for essay in others} == {Extent.COMPLETE}


def test_an_essay_deleted_while_it_is_read_leaves_nothing(neural, monkeypatch):
    assignment, read = make_assignment(), reader.read
    essay = make_essay(assignment, FAULTY)

    def deleting(texts):
        storing.remove(assignment, [essay.pk])
        return read(texts)

    monkeypatch.setattr(reader, "read", deleting)
    run_jobs()
    assert not Job.objects.exclude(state=Job.State.DONE).exists()
    assert (Reading.objects.count(), Proofreading.objects.count()) == (0, 0)


def test_opening_a_practice_editor_warms_a_worker_once(client):
    assignment = make_assignment(practice=True)
    client.force_login(make_member(assignment.course))
    for _ in range(2):
        client.get(reverse("student_assignment", args=[assignment.pk]))
        run_jobs()
    assert list(Job.objects.values_list("kind", "state")) == [("warm_up", "done")]
