import pytest
from django.urls import reverse

from grading.models import Essay, Grade, Pick, ReviewRequest, Role, State, Trait
from grading.services.assignments import editing
from grading.services.base import essay_state
from grading.services.essays import attempts, review_requests, storing
from grading.services.marks import dashboard, grades, releases
from lsa_core import InputError
from lsa_core.scale import Scale
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_assignment,
    make_essay,
    make_member,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def essay():
    return make_essay(make_assignment())


def ask_for_review(essay):
    ReviewRequest.objects.create(essay=essay, reason="Please look again.")
    essay_state.refresh(essay.assignment)
    essay.refresh_from_db()


def test_an_instructors_grade_prevails_over_an_assistants_later_one(essay):
    give_grade(essay, 5)
    give_grade(essay, 2, by=make_member(essay.assignment.course, Role.ASSISTANT))
    assert (essay.mark, essay.grades.count()) == (5, 2)


def test_taking_back_a_grade_restores_the_one_before_and_keeps_the_record(essay):
    give_grade(essay, 3)
    grades.retract(give_grade(essay, 6), by=instructor_of(essay.assignment))
    essay.refresh_from_db()
    assert (essay.mark, essay.grades.count()) == (3, 2)


def test_an_assistant_cannot_take_back_anothers_grade(essay):
    with pytest.raises(InputError, match="Only an instructor"):
        grades.retract(
            give_grade(essay, 3), by=make_member(essay.assignment.course, Role.ASSISTANT)
        )


@pytest.mark.parametrize("value", [0, 3.5, 7, float("nan"), None])
def test_a_grade_off_the_scale_is_refused(essay, value):
    with pytest.raises(InputError, match="1 to 6"):
        give_grade(essay, value)
    assert not Grade.objects.exists()


def test_a_weighted_total_is_rounded_once():
    assignment = make_assignment(overall="total")
    ideas, style = (
        Trait.objects.create(
            assignment=assignment, name=name, weight=weight, scale_low=1, scale_high=6
        )
        for name, weight in (("Ideas", 3), ("Style", 1))
    )
    grade = give_grade(make_essay(assignment), None, traits={ideas.key: 4, style.key: 2})
    assert grade.value == 4


def test_two_graders_never_silently_overwrite_each_other(client, essay):
    client.force_login(instructor_of(essay.assignment))
    opened = client.get(essay.get_absolute_url()).context["form"]["last_seen"].value()
    give_grade(essay, 2, by=make_member(essay.assignment.course, Role.INSTRUCTOR, "Sample Other"))

    typed = {"value": "5", "comment": "A long comment.", "last_seen": opened}
    page = client.post(essay.get_absolute_url(), typed)
    assert "Sample Other graded this essay 2" in page.text
    assert "A long comment." in page.text
    assert Essay.objects.get().mark == 2

    client.post(
        essay.get_absolute_url(), typed | {"last_seen": page.context["form"]["last_seen"].value()}
    )
    assert Essay.objects.get().mark == 5


def test_a_request_closes_only_with_a_grade_and_a_reply(essay):
    give_grade(essay, 2)
    releases.release_one(essay, by=instructor_of(essay.assignment))
    ask_for_review(essay)
    assert (essay.state, essay.mark) == (State.REQUESTED, None)

    with pytest.raises(InputError, match="reply"):
        give_grade(essay, 4)
    grade = give_grade(essay, 4, reply="You were right.")
    assert (grade.reason, grade.saw_score) == (Grade.Reason.REQUEST, False)
    assert (essay.state, essay.release.value) == (State.RELEASED, 4)
    assert essay.requests.get().closed_at


def test_an_assistant_cannot_answer_for_an_instructors_grade(essay):
    give_grade(essay, 2)
    ask_for_review(essay)
    assistant = make_member(essay.assignment.course, Role.ASSISTANT)
    with pytest.raises(InputError, match="an instructor must answer"):
        give_grade(essay, 4, by=assistant, reply="Yes.")
    # They are told before they write a reply, and the queue does not lead them to it.
    assert "an instructor must answer" in grades.why_not_gradable(essay, assistant)
    assert dashboard.next_to_review(essay.assignment, assistant) is None
    assert dashboard.next_to_review(essay.assignment, instructor_of(essay.assignment)) == essay


def test_the_latest_attempt_counts_unless_staff_choose_another(essay):
    def counting():
        return essay.assignment.essays.get(counts=True).attempt

    make_essay(essay.assignment, student=essay.student)
    assert counting() == 2
    attempts.choose(essay)
    third = make_essay(essay.assignment, student=essay.student)
    assert counting() == 1
    attempts.choose(third)
    fourth = make_essay(essay.assignment, student=essay.student)
    assert counting() == 4
    storing.remove_one(fourth)
    assert counting() == 3


def test_letter_grades_are_given_and_shown_as_letters(client):
    assignment = make_assignment(scale_low=0, scale_high=2, scale_labels=["C", "B", "A"])
    essay = make_essay(assignment)
    client.force_login(instructor_of(assignment))
    client.post(essay.get_absolute_url(), {"value": "b", "last_seen": 0})
    assert Essay.objects.get().mark == 1
    assert "<strong>B</strong>" in client.get(reverse("dashboard", args=[assignment.pk])).text


def test_a_grade_chosen_on_the_old_scale_is_not_saved_on_the_new(client, essay):
    client.force_login(instructor_of(essay.assignment))
    opened = client.get(essay.get_absolute_url()).context["form"].initial
    editing.change(essay.assignment, editing.Settings({"scale": Scale(0, 100)}))
    refused = client.post(essay.get_absolute_url(), opened | {"value": "5", "comment": "Kept."})
    assert not Grade.objects.exists()
    assert "scale or rubric changed" in refused.text
    assert "Kept." in refused.text
    client.post(essay.get_absolute_url(), refused.context["form"].data.dict() | {"value": "80"})
    assert Grade.objects.get().value == 80


def test_a_picked_essay_that_another_has_graded_shows_their_grade(client, essay):
    Pick.objects.create(essay=essay, reason=Grade.Reason.PICKED)
    give_grade(essay, 5, by=make_member(essay.assignment.course, Role.ASSISTANT, "Sample First"))
    client.force_login(instructor_of(essay.assignment))
    page = client.get(f"{essay.get_absolute_url()}?picked").text
    assert "<strong>5</strong>, given by Sample First" in page


def test_a_grade_is_stored_exactly_on_its_scale_with_a_printable_comment():
    essay = make_essay(make_assignment(scale_low=0, scale_high=1, scale_step=0.1))
    grade = give_grade(essay, 0.1 + 0.2, comment="One\0\r\ntwo")
    assert (grade.value, grade.comment) == (0.3, "One\ntwo")


@pytest.mark.parametrize(
    "act",
    [
        lambda essay, by: grades.give(essay, grades.Entry(3), by=by),
        lambda essay, by: releases.release_one(essay, by=by),
        lambda essay, by: review_requests.ask(essay, "Please."),
        lambda essay, by: attempts.choose(essay),
    ],
)
def test_an_essay_deleted_meanwhile_is_refused_in_words(essay, act):
    storing.remove(essay.assignment, [essay.pk])
    with pytest.raises(InputError, match="deleted"):
        act(essay, instructor_of(essay.assignment))
