from io import StringIO

import pytest
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from grading.models import OneTimeLink, User
from grading.services.base import throttle
from grading.services.people import accounts, invitations
from tests.grading.factories import make_course, make_user

pytestmark = pytest.mark.django_db
PASSWORDS = {"password": "three unrelated words", "password_again": "three unrelated words"}
ACCOUNT = {"name": "Sample Ada", "username": "Ada@example.edu", **PASSWORDS}


@pytest.fixture
def administrator():
    client = Client()
    client.force_login(make_user(is_superuser=True))
    return client


def recover(*words):
    call_command("recover_administrator", *words, stdout=(output := StringIO()))
    return output.getvalue().split()[-1]


def test_the_first_link_makes_the_administrator_and_ends_all_such_links(client):
    earlier, path = accounts.first_administrator_path(), accounts.first_administrator_path()
    assert client.post(path, ACCOUNT).url == "/"
    user = get_user(client)
    assert (user.username, user.is_superuser, user.can_teach) == ("ada@example.edu", True, True)
    assert [Client().get(each).status_code for each in (earlier, path)] == [404, 404]
    assert accounts.first_administrator_path() is None


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"password": "short", "password_again": "short"}, "password"),
        ({"password": "password123", "password_again": "password123"}, "password"),
        ({"password": "ada@example.edu", "password_again": "ada@example.edu"}, "password"),
        ({"password_again": "three other words"}, "password_again"),
        ({"username": "two words"}, "username"),
        ({"name": " "}, "name"),
    ],
)
def test_a_mistake_names_its_field_and_leaves_the_link_unused(client, typed, field):
    path = accounts.first_administrator_path()
    assert list(client.post(path, ACCOUNT | typed).context["form"].errors) == [field]
    assert client.post(path, ACCOUNT).status_code == 302


def test_the_database_holds_no_token():
    token = accounts.first_administrator_path().split("/")[2]
    assert token not in str(OneTimeLink.objects.values().get())


def test_a_link_expires_and_serves_only_its_own_purpose(client):
    path = accounts.sign_in_path(make_user())
    assert client.get(path.replace("enter", "reset")).status_code == 404
    OneTimeLink.objects.update(expires_at=timezone.now())
    assert client.post(path).status_code == 404


def test_opening_a_sign_in_link_does_not_use_it_but_pressing_its_button_does(client):
    user = make_user()
    path = accounts.sign_in_path(user)
    assert not get_user(client.get(path).client).is_authenticated
    assert get_user(client.post(path).client) == user
    assert Client().post(path).status_code == 404


def test_only_the_latest_reset_link_works_once_and_ends_other_sessions(client, administrator):
    user, elsewhere = make_user(), Client()
    elsewhere.force_login(user)
    issue = f"/administration/accounts/{user.pk}/reset/"
    earlier, link = (administrator.post(issue, follow=True).context["link"] for _ in range(2))
    assert client.get(earlier).status_code == 404
    client.post(link, PASSWORDS)
    assert get_user(client).check_password(PASSWORDS["password"])
    assert not get_user(elsewhere).is_authenticated
    assert Client().get(link).status_code == 404


def test_an_invited_instructor_may_start_courses_but_not_administer(client, administrator):
    page = administrator.post("/administration/invitations/new/", {"invitee": "Ada"}, follow=True)
    client.post(page.context["link"], ACCOUNT)
    assert client.post("/courses/new/", {"title": "Sample course"}).status_code == 302
    assert client.get("/administration/").status_code == 403


def test_a_former_administrators_links_stop_working(client, administrator):
    page = administrator.post("/administration/invitations/new/", {"invitee": "Ada"}, follow=True)
    link = page.context["link"]
    former, other = get_user(administrator), make_user(is_superuser=True)
    accounts.set_rights(former, can_teach=True, administrator=False, active=True, by=other)
    assert client.get(link).status_code == 404


def test_switching_an_account_off_signs_it_out_and_stops_its_links(client, administrator):
    user = make_user()
    client.force_login(user)
    path = accounts.reset_path(user)
    administrator.post(f"/administration/accounts/{user.pk}/", {"can_teach": "on"})
    assert not get_user(client).is_authenticated
    assert client.get(path).status_code == 404


def test_an_administrator_cannot_lock_themselves_out(administrator):
    own = f"/administration/accounts/{get_user(administrator).pk}/"
    assert "your own administration" in administrator.post(own, {"active": "on"}).text
    assert get_user(administrator).is_superuser


def test_the_local_command_recovers_the_administrator(client):
    assert "/welcome/" in recover()
    user = make_user(is_superuser=True, is_active=False)
    client.post(recover(), PASSWORDS)
    assert get_user(client) == user


def test_the_local_command_asks_which_of_several_administrators():
    first, second = make_user(is_superuser=True), make_user()
    recover(second.username.upper())
    assert User.objects.filter(is_superuser=True).count() == 2
    with pytest.raises(CommandError, match=first.username):
        recover()
    with pytest.raises(CommandError, match="No account"):
        recover("nobody")


def test_guessing_at_links_is_limited_while_a_real_link_still_opens(client):
    make_course(join_token="sample")
    tries = range(throttle.DEAD_LINKS.most + 1)
    assert [client.get(f"/join/{n}/").status_code for n in tries][-2:] == [404, 429]
    assert client.get("/join/sample/").status_code == 200


@pytest.mark.parametrize(
    ("administrator", "active", "working"),
    [(True, True, {"reset", "teach", "assist"}), (False, True, {"assist"}), (True, False, set())],
)
def test_no_link_outlasts_the_right_that_issued_it(administrator, active, working):
    course = make_course()
    issuer, other = course.instructor, make_user(is_superuser=True)
    paths = {
        "reset": accounts.reset_path(make_user(), by=issuer),
        "teach": invitations.invite("Ada", by=issuer),
        "assist": invitations.invite("Bo", by=issuer, course=course, role="assistant"),
    }
    rights = {"can_teach": True, "administrator": administrator, "active": active}
    accounts.set_rights(issuer, **rights, by=other)
    assert {name for name in paths if Client().get(paths[name]).status_code == 200} == working
