"""Key points through the API."""

import pytest
from django.db import transaction

from grading.models import Role
from tests.grading.api.test_api_awkward_values import spoilt
from tests.grading.api_client import Caller
from tests.grading.factories import instructor_of, make_assignment, make_member, run_jobs
from tests.grading.key_points.keyed import (
    OSMOSIS,
    PRESSURE,
    SALT,
    checked_answer,
    keyed_assignment,
)

pytestmark = pytest.mark.django_db


def test_from_a_model_answer_to_ticks_and_a_new_point():
    assignment = make_assignment()
    api, path = Caller(instructor_of(assignment)), f"assignments/{assignment.pk}/key-points"
    assert api("GET", path)["points"] == []
    proposed = api("POST", f"{path}/proposals", {"model_answer": f"{OSMOSIS} {SALT}"})
    key = api("PUT", path, {"points": [{"text": p["text"]} for p in proposed], "fit_scale": True})
    assignment.refresh_from_db()
    answer = checked_answer(assignment, f"{OSMOSIS} {PRESSURE}")
    found = api("GET", f"essays/{answer.pk}/key-points")
    assert (found["total"], found["findings"][0]["sentence"]) == (1, OSMOSIS)

    ticks = {str(one["point_id"]): one["tick"] for one in found["findings"]}
    grades = f"essays/{answer.pk}/grades"
    refusal = api("POST", grades, {"last_seen": 0, "ticks": ticks | {"0": "made"}}, status=422)
    assert "ticks.0" in str(refusal["problems"])
    grade = api("POST", grades, {"last_seen": 0, "ticks": ticks})
    assert (grade["value"], grade["ticks"], grade["by_points"]) == (1, ticks, True)

    longer = {"points": [*key["points"], {"text": PRESSURE}], "fit_scale": True}
    api("PUT", path, longer, status=409)
    preview = api("POST", f"{path}/preview", longer)
    assert (preview["awaiting"], api("GET", path)["version"]) == (1, key["version"])
    new = api("PUT", path, longer | {"token": preview["token"]})["points"][-1]
    run_jobs()
    [waiting] = api("GET", f"key-points/{new['id']}/ticks")
    given = {"grade_id": waiting["grade_id"], "tick": waiting["finding"]["tick"]}
    assert api("POST", f"key-points/{new['id']}/ticks", {"ticks": [given]}) == {"count": 1}
    assert api.every(grades)[-1]["value"] == 2


def test_an_assistant_who_is_kept_blind_gets_no_findings():
    assignment = keyed_assignment(blind_assistants=True)
    api = Caller(make_member(assignment.course, Role.ASSISTANT))
    found = api("GET", f"essays/{checked_answer(assignment).pk}/key-points")
    assert (found["blind"], found["findings"], found["total"]) == (True, [], None)


def test_no_awkward_value_is_a_server_error():
    assignment = keyed_assignment()
    api, point = Caller(instructor_of(assignment)), assignment.key_points.first()
    written = {"id": point.pk, "text": SALT, "other_wordings": [OSMOSIS], "worth": 2}
    key = {"points": [written], "cap": 1, "model_answer": SALT, "fit_scale": True}
    path = f"assignments/{assignment.pk}/key-points"
    for method, url, body in [
        ("PUT", path, key),
        ("POST", f"{path}/proposals", {"model_answer": SALT}),
        ("POST", f"key-points/{point.pk}/ticks", {"ticks": [{"grade_id": 1, "tick": "made"}]}),
    ]:
        for each in [body, *spoilt(body)]:
            with transaction.atomic():
                assert api.response(method, url, each).status_code < (300 if each is body else 500)
                transaction.set_rollback(True)
