import pytest
from django.contrib.auth import get_user
from django.test import Client

from grading.lms import sending
from grading.models import Course, Job, Platform
from grading.services.essays import attempts, storing
from grading.services.marks import percentages, releases
from grading.services.marks.redrafts import inviting
from grading.services.people import joining
from lsa_core.scale import Scale
from tests.grading.factories import give_grade, instructor_of, make_assignment, make_essay, run_jobs
from tests.integrations.launching import launch
from tests.integrations.learning_platform import INSTRUCTOR, LEARNER


@pytest.fixture
def assignment(platform):
    launch(platform, "teacher", INSTRUCTOR)
    return make_assignment(Course.objects.get(), scale_low=1, scale_high=4)


def essay_by(platform, assignment, person):
    response = launch(platform, person, LEARNER, custom={"assignment": str(assignment.pk)})
    return make_essay(assignment, f"An essay by {person}.", user=get_user(response.client))


def release(essay, grade):
    give_grade(essay, grade)
    releases.release_one(essay, by=instructor_of(essay.assignment))


def as_instructor(assignment):
    client = Client()
    client.force_login(instructor_of(assignment))
    return client


def status_page(assignment):
    return as_instructor(assignment).get(f"/assignments/{assignment.pk}/gradebook/").text


def test_the_gradebook_follows_release_change_and_withdrawal(platform, assignment):
    essay = essay_by(platform, assignment, "ada")
    give_grade(essay, 2)
    run_jobs()
    assert platform.scores == []

    release(essay, 3)
    run_jobs()
    assert platform.percent_of("ada") == 75

    give_grade(essay, 4)
    run_jobs()
    assert platform.percent_of("ada") == 75

    releases.release_one(essay, by=instructor_of(assignment))
    run_jobs()
    assert platform.percent_of("ada") == 100

    releases.withdraw(assignment, by=instructor_of(assignment))
    run_jobs()
    assert platform.percent_of("ada") is None
    new = [score[sending.CANVAS_SUBMISSION]["new_submission"] for score in platform.scores]
    assert new == [True, False, False]


def test_a_score_carries_the_time_of_submission_so_that_it_is_not_late(platform, assignment):
    essay = essay_by(platform, assignment, "ada")
    release(essay, 3)
    run_jobs()
    submitted = platform.scores[0]["submission"]["submittedAt"]
    assert submitted == essay.submitted_at.isoformat(timespec="milliseconds")


def test_deleting_a_released_essay_clears_its_cell(platform, assignment):
    essay = essay_by(platform, assignment, "ada")
    release(essay, 3)
    run_jobs()
    storing.remove(assignment, [essay.pk])
    run_jobs()
    assert [score.get("scoreGiven") for score in platform.scores] == [75, None]


def test_a_released_mark_stands_until_a_later_attempts_is_released(platform, assignment):
    release(essay_by(platform, assignment, "ada"), 2)
    second = essay_by(platform, assignment, "ada")
    run_jobs()
    assert platform.percent_of("ada") == 50
    release(second, 4)
    run_jobs()
    assert platform.percent_of("ada") == 100


def test_after_an_outage_only_the_latest_mark_is_sent(platform, assignment):
    essay = essay_by(platform, assignment, "ada")
    platform.stop()
    release(essay, 2)
    run_jobs()
    assert Job.objects.filter(kind="return_grades", state="retrying").exists()
    assert "could not be reached" in status_page(assignment)
    release(essay, 3)
    platform.start()
    run_jobs(delayed=True)
    assert [score["scoreGiven"] for score in platform.scores] == [75]
    assert "could not be reached" not in status_page(assignment)


def test_one_refused_grade_is_shown_and_holds_up_no_other(platform, assignment):
    platform.dropped.add("ada")
    for person in ("ada", "bo"):
        release(essay_by(platform, assignment, person), 3)
    run_jobs()
    assert (platform.percent_of("ada"), platform.percent_of("bo")) == (None, 75)
    assert "refused, with status 403" in status_page(assignment)

    platform.dropped.clear()
    as_instructor(assignment).post(f"/assignments/{assignment.pk}/gradebook/send/")
    run_jobs()
    assert [score["userId"] for score in platform.scores] == ["bo", "ada"]


def test_a_large_class_is_sent_in_turns(platform, assignment, monkeypatch):
    monkeypatch.setattr(sending, "TURN_SECONDS", 0)
    platform.dropped.add("ada")
    for person in ("ada", "bo", "cy"):
        release(essay_by(platform, assignment, person), 3)
    run_jobs()
    assert sorted(score["userId"] for score in platform.scores) == ["bo", "cy"]


def test_a_student_whom_the_platform_never_sent_is_listed(platform, assignment):
    essay_by(platform, assignment, "ada")
    uploaded = make_essay(assignment)
    release(uploaded, 3)
    run_jobs()
    assert platform.scores == []
    assert uploaded.student.name in status_page(assignment)


def test_no_grade_goes_to_an_address_that_is_no_longer_registered(platform, assignment):
    release(essay_by(platform, assignment, "ada"), 3)
    Platform.objects.update(origins=[])
    run_jobs()
    assert platform.scores == []
    assert "not registered" in status_page(assignment)


def test_letters_wait_for_their_percentages(platform, assignment):
    assignment.scale = Scale.labelled("FCA")
    assignment.save()
    release(essay_by(platform, assignment, "ada"), 1)
    run_jobs()
    assert platform.scores == []
    assert "Nothing is being sent" in status_page(assignment)
    percentages.confirm(assignment, {"F": 40, "C": 75, "A": 95})
    run_jobs()
    assert platform.percent_of("ada") == 75


def test_an_uploaded_essays_mark_is_sent_once_its_line_is_tied_to_an_account(platform, assignment):
    entered = launch(platform, "ada", LEARNER, custom={"assignment": str(assignment.pk)})
    uploaded = make_essay(assignment)
    release(uploaded, 3)
    run_jobs()
    joining.join(uploaded.student, get_user(entered.client).students.get())
    run_jobs()
    assert platform.percent_of("ada") == 75


def test_an_invited_draft_that_came_in_time_is_dated_by_the_essay_that_it_revises(
    platform, assignment
):
    release(first := essay_by(platform, assignment, "ada"), 2)
    inviting.invite(assignment, due_at=None)
    attempts.choose(second := make_essay(assignment, "Revised.", student=first.student))
    release(second, 4)
    run_jobs()
    assert platform.percent_of("ada") == 100
    submitted = platform.scores[-1]["submission"]["submittedAt"]
    assert submitted == first.submitted_at.isoformat(timespec="milliseconds")


@pytest.mark.parametrize("failure", ["outage", "refusal"])
def test_a_withdrawn_mark_is_cleared_though_the_first_try_fails(
    platform, assignment, monkeypatch, failure
):
    release(essay_by(platform, assignment, "ada"), 3)
    run_jobs()
    if failure == "refusal":
        platform.dropped.add("ada")
    else:
        score = sending._score
        monkeypatch.setattr(sending, "_score", lambda *cell: platform.stop() or score(*cell))
    releases.withdraw(assignment, by=instructor_of(assignment))
    run_jobs()
    assert platform.percent_of("ada") == 75
    monkeypatch.undo()
    platform.dropped.clear()
    if failure == "outage":
        platform.start()
    for _ in range(2):
        as_instructor(assignment).post(f"/assignments/{assignment.pk}/gradebook/send/")
        run_jobs(delayed=True)
    assert [score.get("scoreGiven") for score in platform.scores] == [75, None]
