"""Grades given twice, corrected or overruled."""

import pytest
from django.urls import reverse

from grading.models import Grade, Role, State
from grading.services.essays import replies, review_requests
from grading.services.marks import dashboard, graders, grades, history, releases
from lsa_core import InputError
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.factories import give_grade, instructor_of, make_essay, make_member
from tests.grading.simultaneous import at_once

pytestmark = pytest.mark.django_db


@pytest.fixture
def essay():
    assignment = factories.make_assignment()
    return make_essay(assignment, user=make_member(assignment.course))


def test_an_assistants_latest_grade_is_compared_with_the_instructors(essay):
    assistant = make_member(essay.assignment.course, Role.ASSISTANT)
    for value, by in ((1, assistant), (5, assistant), (4, None)):
        give_grade(essay, value, by)
    compared = graders.compare(essay.assignment)[-1]
    assert (compared.graded, compared.against_instructor) == (1, graders.Lean(1, 1))


def test_save_pressed_twice_gives_one_grade_and_says_so(client, essay):
    client.force_login(instructor_of(essay.assignment))
    typed = {"value": "5", "comment": "One\r\ntwo", "last_seen": 0, "stay": ""}
    for _ in range(2):
        assert "Saved 5" in client.post(essay.get_absolute_url(), typed, follow=True).text
    other = client.post(essay.get_absolute_url(), typed | {"value": "2"})
    assert "You, in another window, graded this essay 5" in other.text
    assert essay.grades.get().value == 5


@pytest.mark.django_db(transaction=True)
def test_two_saves_at_the_same_moment_give_one_grade(essay):
    teacher = instructor_of(essay.assignment)

    def save():
        return grades.give(essay, grades.Entry(5), by=teacher, last_seen=0)

    assert at_once(save, save) == [essay.grades.get()] * 2


def test_an_assistants_comment_under_the_instructors_grade_is_kept_in_sight(client, essay):
    give_grade(essay, 5, comment="The instructor wrote this.")
    client.force_login(make_member(essay.assignment.course, Role.ASSISTANT))
    typed = {"value": "4", "comment": "See page two.", "last_seen": grades.latest_id(essay)}
    client.post(essay.get_absolute_url(), typed)
    reopened = client.get(essay.get_absolute_url()).context["form"].initial
    assert (reopened["value"], reopened["comment"]) == (4, "See page two.")
    client.force_login(instructor_of(essay.assignment))
    page = client.get(essay.get_absolute_url())
    assert "See page two." in page.text
    assert page.context["form"].initial["comment"] == "The instructor wrote this."


def test_a_student_made_an_assistant_cannot_grade_their_own_essay(client, essay):
    author, assignment = essay.student.user, essay.assignment
    assignment.course.memberships.filter(user=author).update(role=Role.ASSISTANT)
    graders.share_queue(assignment, [author])
    assert dashboard.next_to_review(assignment, author) is None
    assert dashboard.next_to_review(assignment, instructor_of(assignment)) == essay
    client.force_login(author)
    page = client.post(essay.get_absolute_url(), {"value": "6", "last_seen": 0})
    assert page.status_code == 404
    with pytest.raises(InputError, match="your own essay"):
        give_grade(essay, 6, author)
    assert not Grade.objects.exists()


def test_a_student_made_an_assistant_sees_no_unreleased_mark_of_their_own(client):
    assignment = factories.trained_assignment()
    author = make_member(assignment.course, name="Sample Riser")
    other = factories.scored_essays(assignment, 1)[0]
    own = factories.make_essay(assignment, factories.sample_rows()[25]["text"], author)
    factories.run_jobs()
    give_grade(own, 3)
    releases.release_one(own, by=instructor_of(assignment))
    grade = give_grade(own, 1)
    factories.run_jobs(delayed=True)
    near = [{"essay_id": own.pk, "cosine": 0.9, "grade": 1}]
    other.assessments.update(neighbours=near)
    assignment.course.memberships.filter(user=author).update(role=Role.ASSISTANT)
    pages = [reverse(name, args=[assignment.pk]) for name in ("assignment", "dashboard", "model")]
    for user, sees in ((instructor_of(assignment), True), (author, False)):
        client.force_login(user)
        for address in (*pages, reverse("essay_details", args=[other.pk])):
            assert (own.get_absolute_url() in client.get(address).text) == sees, address
        call = Caller(user)
        assert len(call.every(f"assignments/{assignment.pk}/essays")) == 1 + sees
        assert call("GET", f"essays/{other.pk}/assessment")["neighbours"] == near * sees
        call("GET", f"essays/{own.pk}", status=200 if sees else 404)
        call("PATCH", f"grades/{grade.pk}", {"teaches": True}, status=200 if sees else 404)


@pytest.fixture
def answered(essay):
    """An assistant's answer to a request for a review, not yet released."""
    assistant = make_member(essay.assignment.course, Role.ASSISTANT)
    give_grade(essay, 3, assistant)
    releases.release_one(essay, by=instructor_of(essay.assignment))
    review_requests.ask(essay, "Please look again.")
    return give_grade(essay, 2, assistant, reply="I would give this a 2.")


def test_an_instructor_who_overrules_an_unsent_reply_can_rewrite_it(client, essay, answered):
    assert replies.shown(essay)[0]["reply"] == ""
    client.force_login(instructor_of(essay.assignment))
    assert client.get(essay.get_absolute_url()).context["form"]["reply"].value() == (
        "I would give this a 2."
    )
    give_grade(essay, 4, reply="It is a 4.")
    assert (essay.release.value, replies.shown(essay)[0]["reply"]) == (4, "It is a 4.")


def test_taking_back_an_unsent_answer_reopens_the_request(essay, answered):
    grades.retract(answered, by=answered.by)
    essay.refresh_from_db()
    assert (essay.state, essay.open_request().reply) == (State.REQUESTED, "")


def test_history_lists_one_withdrawal_once(essay):
    teacher = instructor_of(essay.assignment)
    for value in (3, 4):
        give_grade(essay, value)
        releases.release_one(essay, by=teacher)
    releases.withdraw(essay.assignment, by=teacher)
    withdrawals = [event.what for event in history.of(essay) if "withdrew" in event.what]
    assert withdrawals == [f"{teacher} withdrew the grade 4."]


@pytest.mark.parametrize("overall", ["total", "graded"])
def test_a_missing_trait_is_named(overall):
    assignment = factories.make_assignment(overall=overall)
    ideas, _ = (assignment.traits.create(name=name) for name in ("Ideas", "Style"))
    with pytest.raises(InputError, match=r"grade for Style\.$"):
        give_grade(make_essay(assignment), None, traits={ideas.key: 3})
