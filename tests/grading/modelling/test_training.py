import pytest

from grading.models import Essay, Job, NearCopy, State, Student, Trait
from grading.services.base import job_kinds, jobs
from grading.services.essays import storing
from grading.services.marks import grades
from grading.services.modelling import model_files, picks, retraining, scoring, training, versions
from grading.services.privacy import erasure
from lsa_core import InputError
from tests.grading.factories import (
    add_examples,
    give_grade,
    instructor_of,
    make_assignment,
    make_essay,
    make_member,
    run_jobs,
    sample_rows,
    trained_assignment,
)

pytestmark = pytest.mark.django_db

LONG = max((row["text"] for row in sample_rows()[24:]), key=len)


def test_an_essay_that_came_before_the_model_is_scored_when_there_is_one():
    assignment = make_assignment()
    essay = make_essay(assignment, sample_rows()[24]["text"])
    run_jobs()
    assert Essay.objects.get().state == State.WAITING
    add_examples(assignment, sample_rows()[:20])
    retraining.train_now(assignment)
    run_jobs()
    essay.refresh_from_db()
    assert essay.state == State.SCORED
    assert len(essay.assessment.neighbours) == 10
    assert sum(essay.assessment.explanation.values()) == pytest.approx(essay.mark)
    assert not Job.objects.exclude(state=Job.State.DONE).exists()


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (sample_rows()[:9], "at least 10 essays, with 3 of them graded, and this assignment has 9"),
        ([row | {"grade": 3} for row in sample_rows()[:12]], "same grade"),
    ],
)
def test_training_is_refused_with_its_cause(rows, cause):
    assignment = make_assignment()
    add_examples(assignment, rows)
    with pytest.raises(InputError, match=cause):
        retraining.train_now(assignment)


def test_unchanged_inputs_make_no_new_version():
    assignment = trained_assignment()
    retraining.train_now(assignment)
    run_jobs()
    assert assignment.versions.count() == 1


def test_retraining_waits_for_a_pause_in_grading():
    assignment = trained_assignment()
    give_grade(make_essay(assignment, LONG), 6)
    run_jobs()
    assert assignment.versions.count() == 1
    run_jobs(delayed=True)
    assert assignment.versions.first().graded_count == 25


def test_a_failed_training_leaves_the_last_model_in_use():
    assignment = trained_assignment(examples=10)
    jobs.request(job_kinds.TRAIN, assignment)
    for essay in assignment.essays.all()[:8]:
        grades.retract(essay.grade, by=instructor_of(assignment))
    run_jobs()
    assert "with 2 graded" in jobs.latest(job_kinds.TRAIN, assignment).error
    assignment.refresh_from_db()
    assert assignment.model.number == 1


def test_a_rubric_added_later_does_not_stop_training():
    assignment = trained_assignment(overall="total")
    Trait.objects.create(assignment=assignment, name="Ideas", scale_low=1, scale_high=4)
    retraining.train_now(assignment)
    run_jobs()
    assert assignment.versions.count() == 2


def test_old_versions_are_pruned_with_their_files(monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(versions, "VERSIONS_KEPT", 1)
    assignment = trained_assignment(examples=10)
    old = assignment.model.file
    with django_capture_on_commit_callbacks(execute=True):
        give_grade(make_essay(assignment, LONG), 6)
        run_jobs(delayed=True)
    assert [version.number for version in assignment.versions.all()] == [2]
    assert not old.storage.exists(old.name)


@pytest.mark.parametrize("method", ["full", "classic"])
def test_nonsense_is_held_under_either_method(method):
    essay = make_essay(trained_assignment(method=method), "asdf qwer " * 100)
    run_jobs()
    essay.refresh_from_db()
    assert (essay.state, essay.mark) == (State.HELD, None)


def test_classmates_copies_are_both_held_but_an_own_attempt_is_no_copy():
    assignment = make_assignment()
    author = make_member(assignment.course)
    make_essay(assignment, LONG, user=author)
    own = make_essay(assignment, f"{LONG} That is all.", user=author)
    run_jobs()
    assert not NearCopy.objects.exists()

    copy = make_essay(assignment, f"I think so. {LONG}")
    run_jobs()
    assert set(assignment.essays.filter(counts=True, state=State.HELD)) == {own, copy}
    storing.remove_one(copy)
    assert not assignment.essays.filter(held=True).exists()


def test_two_graders_are_handed_different_picked_essays():
    assignment = make_assignment()
    for row in sample_rows()[:25]:
        make_essay(assignment, row["text"])
    first, second = instructor_of(assignment), make_member(assignment.course, "assistant")
    assert picks.take_next(assignment, first) is None
    run_jobs()
    assert picks.waiting(assignment).count() == picks.FIRST_ROUND
    mine = picks.take_next(assignment, first)
    assert picks.take_next(assignment, second) != mine
    assert picks.take_next(assignment, first) == mine


def test_only_the_essay_that_breaks_scoring_is_given_up_until_the_next_model(monkeypatch):
    assignment = trained_assignment()
    fine, awkward = make_essay(assignment, LONG), make_essay(assignment, "An awkward essay.")
    assess = scoring._assess

    def fail_on_it(version, scorer, batch):
        if awkward in batch:
            raise ValueError
        return assess(version, scorer, batch)

    monkeypatch.setattr(scoring, "_assess", fail_on_it)
    for _ in range(2):
        jobs.request(job_kinds.SCORE, assignment)
        run_jobs(delayed=True)
    fine.refresh_from_db()
    awkward.refresh_from_db()
    assert fine.state == State.SCORED
    assert (awkward.state, awkward.assessment) == (State.HELD, None)
    assert "failed several times" in awkward.problem

    monkeypatch.undo()
    give_grade(fine, 5)
    run_jobs(delayed=True)
    awkward.refresh_from_db()
    assert (awkward.problem, awkward.assessment.model_number) == ("", 2)


def test_an_erased_versions_number_is_not_given_to_another():
    assignment = make_assignment()
    add_examples(assignment, sample_rows()[:12])
    stays, erased = make_essay(assignment, LONG), make_essay(assignment)
    retraining.train_now(assignment)
    run_jobs()
    erasure.erase_students(Student.objects.filter(pk=erased.student_id))
    run_jobs()
    assert list(stays.assessments.values_list("model_number", flat=True)) == [1, 2]


@pytest.mark.parametrize("committed", [True, False])
def test_a_stopped_worker_keeps_a_models_file_only_if_its_version_was_stored(
    monkeypatch, committed
):
    assignment = make_assignment()
    add_examples(assignment, sample_rows()[:24])
    adopt, made = training._adopt, []

    def stopped(version, detail):
        made.append((version.file.storage, version.file.name))
        if committed:
            adopt(version, detail)
        raise SystemExit

    monkeypatch.setattr(training, "_adopt", stopped)
    retraining.train_now(assignment)
    with pytest.raises(SystemExit):
        run_jobs()
    [(storage, name)] = made
    assert storage.exists(name) == committed
    assert [model_files.is_whole(each) for each in assignment.versions.all()] == [True] * committed


def test_each_of_the_assignments_settings_reaches_its_model():
    chosen = {"method": "classic", "language": "en", "mechanics": False}
    assignment = trained_assignment(examples=10, max_words=150, **chosen)
    scorer = model_files.scorer(assignment.model)
    assert scorer.get_params() == chosen | {
        **{"scale": assignment.scale, "step": 1, "traits": (), "overall": "graded"},
        **{"word_limit": 150, "screening": True},
    }
    reading = max(assignment.domain_texts.get().text.splitlines(), key=len)
    for text, reason in ((assignment.prompt, "from_prompt"), (reading, "from_source")):
        assert reason in [flag.reason for flag in scorer.assess([text])[0].flags]
