"""Groups beside the bank of comments, and beside a key that is still being looked for."""

import pytest
from django.urls import reverse

from grading.models import AnswerGroup, Role
from grading.services.base import answer_keys
from grading.services.marks import releases
from grading.services.marks.answer_groups import deciding
from grading.services.marks.comments import bank
from tests.grading.answer_groups.grouping import answered, essays_in, grade_next
from tests.grading.answer_groups.test_pages import opened
from tests.grading.factories import make_member, run_jobs
from tests.grading.key_points.keyed import keyed_assignment

pytestmark = pytest.mark.django_db

SLIP, MENDED = "Say what seperates them.", "Say what separates them."


def test_rewording_a_saved_comment_reaches_the_group_that_was_given_it(client):
    assignment, teacher = answered(size=3)
    group = grade_next(assignment, teacher, comment=SLIP)
    saved = bank.save(assignment.course, SLIP, by=teacher)
    releases.release_one(essays_in(group)[0], by=teacher)
    assert [each.uses_here for each in bank.found(assignment, teacher, "")] == [3]

    client.force_login(teacher)
    sent = {"text": MENDED, "shared": "on", "rewording": "here"}
    page = client.post(reverse("saved_comment", args=[assignment.pk, saved.pk]), sent, follow=True)
    assert "changed in 3 places" in page.text
    told, *_ = answers = essays_in(group)
    assert {answer.grade.comment for answer in answers} == {MENDED}
    assert (told.outdated, told.release.comment) == (True, SLIP)
    releases.release_one(told, by=teacher)
    told.refresh_from_db()
    assert (told.outdated, told.release.comment) == (False, MENDED)
    assert deciding.undo(assignment, group.pk, by=teacher).taken_back == 2


def test_an_assistant_rewords_no_comment_that_went_with_anothers_grade():
    assignment, teacher = answered(size=3)
    grade_next(assignment, teacher, comment=SLIP)
    assistant = make_member(assignment.course, Role.ASSISTANT)
    saved = bank.save(assignment.course, SLIP, by=assistant)
    settings = {"text": MENDED, "criterion": None, "shared": True}
    assert bank.change(saved, **settings, by=assistant, reword_in=[assignment]) == 0


def test_the_first_group_waits_for_ticks_that_are_coming(client):
    assignment, teacher = answered(keyed_assignment(), 6)
    answer_keys.follow(assignment)
    assert "0 of 6 answers checked" in opened(client, assignment, teacher).text
    assert not AnswerGroup.objects.exists()
    hurried = make_member(assignment.course, Role.ASSISTANT)
    assert opened(client, assignment, hurried, "?now").context["group"].suggested is None
    AnswerGroup.objects.all().delete()
    run_jobs()
    assert opened(client, assignment, teacher).context["group"].suggested is not None
