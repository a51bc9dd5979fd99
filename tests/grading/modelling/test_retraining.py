"""What a model learns from, and when it is trained again."""

import pytest
from django.urls import reverse

from grading.models import Assessment, Essay, Grade, Guide, Job, Release, Role, Student
from grading.services import housekeeping
from grading.services.assignments import domain_texts, editing
from grading.services.base import job_kinds, jobs
from grading.services.essays import authors, storing
from grading.services.explore import current_spaces
from grading.services.marks import grades, history, releases
from grading.services.modelling import (
    feedback,
    guides,
    model_sources,
    retraining,
    training,
    versions,
)
from grading.services.privacy import erasure
from lsa_core import ENGINE_VERSION
from tests.grading import factories
from tests.grading.factories import give_grade, instructor_of, make_essay, run_jobs, sample_rows
from tests.grading.modelling.test_changes_meanwhile import once_before

pytestmark = pytest.mark.django_db


def is_requested(kind=job_kinds.TRAIN):
    return Job.objects.filter(kind=kind.name, state=Job.State.QUEUED).exists()


@pytest.fixture
def assignment():
    return factories.trained_assignment(examples=12)


@pytest.fixture
def newer_engine(monkeypatch):
    def install():
        for module in (model_sources, retraining, training, feedback, guides, current_spaces):
            monkeypatch.setattr(module, "ENGINE_VERSION", ENGINE_VERSION + 1)

    return install


def test_the_first_model_waits_for_train_or_a_grade_given_here():
    assignment = factories.make_assignment()
    examples = factories.add_examples(assignment, sample_rows()[:13])
    storing.remove(assignment, [examples[0].pk])
    editing.change(assignment, editing.Settings({"prompt": "Why?"}))
    assert not is_requested()
    give_grade(make_essay(assignment), 3)
    assert is_requested()


def test_only_a_change_to_what_the_model_learned_retrains_it(assignment):
    example = assignment.essays.first()
    storing.remove(assignment, [make_essay(assignment).pk])
    make_essay(assignment)
    give_grade(example, example.mark, comment="The same grade, in other words.")
    assert not is_requested()
    give_grade(example, example.mark % 6 + 1)
    assert is_requested()


def test_another_author_for_an_essay_that_the_model_read_retrains_it(assignment):
    essay = make_essay(assignment, sample_rows()[30]["text"])
    retraining.train_now(assignment)
    run_jobs()
    author = Student.objects.create(course=assignment.course, name="Sample Author")
    authors.change(essay, [author], by=instructor_of(assignment))
    run_jobs()
    assert assignment.versions.first().number == 3


def test_a_held_essays_grade_teaches_only_once_someone_says_so(client, assignment):
    essay = make_essay(assignment, "asdf qwer " * 100)
    run_jobs()
    give_grade(essay, 2)
    grade = give_grade(essay, 1)
    assert (essay.mark, grade.teaches, is_requested()) == (1, False, False)
    retraining.train_now(assignment)
    run_jobs()
    assert assignment.versions.first().graded_count == 12

    client.force_login(instructor_of(assignment))
    client.post(reverse("set_teaching", args=[grade.pk]), {"teaches": ""})
    assert "Keep it from the model" in client.get(reverse("essay_details", args=[essay.pk])).text
    run_jobs(delayed=True)
    assert assignment.versions.first().graded_count == 13


def test_an_uploaded_grade_for_a_held_essay_does_not_teach():
    essay = make_essay(factories.make_assignment())
    Essay.objects.update(held=True)
    grades.record_uploaded(essay.assignment, [Grade(essay=essay, value=1, reason="uploaded")])
    assert not model_sources.graded_essays(essay.assignment).exists()


def test_any_grade_can_be_kept_from_the_model_by_its_grader_or_an_instructor(client, assignment):
    grade = assignment.essays.first().grade
    url = reverse("set_teaching", args=[grade.pk])
    client.force_login(factories.make_member(assignment.course, Role.ASSISTANT))
    assert "Only an instructor" in client.post(url, follow=True).text
    client.force_login(instructor_of(assignment))
    client.post(url)
    run_jobs(delayed=True)
    assert grade.essay_id not in assignment.versions.first().detail.essay_ids
    assert Essay.objects.get(pk=grade.essay_id).mark == grade.value


def test_a_newer_engine_retrains_and_touches_no_grade_or_released_mark(assignment, newer_engine):
    released, unreleased = factories.scored_essays(assignment, 2)
    releases.release_one(released, by=instructor_of(assignment))
    retraining.train_now(assignment)
    run_jobs()
    decided = list(Grade.objects.values()), list(Release.objects.values())
    old, guide = assignment.versions.first(), Guide.objects.get()
    space = current_spaces.inputs_digest(assignment.course, with_essays=True)
    housekeeping.follow_engine()
    assert not is_requested()
    assert not is_requested(job_kinds.GUIDE)

    newer_engine()
    housekeeping.follow_engine()
    run_jobs(delayed=True)
    assert (list(Grade.objects.values()), list(Release.objects.values())) == decided
    scored_by = dict(assignment.essays.values_list("pk", "assessment__model_number"))
    assert (scored_by[released.pk], scored_by[unreleased.pk]) == (1, old.number + 1)
    assert Guide.objects.get().pk != guide.pk
    assert current_spaces.inputs_digest(assignment.course, with_essays=True) != space
    housekeeping.follow_engine()
    assert not Job.objects.filter(state__in=Job.OPEN).exists()


def test_a_version_that_staff_went_back_to_outlasts_a_newer_engine_until_train(
    assignment, newer_engine
):
    versions.go_back(assignment.model)
    newer_engine()
    housekeeping.follow_engine()
    assert not is_requested()
    retraining.train_now(assignment)
    run_jobs()
    assignment.refresh_from_db()
    assert (assignment.model.number, assignment.model.engine_version) == (2, ENGINE_VERSION + 1)


@pytest.mark.parametrize("graded", [True, False])
def test_a_model_that_read_an_essay_erased_meanwhile_is_not_kept(monkeypatch, settings, graded):
    assignment = factories.make_assignment()
    factories.add_examples(assignment, sample_rows()[:12])
    essay = make_essay(assignment, sample_rows()[30]["text"])
    if graded:
        give_grade(essay, 4)
    author = Student.objects.filter(pk=essay.student_id)
    once_before(monkeypatch, training, "_adopt", lambda: erasure.erase_students(author))
    retraining.train_now(assignment)
    run_jobs()
    assert not assignment.versions.exists()
    assert not list(settings.MEDIA_ROOT.glob("modelversion/*"))
    run_jobs(delayed=True)
    assert len(list(settings.MEDIA_ROOT.glob("modelversion/*"))) == 1
    detail = assignment.versions.get().detail
    assert essay.pk not in detail.essay_ids + detail.ungraded_ids


def test_a_released_score_keeps_its_evidence_but_not_its_whole_model(monkeypatch, assignment):
    monkeypatch.setattr(versions, "VERSIONS_KEPT", 1)
    released, other = factories.scored_essays(assignment, 2)
    release = releases.release_one(released, by=instructor_of(assignment))
    give_grade(other, 3)
    run_jobs(delayed=True)
    assert [version.number for version in assignment.versions.all()] == [2]
    evidence = Assessment.objects.get(pk=Release.objects.get().assessment_id)
    assert (evidence.score, len(evidence.neighbours)) == (release.earned, 10)
    assert any("Model version 1 suggested" in event.what for event in history.of(released))


def test_the_guide_is_rebuilt_only_for_other_readings():
    assignment = factories.make_assignment()
    reading = factories.add_reading(assignment)
    guides = set()
    for row in sample_rows()[:5]:
        make_essay(assignment, row["text"])
        run_jobs()
        guides.add(Guide.objects.get().pk)
    for title, built in ((reading.title, 1), ("Renamed", 2)):
        domain_texts.change(reading, title, [assignment])
        run_jobs()
        assert len(guides | {Guide.objects.get().pk}) == built
    assert not jobs.latest(job_kinds.GUIDE, assignment).error
