"""Tokens, errors and paging."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import ApiToken, Course
from grading.services.people import accounts, api_tokens, courses
from tests.grading.api_client import Caller
from tests.grading.factories import (
    give_grade,
    make_assignment,
    make_course,
    make_essay,
    make_member,
    make_user,
)

pytestmark = pytest.mark.django_db


def status_with(token):
    return Client().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_token_is_shown_once_stored_hashed_and_revoked_only_by_its_owner(client):
    client.force_login(make_user())
    assert reverse("api_tokens") in client.get("/").text
    page = client.post(reverse("api_tokens"), {"name": "Gradebook script"}, follow=True)
    [token] = re.findall(r"gradeserver_[0-9a-f]{32}", page.text)
    assert "no-store" in page["Cache-Control"]
    assert status_with(token) == 200
    assert token[-32:] not in client.get(reverse("api_tokens")).text
    assert token[-32:] not in repr(ApiToken.objects.values().get())

    stored = ApiToken.objects.get()
    assert stored.used_at
    assert status_with(stored.digest) == 401
    stranger = Client()
    stranger.force_login(make_user(is_superuser=True))
    assert stranger.post(reverse("revoke_token", args=[stored.pk])).status_code == 404
    client.post(reverse("revoke_token", args=[stored.pk]))
    assert status_with(token) == 401


def test_a_deactivated_account_s_token_is_dead():
    user = make_user()
    token = api_tokens.create(user, "Script")
    accounts.set_rights(user, can_teach=False, administrator=False, active=False, by=make_user())
    assert status_with(token) == 401


def test_the_token_of_an_account_that_was_switched_off_in_any_other_way_is_dead():
    user = make_user()
    token = api_tokens.create(user, "Script")
    user.is_active = False
    user.save()
    assert status_with(token) == 401


def test_a_new_password_revokes_every_token():
    user = make_user()
    token = api_tokens.create(user, "Left by an intruder")
    accounts.set_password(user, "another sample password")
    assert status_with(token) == 401


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "nowhere", None, 404, "not_found"),
        ("GET", "", None, 404, "not_found"),
        ("POST", "nowhere", {}, 404, "not_found"),
        ("GET", f"courses/{10**30}", None, 404, "not_found"),
        ("PUT", "courses", {}, 405, "method_not_allowed"),
        ("POST", "courses", b'{"title": ', 400, "bad_request"),
        ("POST", "courses", b'{"title": NaN}', 400, "bad_request"),
        ("POST", "courses", rb'{"title": "\ud800"}', 400, "bad_request"),
        ("POST", "courses", b"[" * 5000, 400, "bad_request"),
        ("POST", "courses", b" " * 20_000, 413, "too_large"),
        ("POST", "courses", None, 422, "invalid"),
        ("POST", "courses", {"title": "a\0b"}, 422, "invalid"),
        ("POST", "courses", {"title": "x" * 201}, 422, "invalid"),
        ("POST", "courses", {"title": "Fine", "trem": "Spring"}, 422, "invalid"),
        ("GET", f"courses?after={2**63}", None, 422, "invalid"),
    ],
    ids=range(15),
)
def test_every_refusal_has_one_shape(settings, method, path, body, status, code):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000
    assert Caller(make_user(can_teach=True))(method, path, body, status)["code"] == code
    assert not Course.objects.exists()


def test_refusals_carry_the_headers_that_http_asks_for():
    assert Caller(None).response("GET", "me")["WWW-Authenticate"] == "Bearer"
    assert Caller(None)("GET", "me", status=401)["code"] == "unauthorized"
    assert set(Caller(None).response("PUT", "courses")["Allow"].split(", ")) == {"GET", "POST"}


def test_a_failure_has_the_same_shape_and_quotes_nothing(monkeypatch):
    monkeypatch.setattr(courses, "create", lambda *_, **__: {}["an essay's words"])
    caller = Caller(make_user(can_teach=True))
    caller.client.raise_request_exception = False
    assert "words" not in str(caller("POST", "courses", {"title": "New"}, 500))


def test_only_an_account_that_may_teach_starts_a_course():
    assert Caller(make_user())("POST", "courses", {"title": "New"}, 403)["code"] == "forbidden"


def test_only_instructors_are_told_the_join_link():
    instructor = Caller(make_user(can_teach=True))
    made = instructor("POST", "courses", {"title": "Earth science", "term": "Spring"})
    course = Course.objects.get()
    assert course.join_token in made["join_url"]
    changed = instructor("PATCH", f"courses/{course.pk}", {"archived": True})
    assert changed == made | {"archived": True}
    [seen] = Caller(make_member(course)).every("courses")
    assert seen == changed | {"role": "student", "join_url": None}


def test_pages_skip_and_repeat_nothing_when_rows_go_meanwhile():
    assignment = make_assignment()
    ids = [make_essay(assignment).pk for _ in range(5)]
    caller = Caller(assignment.course.instructor)
    first = caller("GET", f"assignments/{assignment.pk}/essays?limit=2&state=waiting")
    caller("DELETE", f"essays/{ids[0]}")
    second = caller("GET", first["next"])
    assert "state=waiting" in second["next"]
    third = caller("GET", second["next"])
    assert [row["id"] for page in (first, second, third) for row in page["items"]] == ids
    assert third["next"] is None


def test_longer_lists_take_no_more_queries():
    course = make_course()
    assignment = make_assignment(course)
    first = make_essay(assignment)
    caller = Caller(course.instructor)
    paths = [
        *(f"courses/{course.pk}/{rows}" for rows in ("students", "assignments")),
        *(f"assignments/{assignment.pk}/{rows}" for rows in ("essays", "release")),
        f"essays/{first.pk}/grades",
    ]

    def grow_and_count():
        make_assignment(course).traits.create(name="Ideas")
        give_grade(make_essay(assignment), 3)
        give_grade(first, 4)
        with CaptureQueriesContext(connection) as queries:
            sizes = [len(caller("GET", path)["items"]) for path in paths]
        return sizes, len(queries)

    (few, queries), (more, queries_then) = grow_and_count(), grow_and_count()
    assert more == [size + 1 for size in few]
    assert queries_then == queries
