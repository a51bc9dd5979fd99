from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from grading.models import Essay, Release, State
from grading.services.assignments import editing
from grading.services.essays import adjustments
from grading.services.marks import grades, releases
from grading.services.modelling import versions
from lsa_core import InputError
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_assignment,
    make_essay,
    run_jobs,
    scored_essays,
    trained_assignment,
)

pytestmark = pytest.mark.django_db


def scored_class(size=3, verdict="ready"):
    assignment = trained_assignment(verdict=verdict)
    return assignment, scored_essays(assignment, size)


def release_all(assignment):
    assignment.refresh_from_db()
    token = releases.preview(assignment).token
    return releases.release_all(assignment, token=token, by=instructor_of(assignment))


def test_bulk_release_leaves_held_essays_unreleased():
    assignment, _ = scored_class()
    held = make_essay(assignment, "asdf qwer " * 100)
    run_jobs()
    done = release_all(assignment)
    assert (done.scored, done.left_out) == (3, [(1, releases.LEFT_OUT["held"])])
    with pytest.raises(InputError, match="held"):
        releases.release_one(held, by=instructor_of(assignment))
    assert not held.releases.exists()


def test_bulk_release_gives_nothing_if_the_preview_is_out_of_date():
    assignment, essays = scored_class()
    token = releases.preview(assignment).token
    give_grade(essays[0], 1)
    with pytest.raises(InputError, match="nothing was released"):
        releases.release_all(assignment, token=token, by=instructor_of(assignment))
    assert not Release.objects.exists()


@pytest.mark.parametrize("meanwhile", [{"penalty": 2}, {}])
def test_bulk_release_gives_nothing_if_a_penalty_changed_after_the_preview(meanwhile):
    essay = make_essay(assignment := make_assignment())
    by = give_grade(essay, 4).by
    adjustments.adjust(assignment, essay.student, by=by, penalty=1)
    token = releases.preview(assignment).token
    adjustments.adjust(assignment, essay.student, by=by, **meanwhile)
    with pytest.raises(InputError, match="nothing was released"):
        releases.release_all(assignment, token=token, by=by)
    assert not Release.objects.exists()


def test_no_score_is_released_before_its_essay_is_checked_for_copying():
    assignment, [unchecked, checked] = scored_class(2)
    Essay.objects.filter(pk=unchecked.pk).update(needs_copy_check=True)
    assert release_all(assignment).essay_ids == [checked.pk]
    with pytest.raises(InputError, match="to release yet"):
        releases.release_one(unchecked, by=instructor_of(assignment))


def test_an_unusable_model_releases_only_peoples_grades():
    assignment, essays = scored_class(verdict="not_usable")
    give_grade(essays[0], 5)
    assert release_all(assignment).essay_ids == [essays[0].pk]


def test_released_scores_survive_retraining_and_never_train():
    assignment, essays = scored_class()
    release_all(assignment)
    before = list(Essay.objects.filter(counts=True).values_list("assessment", "release__value"))
    for example in assignment.essays.filter(student=None):
        give_grade(example, 7 - example.mark)
    run_jobs(delayed=True)

    assignment.refresh_from_db()
    assert (assignment.model.number, assignment.model.graded_count) == (2, 24)
    after = Essay.objects.filter(counts=True).values_list("assessment", "release__value")
    assert sorted(after) == sorted(before)
    assert set(assignment.model.detail.would_change) == {str(essay.pk) for essay in essays}

    releases.withdraw(assignment, by=instructor_of(assignment))
    run_jobs()
    rescored = Essay.objects.filter(counts=True).values_list("release", "assessment__model_number")
    assert set(rescored) == {(None, 2)}


def test_a_preview_holds_scores_of_one_model_only():
    assignment, essays = scored_class()
    first = assignment.model
    give_grade(essays[0], 1)
    run_jobs(delayed=True)
    versions.go_back(first)
    assignment.refresh_from_db()
    assert releases.preview(assignment).scored == 0
    run_jobs()
    assert releases.preview(assignment).scored == 2


def test_one_release_is_refused_if_the_mark_changed_since_it_was_seen():
    essay = make_essay(make_assignment())
    give_grade(essay, 4)
    with pytest.raises(InputError, match="changed"):
        releases.release_one(essay, by=instructor_of(essay.assignment), expected=3)


def test_a_new_grade_reaches_the_student_only_when_released_again():
    essay = make_essay(make_assignment())
    give_grade(essay, 4)
    release_all(essay.assignment)
    give_grade(essay, 5)
    assert (essay.state, essay.release.value) == (State.GRADED, 4)
    release_all(essay.assignment)
    essay.refresh_from_db()
    assert (essay.state, essay.release.value) == (State.RELEASED, 5)


@pytest.mark.parametrize(("penalty", "shown"), [(1, 2), (5, 1)])
def test_a_penalty_lowers_the_release_and_not_the_grade(penalty, shown):
    essay = make_essay(make_assignment())
    by = instructor_of(essay.assignment)
    give_grade(essay, 3)
    adjustments.adjust(essay.assignment, essay.student, by=by, penalty=penalty)
    release = releases.release_one(essay, by=by)
    assert (release.value, release.earned, release.grade.value) == (shown, 3, 3)


def test_an_extension_ends_lateness_and_an_excusal_ends_release():
    now = timezone.now()
    essay = make_essay(make_assignment(due_at=now - timedelta(days=1)))
    by = instructor_of(essay.assignment)
    give_grade(essay, 3)
    assert essay.late
    later = now + timedelta(days=1)
    adjustments.adjust(essay.assignment, essay.student, by=by, due_at=later, excused=True)
    essay.refresh_from_db()
    assert not essay.late
    assert release_all(essay.assignment).left_out == [(1, "excused")]


def test_a_score_that_was_learned_from_a_retracted_grade_is_not_released_in_bulk():
    assignment, [essay, _] = scored_class(2)
    mistake = give_grade(essay, 1)
    run_jobs(delayed=True)
    assignment.versions.update(verdict="ready")
    grades.retract(mistake, by=mistake.by)
    assert release_all(assignment).left_out == [(1, releases.LEFT_OUT["taught"])]
    run_jobs(delayed=True)
    assert release_all(assignment).essay_ids == [essay.pk]


@pytest.mark.parametrize("days", [3, None])
def test_an_extension_never_gives_less_time_than_the_class_has(days):
    now = timezone.now()
    essay = make_essay(make_assignment(due_at=now - timedelta(days=2)))
    by = instructor_of(essay.assignment)
    adjustments.adjust(essay.assignment, essay.student, by=by, due_at=now - timedelta(days=1))
    moved = editing.Settings({"due_at": days and now + timedelta(days=days)})
    editing.change(essay.assignment, moved)
    essay.refresh_from_db()
    assert not essay.late


@pytest.mark.parametrize("name", ["adjustment", "assignment_settings"])
def test_a_due_date_at_the_end_of_time_is_refused_and_breaks_no_page(client, name):
    essay = make_essay(make_assignment())
    instructor = instructor_of(essay.assignment)
    instructor.time_zone = "America/New_York"
    instructor.save()
    client.force_login(instructor)
    url = reverse(name, args=[essay.assignment_id, essay.student_id][: 1 + (name == "adjustment")])
    form = client.get(url).context["form"]
    typed = {field.name: field.value() for field in form if field.value() not in (None, False)}
    typed |= {"traits-TOTAL_FORMS": 0, "traits-INITIAL_FORMS": 0, "due_at": "9999-12-31T23:59"}
    assert "Check the year" in client.post(url, typed).text


def test_a_release_is_refused_if_it_does_not_say_which_mark_was_seen(client):
    essay = make_essay(make_assignment())
    give_grade(essay, 4)
    client.force_login(instructor_of(essay.assignment))
    client.post(reverse("release_essay", args=[essay.pk]), {"mark": "None"})
    assert not Release.objects.exists()
