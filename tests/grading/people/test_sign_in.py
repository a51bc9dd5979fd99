from datetime import UTC, datetime

import pytest
from django.contrib.auth import get_user
from django.test import Client

from grading.services.base import throttle
from tests.grading.factories import PASSWORD, make_assignment, make_user

pytestmark = pytest.mark.django_db
NEW = "three unrelated words"


def sign_in(client, username, password=PASSWORD, path="/sign-in/"):
    return client.post(path, {"username": username, "password": password})


def use_up_tries(username):
    for _ in range(throttle.SIGN_IN.most):
        assert sign_in(Client(), username, "wrong").status_code == 200


def test_a_username_is_the_same_in_any_case_and_with_stray_spaces(client):
    user = make_user(username="ada@example.edu")
    sign_in(client, " Ada@Example.edu ")
    assert get_user(client) == user


def test_a_refusal_does_not_say_whether_the_account_exists(client):
    make_user(username="ada")
    make_user(username="off", is_active=False)
    tries = [("ada", "wrong"), ("nobody", "wrong"), ("off", PASSWORD)]
    [refusal] = {sign_in(client, *each).context["form"].non_field_errors()[0] for each in tries}
    assert "do not match" in refusal


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/profile/", "/profile/"),
        ("//other.example/", "/"),
        ("https://other.example", "/"),
        ("profile", "/"),
    ],
)
def test_signing_in_leads_only_to_pages_of_this_site(client, wanted, reached):
    assert sign_in(client, make_user().username, path=f"/sign-in/?next={wanted}").url == reached


def test_guessing_stops_even_at_the_right_password(client):
    user = make_user()
    use_up_tries(user.username.upper())
    response = sign_in(client, user.username)
    assert response.status_code == 429
    assert "Try again in 15 minutes" in response.text
    assert not get_user(client).is_authenticated


def test_guessing_locks_out_neither_classmates_nor_the_owners_own_browser(client):
    owner, classmate = make_user(), make_user()
    sign_in(client, owner.username)
    client.post("/sign-out/")
    use_up_tries(owner.username)
    assert sign_in(Client(), classmate.username).status_code == 302
    assert sign_in(client, owner.username).status_code == 302


def test_a_browser_known_to_one_account_gains_no_tries_at_another(client):
    own, other = make_user(), make_user()
    sign_in(client, own.username)
    use_up_tries(other.username)
    assert sign_in(client, other.username).status_code == 429


def test_signing_out_needs_a_post(client):
    client.force_login(make_user())
    assert client.get("/sign-out/").status_code == 405
    client.post("/sign-out/")
    assert not get_user(client).is_authenticated


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(client):
    user, elsewhere = make_user(), Client()
    client.force_login(user)
    elsewhere.force_login(user)
    typed = {"current": "wrong", "password": NEW, "password_again": NEW}
    assert "current" in client.post("/profile/password/", typed).context["form"].errors
    client.post("/profile/password/", typed | {"current": PASSWORD})
    assert get_user(client).check_password(NEW)
    assert not get_user(elsewhere).is_authenticated


def test_the_time_zone_comes_from_the_browser_until_it_is_chosen(client):
    assignment = make_assignment(due_at=datetime(2030, 1, 15, 23, 30, tzinfo=UTC))
    page = assignment.course.get_absolute_url()
    client.force_login(assignment.course.instructor)
    client.cookies["time_zone"] = "../nowhere"
    assert "15 Jan 2030, 23:30 UTC" in client.get(page).text
    client.cookies["time_zone"] = "Asia/Tokyo"
    assert "16 Jan 2030, 08:30 JST" in client.get(page).text
    client.post("/profile/", {"name": "Sample Ada", "time_zone": "America/New_York"})
    assert "15 Jan 2030, 18:30 EST" in client.get(page).text
