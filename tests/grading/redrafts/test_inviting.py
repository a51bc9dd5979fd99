"""Inviting revised drafts, and counting them."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import Assignment, Essay
from grading.services.base import coursework, essay_state
from grading.services.essays import adjustments, attempts, drafts, submissions
from grading.services.marks import releases, student_marks
from grading.services.marks.redrafts import choosing, inviting
from lsa_core import InputError
from tests.grading.comments.commenting import release
from tests.grading.factories import make_essay, make_member
from tests.grading.redrafts.marked import (
    FIRST,
    add_student,
    allowance,
    counted_and_released,
    in_days,
    mark,
    revise,
)


def mark_of(room, student=None):
    return student_marks.of(allowance(room, student).work).value


def count_higher(room):
    which = choosing.Which.HIGHER
    token = choosing.token_of(choosing.waiting(room.assignment, room.teacher), which)
    return choosing.count(room.assignment, which, token=token, by=room.teacher)


def test_a_draft_is_invited_marked_counted_and_released(client, room):
    assert allowance(room).refusal
    client.force_login(room.teacher)
    invite = reverse("invite_redrafts", args=[room.assignment.pk])
    assert invite in client.get(room.assignment.get_absolute_url()).text
    client.post(invite, {"due_at": f"{in_days(7):%Y-%m-%dT%H:%M}"})
    client.force_login(room.student)
    assert "Invited to revise" in client.get(reverse("home")).text

    second = revise(room)
    assert (second.late, second.counts) == (False, False)
    assert allowance(room).refusal
    client.force_login(room.teacher)
    form = client.get(second.get_absolute_url()).context["form"]
    grades = {f"trait_{trait.key}": 3 for trait in form.traits}
    drafts = reverse("redrafts", args=[room.assignment.pk])
    assert client.post(second.get_absolute_url(), {"last_seen": 0, **grades}).url == drafts
    assert "Count the 1 graded" in client.get(drafts).text
    client.post(drafts, {"count": "graded", **client.get(drafts).context["tokens"]})
    assert mark_of(room) == 8
    release(second)
    assert mark_of(room) == 12

    assert inviting.invite(room.assignment, due_at=None) == 0
    assert inviting.invite(room.assignment, due_at=None, again=True) == 1
    assert revise(room, "A third draft.").attempt == 3


def test_only_those_with_a_released_mark_at_or_under_the_bar_are_invited(room):
    strong, _ = add_student(room.assignment, "A strong essay.", level=4)
    waiting = make_member(room.assignment.course)
    mark(make_essay(room.assignment, "Not released.", waiting), 1)
    assert inviting.invite(room.assignment, due_at=None, up_to=8) == 1
    invited = [allowance(room, each).invited for each in (room.student, strong, waiting)]
    assert invited == [True, False, False]
    releases.withdraw(room.assignment, by=room.teacher)
    assert allowance(room).refusal


def test_inviting_twice_gives_one_attempt_and_ending_takes_it_back(room):
    for days in (3, 5):
        inviting.invite(room.assignment, due_at=(due := in_days(days)))
    assert (allowance(room).attempts_left, allowance(room).due_at) == (1, due)
    assert inviting.end(room.assignment) == 1
    assert allowance(room).refusal
    with pytest.raises(InputError, match="has passed"):
        inviting.invite(room.assignment, due_at=in_days(-1))


@pytest.mark.parametrize("date", ["due_at", "revise_by"])
def test_a_draft_is_late_by_its_own_date_which_an_extension_moves(room, date):
    inviting.invite(room.assignment, due_at=in_days(2))
    line = room.first.student
    second = make_essay(room.assignment, "Again.", room.student, submitted_at=in_days(3))
    assert second.late
    assert inviting.end(room.assignment) == 0
    adjustments.adjust(room.assignment, line, by=room.teacher, **{date: in_days(4)})
    assert not coursework.of(room.assignment, line.pk).is_late(second.pk)


def test_every_member_of_a_group_is_invited_and_starts_from_its_essay(client, room):
    partner = make_member(room.assignment.course)
    room.first.partners.add(partner.students.get())
    releases.withdraw(room.assignment, by=room.teacher)
    release(room.first)
    assert inviting.invite(room.assignment, due_at=None, essay=room.first) == 2
    client.force_login(partner)
    page = client.get(reverse("student_assignment", args=[room.assignment.pk]))
    assert page.context["form"].initial["text"] == FIRST
    assert "Give an example." in page.text


def test_the_higher_grades_are_counted_in_queries_that_do_not_grow_with_the_class(room):
    def count_for(levels):
        students = [add_student(room.assignment, f"Essay {level}.")[0] for level in levels]
        inviting.invite(room.assignment, due_at=None)
        for student, level in zip(students, levels, strict=True):
            mark(revise(room, "Revised.", student), level)
        with CaptureQueriesContext(connection) as queries:
            outcome = count_higher(room)
        return outcome, [allowance(room, each).counting.attempt for each in students], len(queries)

    few, more = count_for([1, 3]), count_for([1, 2, 3, 4])
    assert more[:2] == ((3, 1), [1, 2, 2, 2])
    assert more[2] <= few[2]
    assert not Essay.objects.filter(awaits_choice=True).exists()


def test_a_draft_is_not_taken_for_the_higher_while_the_earlier_mark_is_under_review(room):
    inviting.invite(room.assignment, due_at=None)
    mark(revise(room), 1)
    Essay.objects.filter(pk=room.first.pk).update(blind=True)
    assert count_higher(room) == (0, 0)
    assert allowance(room).counting == room.first
    assert allowance(room).latest.awaits_choice


def test_a_late_penalty_stays_through_drafts_that_come_in_time(client, room):
    line, late = room.first.student, make_essay(room.assignment, "Late.", room.student)
    counted_and_released(late, 2)
    adjustments.adjust(room.assignment, line, by=room.teacher, penalty=2)
    for level, expected in ((3, 10), (4, 14)):
        inviting.invite(room.assignment, due_at=in_days(7), again=True)
        counted_and_released(draft := revise(room, f"A draft for a {level}."), level)
        assert (draft.late, mark_of(room)) == (False, expected)
    client.force_login(room.teacher)
    assert "since an earlier draft was late" in client.get(draft.get_absolute_url()).text


def test_a_penalty_that_had_lapsed_does_not_come_back_with_a_draft(room):
    counted_and_released(make_essay(room.assignment, "Late.", room.student), 2)
    adjustments.adjust(room.assignment, room.first.student, by=room.teacher, penalty=2)
    counted_and_released(room.first, 3)
    inviting.invite(room.assignment, due_at=None)
    counted_and_released(revise(room), 4)
    assert mark_of(room) == 16


def test_one_members_invited_draft_is_the_whole_groups(client, room):
    partner, loner = (make_member(room.assignment.course) for _ in range(2))
    room.first.partners.add(partner.students.get(), loner.students.get())
    releases.withdraw(room.assignment, by=room.teacher)
    release(room.first)
    make_essay(room.assignment, "An essay of my own.", loner)
    inviting.invite(room.assignment, due_at=None, essay=room.first)
    client.force_login(partner)
    editor = reverse("student_assignment", args=[room.assignment.pk])
    assert "Submit again for your whole group" in client.get(editor).text

    drafts.save(
        room.assignment, partner, drafts.Version("Ours.", "a:1"), base=f"attempt-{room.first.pk}:0"
    )
    second = revise(room, "Ours.", partner)
    assert revise(room, "Ours.", partner) == second
    assert second.authors() == [room.first.student, partner.students.get()]
    assert not drafts.of(room.assignment, partner)
    invited = [allowance(room, each).invited for each in (room.student, partner, loner)]
    assert invited == [False, False, True]
    counted_and_released(second, 4)
    assert [mark_of(room, each) for each in (room.student, partner, loner)] == [16, 16, 8]
    assert revise(room, "Mine again.", loner).authors() == [loner.students.get()]


@pytest.mark.parametrize("which", list(choosing.Which))
def test_a_draft_that_came_after_the_list_is_not_counted_with_it(client, room, which):
    other, _ = add_student(room.assignment, "Another essay.")
    inviting.invite(room.assignment, due_at=None)
    mark(revise(room), 3)
    client.force_login(room.teacher)
    page = reverse("redrafts", args=[room.assignment.pk])

    def form():
        return {
            "count": which,
            **dict(re.findall(r'"(token_\w+)" value="(\w+)"', client.get(page).text)),
        }

    stale = form()
    mark(revise(room, "Revised.", other), 3)
    assert "none was counted" in client.post(page, stale, follow=True).text
    assert Essay.objects.filter(awaits_choice=True).count() == 2
    assert "2 later attempts now count" in client.post(page, form(), follow=True).text


def late_draft_with_a_penalty(room, penalty):
    inviting.invite(room.assignment, due_at=in_days(2))
    late = make_essay(room.assignment, "Again.", room.student, submitted_at=in_days(3))
    mark(late, 3)
    attempts.choose(late)
    adjustments.adjust(room.assignment, room.first.student, by=room.teacher, penalty=penalty)
    return late


@pytest.mark.parametrize(("penalty", "outcome"), [(4, (1, 0)), (5, (0, 1))])
def test_the_higher_is_judged_after_penalties(room, penalty, outcome):
    late = late_draft_with_a_penalty(room, penalty)
    attempts.choose(room.first)
    Essay.objects.filter(pk=late.pk).update(passed_over=False)
    essay_state.refresh(room.assignment)
    assert count_higher(room) == outcome


def test_more_time_for_a_revision_lapses_the_penalty_for_its_own_lateness(room):
    late_draft_with_a_penalty(room, 2)
    line = room.first.student
    terms = {"penalty": 2, "revise_by": in_days(4)}
    assert adjustments.adjust(room.assignment, line, by=room.teacher, **terms).penalty == 0


def test_a_members_retry_adds_no_attempt_after_anothers_newer_draft_with_the_same_key(room):
    partner = make_member(room.assignment.course)
    room.first.partners.add(partner.students.get())
    releases.withdraw(room.assignment, by=room.teacher)
    release(room.first)
    inviting.invite(room.assignment, due_at=None, essay=room.first)
    Assignment.objects.update(is_open=True, attempts=None)
    sent = [(partner, "Ours."), (room.student, "Ours, improved.")] * 2
    stored = [submissions.submit(room.assignment, by, text, key="1") for by, text in sent]
    assert [essay.attempt for essay in stored] == [2, 3, 2, 3]
