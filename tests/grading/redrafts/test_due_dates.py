"""A revision's own due date."""

import csv
import io
from importlib import import_module
from itertools import product

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

from grading.models import Assignment, Essay
from grading.services.base import essay_state, locks
from grading.services.essays import adjustments, attempts, authors, groups, revisions, storing
from grading.services.marks import releases
from grading.services.marks.redrafts import inviting
from tests.grading.factories import make_essay, make_member
from tests.grading.redrafts.marked import (
    add_student,
    allowance,
    counted_and_released,
    in_days,
    revise,
)


def stored(essay):
    return Essay.objects.get(pk=essay.pk)


def adjust(room, **terms):
    return adjustments.adjust(room.assignment, room.first.student, by=room.teacher, **terms)


@pytest.mark.parametrize(("days", "late"), [(1, "no"), (3, "yes")])
def test_a_revision_keeps_its_time_and_date_when_its_first_draft_is_deleted(
    client, room, days, late
):
    inviting.invite(room.assignment, due_at=(due := in_days(2)))
    second = make_essay(room.assignment, "Again.", room.student, submitted_at=in_days(days))
    releases.withdraw(room.assignment, by=room.teacher)
    storing.remove_one(room.first)
    client.force_login(room.teacher)
    table = client.get(reverse("export_csv", args=[room.assignment.pk])).getvalue()
    [row] = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    handed_in = timezone.localtime(second.submitted_at).isoformat(" ", "minutes")
    assert (row["late"], row["submitted"]) == (late, handed_in)
    assert allowance(room).due_at == due
    adjust(room, revise_by=in_days(4))
    assert not stored(second).late


@pytest.mark.parametrize(("days", "late"), [(1, False), (3, True)])
def test_a_platforms_late_flag_counts_only_on_a_revision_uploaded_after_its_date(room, days, late):
    inviting.invite(room.assignment, due_at=in_days(2))
    flagged = {"dated": False, "marked_late": True, "submitted_at": in_days(days)}
    second = make_essay(room.assignment, "Again.", room.student, **flagged)
    assert second.late == late
    adjust(room, revise_by=in_days(4))
    assert not stored(second).late


def test_a_further_try_at_a_revision_has_its_date(room):
    inviting.invite(room.assignment, due_at=(due := in_days(2)))
    revise(room)
    Assignment.objects.update(is_open=True, attempts=None)
    third = revise(room, "Once more.")
    assert (third.revision_due_at, third.late) == (due, False)


def test_a_penalty_goes_by_the_date_of_the_draft_that_it_was_for(room):
    counted_and_released(make_essay(room.assignment, "Late.", room.student), 2)
    adjust(room, penalty=2)
    inviting.invite(room.assignment, due_at=in_days(2))
    assert adjust(room, penalty=2, revise_by=in_days(5)).penalty == 2
    draft = make_essay(room.assignment, "Again.", room.student, submitted_at=in_days(4))
    counted_and_released(draft, 3)
    assert (draft.late, allowance(room).work.penalty) == (False, 2)
    assert adjust(room, penalty=2, due_at=in_days(1)).penalty == 0


def test_more_time_for_a_third_draft_does_not_forgive_the_second(room):
    inviting.invite(room.assignment, due_at=in_days(1))
    second = make_essay(room.assignment, "Again.", room.student, submitted_at=in_days(2))
    counted_and_released(second, 3)
    adjust(room, penalty=2)
    inviting.invite(room.assignment, due_at=in_days(3), again=True)
    work = adjust(room, penalty=2, revise_by=(due := in_days(9)))
    assert (work.due_at, work.penalty, stored(second).late) == (due, 2, True)


def test_inviting_the_class_again_does_not_cut_a_students_own_date_short(room):
    other, _ = add_student(room.assignment, "Another essay.")
    inviting.invite(room.assignment, due_at=(first := in_days(2)))
    adjust(room, revise_by=(own := in_days(5)))
    assert inviting.class_date(inviting.marked(room.assignment)) == first
    sooner, later = in_days(3), in_days(7)
    for date, expected in ((sooner, own), (later, later)):
        assert inviting.invite(room.assignment, due_at=date) == 2
        assert (allowance(room).due_at, allowance(room, other).due_at) == (expected, date)


def test_the_page_has_a_box_for_the_revisions_date_once_one_is_invited(client, room):
    client.force_login(room.teacher)
    page = reverse("adjustment", args=[room.assignment.pk, room.first.student_id])
    assert "revise_by" not in client.get(page).text
    inviting.invite(room.assignment, due_at=(due := in_days(2)))
    assert f'value="{due:%Y-%m-%dT%H:%M}"' in client.get(page).text
    terms = {"extra_attempts": 0, "penalty": 0}
    client.post(page, terms)
    assert allowance(room).due_at == due
    answer = client.post(page, terms | {"revise_by": "2031-05-06T07:08"}, follow=True)
    assert f"{allowance(room).due_at:%Y-%m-%d %H:%M}" == "2031-05-06 07:08"
    assert "cannot submit" not in answer.text


def test_an_essay_is_a_revision_by_whose_it_turns_out_to_be(room):
    inviting.invite(room.assignment, due_at=in_days(2))
    other, partner = (make_member(room.assignment.course).students.get() for _ in range(2))
    essay = make_essay(room.assignment, "Again.", other.user)
    for students, late in (
        ([room.first.student], False),
        ([room.first.student, partner], False),
        ([other], True),
    ):
        authors.change(stored(essay), students, by=room.teacher)
        assert stored(essay).late == late
    with locks.locked(room.assignment) as current:
        groups.transfer(current, other.pk, room.first.student_id)
    assert not stored(essay).late


def test_an_older_attempt_that_is_uploaded_after_the_invitation_is_no_revision(room):
    inviting.invite(room.assignment, due_at=in_days(2))
    older = make_essay(room.assignment, "Older.", room.student, submitted_at=in_days(-20))
    with locks.locked(room.assignment) as current:
        attempts.renumber(current, [room.first.student_id])
        revisions.date_again(current, [older.pk])
    assert not stored(older).is_revision


def test_the_upgrade_gives_each_revision_the_date_that_it_was_judged_by(room):
    partners = [make_member(room.assignment.course).students.get() for _ in range(2)]
    room.first.partners.add(*partners)
    other, others_first = add_student(room.assignment, "Another essay.")
    uninvited, _ = add_student(room.assignment, "A third essay.")
    inviting.invite(room.assignment, due_at=(due := in_days(2)), essay=room.first)
    inviting.invite(room.assignment, due_at=None, essay=others_first)
    second = revise(room)
    counted_and_released(second, 3)
    inviting.invite(room.assignment, due_at=(last := in_days(5)), essay=second)
    third = make_essay(room.assignment, "Late.", partners[1].user, submitted_at=in_days(6))
    undated = revise(room, "Revised.", other)
    make_essay(room.assignment, "Unasked.", uninvited)
    derived = Essay.objects.order_by("pk").values(*essay_state.DERIVED)
    essay_state.refresh(room.assignment)
    before = list(derived.all())

    Essay.objects.update(is_revision=False, revision_due_at=None)
    import_module("grading.migrations.0027_due_dates_of_revisions").date_revisions(apps, None)
    dates = Essay.objects.filter(is_revision=True).values_list("pk", "revision_due_at")
    assert dict(dates) == {second.pk: due, third.pk: last, undated.pk: None}
    essay_state.refresh(room.assignment)
    assert list(derived.all()) == before


def test_after_its_date_a_draft_is_taken_only_if_the_assignment_is_open_and_takes_late_work(room):
    inviting.invite(room.assignment, due_at=in_days(1))
    Essay.objects.update(revise_by=in_days(-1))
    for is_open, accepts_late in product([False, True], repeat=2):
        room.assignment.is_open, room.assignment.accepts_late = is_open, accepts_late
        room.assignment.save()
        assert allowance(room).invited == (is_open and accepts_late)
