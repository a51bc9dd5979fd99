"""An assignment changes while its model, scores or feedback are being made."""

import pytest

from grading.models import Assignment, Essay, Feedback, Job, Student, Trait
from grading.services.assignments import domain_texts, editing, rescaling
from grading.services.assignments.conversion import Way
from grading.services.assignments.editing import Settings
from grading.services.base import job_kinds, job_runner, jobs
from grading.services.marks import grades, releases
from grading.services.modelling import guides, retraining, scoring, training, versions
from grading.services.privacy import erasure
from lsa_core import InputError
from lsa_core import scale as scales
from tests.grading.factories import (
    add_examples,
    add_reading,
    give_grade,
    instructor_of,
    make_assignment,
    make_essay,
    run_jobs,
    sample_rows,
    scored_essays,
    trained_assignment,
)

pytestmark = pytest.mark.django_db


def once_before(monkeypatch, module, name, change):
    """Make the change just as a worker is about to take this step."""
    step = getattr(module, name)

    def interrupted(*arguments):
        monkeypatch.setattr(module, name, step)
        change()
        return step(*arguments)

    monkeypatch.setattr(module, name, interrupted)


def change(assignment, settings, way):
    with pytest.raises(rescaling.ChoiceNeeded) as asked:
        editing.change(assignment, settings)
    editing.change(assignment, settings, way, asked.value.token)
    assignment.refresh_from_db()


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda assignment: editing.change(assignment, Settings({"method": "classic"})),
        lambda assignment: add_examples(assignment, sample_rows()[12:14]),
        add_reading,
    ],
)
def test_what_changes_during_the_first_training_is_in_the_next(monkeypatch, meanwhile):
    assignment = make_assignment()
    add_examples(assignment, sample_rows()[:12])
    once_before(monkeypatch, training, "_store", lambda: meanwhile(assignment))
    retraining.train_now(assignment)
    run_jobs(delayed=True)
    assignment.refresh_from_db()
    assert assignment.model.number == 2


def test_a_trait_renamed_during_training_does_not_break_scoring(monkeypatch):
    assignment = make_assignment()
    trait = Trait.objects.create(assignment=assignment, name="Ideas")
    for example, row in zip(
        add_examples(assignment, sample_rows()[:12]), sample_rows(), strict=False
    ):
        give_grade(example, float(row["grade"]), traits={trait.key: float(row["science"])})
    essay = make_essay(assignment, sample_rows()[30]["text"])
    once_before(monkeypatch, training, "_fit", lambda: Trait.objects.update(name="Science"))
    retraining.train_now(assignment)
    run_jobs()
    essay.refresh_from_db()
    assert trait.key in essay.assessment.traits


def test_no_score_outlives_its_scale_while_the_model_is_being_rebuilt():
    assignment = trained_assignment()
    essay, erased = scored_essays(assignment, 2)
    give_grade(erased, 3)
    run_jobs(delayed=True)
    erasure.erase_students(Student.objects.filter(pk=erased.student_id))
    change(assignment, Settings({"scale": scales.Scale(0, 100)}), Way.CONVERT)
    with pytest.raises(InputError, match="no grade or suggested grade"):
        releases.release_one(essay, by=instructor_of(assignment))


def totalled(assignment):
    Assignment.objects.update(overall="total")
    assignment.refresh_from_db()
    scale = assignment.scale
    return [Trait.objects.create(assignment=assignment, name=name, scale=scale) for name in "ab"]


def reweighted(traits):
    first = traits[0]
    return Settings(traits=[(first.pk, scales.Trait(first.name, first.scale, weight=9))])


def test_totals_scored_under_other_weights_are_not_released():
    assignment = trained_assignment(verdict="ready")
    scored_essays(assignment, 1)
    editing.change(assignment, reweighted(totalled(assignment)))
    assignment.refresh_from_db()
    assert releases.preview(assignment).scored == 0


def test_a_released_grade_is_never_discarded_for_new_weights():
    essay = make_essay(make_assignment())
    traits, by = totalled(essay.assignment), instructor_of(essay.assignment)
    grades.give(essay, grades.Entry(traits={traits[0].key: 6, traits[1].key: 2}), by=by)
    releases.release_one(essay, by=by)
    with pytest.raises(InputError, match="Withdraw"):
        change(essay.assignment, reweighted(traits), Way.DISCARD)


def test_a_released_grade_gets_a_score_beside_it_again_after_a_new_rubric():
    assignment = trained_assignment()
    [essay] = scored_essays(assignment, 1)
    give_grade(essay, 4)
    releases.release_one(essay, by=instructor_of(assignment))
    editing.change(assignment, Settings(traits=[(None, scales.Trait("a", assignment.scale))]))
    run_jobs(delayed=True)
    assert Essay.objects.get(pk=essay.pk).assessment is not None


def test_feedback_never_comes_from_a_text_that_was_removed_meanwhile(monkeypatch):
    assignment = make_assignment()
    reading = add_reading(assignment)
    make_essay(assignment, sample_rows()[30]["text"])

    def remove():
        domain_texts.remove(reading)
        job_runner.run(jobs.request(job_kinds.GUIDE, assignment).pk)

    once_before(monkeypatch, guides, "give_feedback", remove)
    run_jobs()
    assert Feedback.objects.get().data["readings"] == []


def test_scoring_does_not_fail_when_its_model_is_erased_meanwhile(monkeypatch):
    assignment = trained_assignment(examples=12)
    essay = make_essay(assignment)
    once_before(monkeypatch, scoring, "_assess", lambda: assignment.versions.all().delete())
    run_jobs()
    assert not Job.objects.exclude(error="").exists()
    assert not essay.assessments.exists()


def test_a_score_from_a_model_that_was_replaced_meanwhile_is_not_kept(monkeypatch):
    assignment = trained_assignment(examples=12)
    first = assignment.model
    add_examples(assignment, sample_rows()[12:14])
    run_jobs(delayed=True)
    essay = make_essay(assignment, sample_rows()[30]["text"])
    once_before(monkeypatch, scoring, "_save", lambda: versions.go_back(first))
    run_jobs()
    assert [each.model for each in essay.assessments.all()] == [first]


def test_an_essay_released_while_it_is_being_rescored_keeps_the_score_that_went_out(monkeypatch):
    assignment = trained_assignment(examples=12, verdict="ready")
    [essay] = scored_essays(assignment, 1)
    add_examples(assignment, sample_rows()[12:14])

    def release():
        assignment.versions.update(verdict="ready")
        releases.release_one(essay, by=instructor_of(assignment))

    once_before(monkeypatch, scoring, "_save", release)
    run_jobs(delayed=True)
    essay.refresh_from_db()
    assert (assignment.versions.count(), essay.assessment.model_number) == (2, 1)
    assert essay.release.assessment == essay.assessment
