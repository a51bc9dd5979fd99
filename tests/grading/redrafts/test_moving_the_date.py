"""Moving one student's revision's due date, on the page and by the API."""

import re

from django.urls import reverse

from grading.models import Essay
from grading.services.essays import adjustments
from grading.services.marks.redrafts import inviting
from tests.grading.api_client import Caller
from tests.grading.factories import make_essay
from tests.grading.redrafts.marked import allowance, counted_and_released, in_days
from tests.grading.roads import signed_in


def test_a_page_that_was_open_meanwhile_does_not_put_the_old_date_back(room):
    inviting.invite(room.assignment, due_at=in_days(2))
    teacher = signed_in(room.teacher)
    page = reverse("adjustment", args=[room.assignment.pk, room.first.student_id])
    boxes = dict(re.findall(r'name="([\w-]*revise_by)" value="([^"]+)"', teacher.get(page).text))
    inviting.invite(room.assignment, due_at=(later := in_days(5)))
    terms = {**boxes, "extra_attempts": 0, "penalty": 1}
    teacher.post(page, terms)
    assert (allowance(room).due_at, allowance(room).work.penalty) == (later, 1)
    teacher.post(page, terms | {"revise_by": ""})
    assert allowance(room).due_at is None


def test_an_earlier_date_does_not_forgive_a_revision_that_its_platform_called_late(room):
    inviting.invite(room.assignment, due_at=in_days(2))
    flagged = {"dated": False, "marked_late": True, "submitted_at": in_days(3)}
    second = make_essay(room.assignment, "Again.", room.student, **flagged)
    adjustments.adjust(room.assignment, second.student, by=room.teacher, revise_by=in_days(1))
    assert Essay.objects.get(pk=second.pk).late


def test_the_api_gives_a_revision_more_time_without_forgiving_the_first_draft(room):
    counted_and_released(make_essay(room.assignment, "Late.", room.student), 2)
    address = f"assignments/{room.assignment.pk}/students/{room.first.student_id}/adjustment"
    call, date = Caller(room.teacher), "2031-05-06T07:08:00Z"
    [problem] = call("PUT", address, {"revise_by": date}, 422)["problems"]
    assert problem["place"] == "revise_by"
    assert call("PUT", address, call("GET", address) | {"penalty": 2})["revise_by"] is None

    inviting.invite(room.assignment, due_at=in_days(2))
    for terms in ({"penalty": 2, "revise_by": date}, {"penalty": 2}):
        saved = call("PUT", address, terms)
        assert (saved["penalty"], saved["revise_by"]) == (2, date)
    assert allowance(room).due_at.year == 2031
    assert call("PUT", address, {"penalty": 2, "revise_by": None})["revise_by"] is None
    assert allowance(room).due_at is None
