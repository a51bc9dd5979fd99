"""The neural method on the site, and how it gives way to the full one and takes over again."""

import socket

import pytest
from django.urls import reverse

from grading.models import Download, Essay, Job, Proofreading, Reading
from grading.services import housekeeping
from grading.services.assignments import duplication
from grading.services.base import job_kinds, job_runner, jobs
from grading.services.modelling import encoders, picks, reading, retraining, versions
from grading.services.privacy import erasure
from lsa_core import InputError
from lsa_core.proofreading import reading as engine
from tests.grading.api_client import Caller
from tests.grading.factories import (
    add_examples,
    give_grade,
    instructor_of,
    make_assignment,
    make_course,
    make_essay,
    make_member,
    make_user,
    run_jobs,
    sample_rows,
    trained_assignment,
)
from tests.grading.modelling.test_reading import GERMAN

pytestmark = pytest.mark.django_db

EXAMPLES = 12


@pytest.fixture(autouse=True)
def _no_reading_but_the_readers(monkeypatch):
    """The engine would read a text that it was given no reading of, in this process."""
    monkeypatch.setattr(engine, "encoder", lambda: pytest.fail("The engine read an essay itself."))


@pytest.fixture
def assignment(neural):
    return trained_assignment(examples=EXAMPLES)


def new_essay(assignment, number=0, **fields):
    return make_essay(assignment, sample_rows()[30 + number]["text"], **fields)


def method_in_use(assignment):
    assignment.refresh_from_db()
    return assignment.model.settings["method"]


def page(client, assignment, name="model"):
    client.force_login(instructor_of(assignment))
    return client.get(reverse(name, args=[assignment.pk])).text


def test_a_new_assignment_is_neural_and_no_essay_is_read_twice(neural, texts_read, monkeypatch):
    # Django's own connection to PostgreSQL is open by now, and Redis only wakes a worker.
    monkeypatch.setattr(jobs, "_send", lambda job: True)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It connected."))
    assignment = trained_assignment(examples=EXAMPLES)
    essay, other = new_essay(assignment), new_essay(assignment, 1)
    jobs.request(job_kinds.PICK, assignment)
    run_jobs()
    assert picks.waiting(assignment).exists()
    give_grade(other, 4)
    run_jobs(delayed=True)
    essay.refresh_from_db()
    assert (method_in_use(assignment), essay.assessment.model_number) == ("neural", 2)
    assert essay.assessment.classic in assignment.scale.points
    copy = duplication.copy(assignment, make_course(), title="Next", by=instructor_of(assignment))
    run_jobs()
    assert method_in_use(copy) == "neural"
    assert len(texts_read) == len(set(texts_read)) == EXAMPLES + 2


def test_a_training_makes_way_while_essays_are_unread(neural, monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 3)
    assignment = make_assignment()
    add_examples(assignment, sample_rows()[:EXAMPLES])
    job_runner.run(retraining.train_now(assignment).pk)
    successor = jobs.latest(job_kinds.TRAIN, assignment)
    assert (successor.state, successor.progress) == (Job.State.QUEUED, 0.25)
    assert "9 to go" in successor.stage
    run_jobs()
    assert method_in_use(assignment) == "neural"


def test_the_full_method_serves_until_the_encoder_arrives(client, pretrained, settings):
    settings.NEURAL = True
    assignment = trained_assignment(examples=EXAMPLES)
    assert method_in_use(assignment) == "full"
    assert "is still being downloaded" in page(client, assignment)
    progress = Caller(instructor_of(assignment))("GET", f"assignments/{assignment.pk}/progress")
    assert progress["method"] == "full"
    assert "is still being downloaded" in progress["method_note"]
    encoders.report_ready()
    housekeeping.follow_encoder()
    run_jobs(delayed=True)
    assert method_in_use(assignment) == "neural"
    assert "method-note" not in page(client, assignment)


def test_a_class_that_is_not_english_has_the_full_method_and_says_so(client, neural):
    assignment = make_assignment()
    words = sorted(set(GERMAN.split()))
    rows = [
        {
            "text": " ".join(f"Wir sehen, dass die {word} sich ändert." for word in words[n:]),
            "grade": 6 - n // 2,
        }
        for n in range(EXAMPLES)
    ]
    add_examples(assignment, rows)
    retraining.train_now(assignment)
    run_jobs()
    assert method_in_use(assignment) == "full"
    assert "reads only English, and this is German" in page(client, assignment)


def test_a_neural_model_never_scores_without_the_encoder(client, assignment):
    versions.go_back(assignment.model)
    encoders.report(Download.State.FAILED, error="No network.")
    housekeeping.follow_encoder()
    essay = new_essay(assignment)
    run_jobs(delayed=True)
    essay.refresh_from_db()
    assert (essay.assessment, essay.needs_score) == (None, True)
    assert "could not be downloaded" in jobs.latest(job_kinds.SCORE, assignment).error
    assert "cannot suggest new grades" in page(client, assignment)

    old = assignment.model
    retraining.train_now(assignment)
    run_jobs()
    essay.refresh_from_db()
    assert essay.assessment.model.settings["method"] == "full"
    with pytest.raises(InputError, match="is neural, but"):
        versions.go_back(old)


def test_turning_the_encoder_off_retrains_by_the_full_method(assignment, settings):
    settings.NEURAL = False
    housekeeping.follow_engine()
    run_jobs(delayed=True)
    assert method_in_use(assignment) == "full"


def test_a_model_from_an_older_reader_is_replaced_before_it_scores(assignment):
    assignment.versions.update(
        settings=assignment.model.settings | {"reader": 0}, inputs_digest="", sources_digest=""
    )
    essay = new_essay(assignment)
    run_jobs()
    essay.refresh_from_db()
    assert [each.model_number for each in essay.assessments.all()] == [2]


def test_an_existing_assignment_moves_up_in_one_step(client, neural):
    assignment = trained_assignment(examples=EXAMPLES, method="full")
    assert "Use the neural method" in page(client, assignment, "assignment")
    client.post(reverse("use_neural", args=[assignment.pk]))
    run_jobs()
    assert method_in_use(assignment) == "neural"
    assert "Use the neural method" not in page(client, assignment, "assignment")


def test_erasing_a_person_reaches_what_was_read_in_their_essays(neural):
    assignment = make_assignment()
    author = make_member(assignment.course)
    new_essay(assignment, user=author)
    kept = new_essay(assignment, 1)
    run_jobs()
    erasure.erase_person(author, by=make_user(is_superuser=True))
    for table in (Essay, Reading, Proofreading):
        assert list(table.objects.values_list("pk", flat=True)) == [kept.pk]
