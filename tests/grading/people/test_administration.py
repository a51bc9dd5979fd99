"""Switching accounts off, guessing at passwords, stranded courses, and secrets shown once."""

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from grading import access
from grading.models import ApiToken, OneTimeLink, Role
from grading.services.base import throttle
from grading.services.people import accounts, api_tokens, courses, invitations
from lsa_core import InputError
from tests.grading.factories import PASSWORD, make_course, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def administrator(client):
    user = make_user(is_superuser=True)
    client.force_login(user)
    return user


def switch(client, user, *, on):
    rights = {"can_teach": "on"} | ({"active": "on"} if on else {})
    return client.post(reverse("account", args=[user.pk]), rights)


def sign_in(browser, username, password):
    return browser.post("/sign-in/", {"username": username, "password": password})


def test_nothing_from_before_works_once_an_account_is_switched_on_again(client, administrator):
    user, browser = make_user(), Client()
    browser.force_login(user)
    reset, token = accounts.reset_path(user), api_tokens.create(user, "A program")
    switch(client, user, on=True)
    assert get_user(browser) == user

    switch(client, user, on=False)
    switch(client, user, on=True)
    assert browser.get(reverse("profile")).status_code == 302
    assert Client().get(reset).status_code == 404
    assert api_tokens.owner_of(token) is None
    assert get_user(client) == administrator
    assert sign_in(browser, user.username, PASSWORD).status_code == 302


def test_one_password_tried_across_accounts_is_stopped_and_logged(caplog):
    owner, own_browser = make_user(), Client()
    sign_in(own_browser, owner.username, PASSWORD)
    other = make_user()
    other.set_password("another password")
    other.save()
    for number in range(throttle.ONE_PASSWORD.most):
        assert sign_in(Client(), f"guess{number}", PASSWORD).status_code == 200

    assert sign_in(Client(), owner.username, PASSWORD).status_code == 429
    assert sign_in(own_browser, owner.username, PASSWORD).status_code == 302
    assert sign_in(Client(), other.username, "another password").status_code == 302
    assert caplog.text.count("A sign-in from 127.0.0.1") == throttle.ONE_PASSWORD.most + 1
    assert PASSWORD not in caplog.text
    assert "guess" not in caplog.text


def test_a_class_that_shares_a_right_password_is_not_stopped():
    for _ in range(throttle.ONE_PASSWORD.most + 1):
        assert sign_in(Client(), make_user().username, PASSWORD).status_code == 302


def test_an_instructor_is_appointed_only_to_a_course_that_has_none(client, administrator):
    course, successor = make_course(), make_user()
    page = reverse("appoint_instructor", args=[course.pk])
    client.post(page, {"account": administrator.pk})
    assert not access.courses_of(administrator)

    listed = client.get(switch(client, course.instructor, on=False).url)
    assert page in listed.text
    client.post(page, {"account": successor.pk})
    assert list(access.courses_taught_by(successor)) == [course]
    assert not courses.stranded()


def test_accounts_are_found_in_any_case_beyond_ascii(client, administrator):
    make_user("Élodie (Sample)")
    assert "Élodie" in client.get(reverse("administration"), {"q": "élodie ("}).text


@pytest.mark.parametrize(
    ("name", "fields", "made"),
    [
        ("invite_instructor", {"invitee": "Sample"}, OneTimeLink),
        ("connection_code", {}, OneTimeLink),
        ("api_tokens", {"name": "Sample"}, ApiToken),
    ],
)
def test_a_reload_makes_no_second_secret_and_shows_none(client, administrator, name, fields, made):
    address = client.post(reverse(name), fields).url
    shown, reloaded = client.get(address), client.get(address)
    assert "data-copy" in shown.text
    assert "no-store" in shown["Cache-Control"]
    assert "data-copy" not in reloaded.text
    assert made.objects.count() == 1


def test_no_invitation_admits_to_an_archived_course(client):
    course = make_course()
    asked = {"by": course.instructor, "course": course, "role": Role.ASSISTANT}
    path = invitations.invite("Sample", **asked)
    courses.set_archived(course, True)
    client.force_login(make_user())
    assert client.post(path).status_code == 404
    assert course.memberships.count() == 1
    with pytest.raises(InputError, match="archived"):
        invitations.invite("Sample", **asked)
