"""Sign-in against oidc-provider-mock, a real provider, on loopback."""

from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from django.contrib.auth import get_user
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from grading.models import User
from tests.grading.factories import make_course, make_user
from tests.harness.waiting import free_port

START = "/sign-in/school/"


@pytest.fixture(scope="module")
def provider():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with run_server_in_thread(require_client_registration=True, require_nonce=True) as server:
            yield f"http://localhost:{server.server_port}"


@pytest.fixture(autouse=True)
def _configured(db, settings, provider):
    wanted = {"redirect_uris": [f"{settings.SITE_URL}{START}callback/"]}
    registered = requests.post(f"{provider}/oauth2/clients", json=wanted, timeout=30).json()
    settings.OIDC_ISSUER = provider
    settings.OIDC_CLIENT_ID = registered["client_id"]
    settings.OIDC_CLIENT_SECRET = registered["client_secret"]
    described = {"name": "Sample Ada", "email": "ada@example.edu"}
    requests.put(f"{provider}/users/ada", json=described, timeout=30).raise_for_status()


def authorize(url, **answer):
    """The address that the provider sends the browser back to."""
    return requests.post(url, answer, allow_redirects=False, timeout=30).headers["Location"]


def sign_in(client, subject="ada", **query):
    return client.get(authorize(client.get(START, query).url, sub=subject), follow=True)


def assert_refused(response, reason):
    assert reason in response.text
    assert not get_user(response.client).is_authenticated


def test_signing_in_makes_one_account_with_no_role(client):
    sign_in(client)
    user = get_user(client)
    assert (user.name, user.email) == ("Sample Ada", "ada@example.edu")
    assert (user.can_teach, user.is_superuser, user.memberships.count()) == (False, False, 0)
    assert not user.has_usable_password()
    sign_in(Client())
    assert User.objects.count() == 1


def test_a_join_link_is_taken_up_after_signing_in(client):
    path = "/join/sample/"
    make_course(join_token="sample")
    assert f"{START}?next={path}" in client.get(path).text
    assert sign_in(client, next=path).request["PATH_INFO"] == path


def test_an_email_address_never_finds_an_account(client):
    local = make_user(username="ada@example.edu", email="ada@example.edu")
    sign_in(client)
    assert get_user(client).pk not in (None, local.pk)


def test_an_account_can_be_connected_from_its_profile(client):
    local = make_user()
    client.force_login(local)
    client.get(authorize(client.post(f"{START}connect/").context["url"], sub="ada"))
    assert get_user(sign_in(Client()).client) == local


def test_a_school_account_cannot_be_connected_to_a_second_account(client):
    owner = get_user(sign_in(Client()).client)
    client.force_login(make_user())
    back = authorize(client.post(f"{START}connect/").context["url"], sub="ada")
    assert "already connected" in client.get(back, follow=True).text
    assert get_user(sign_in(Client()).client) == owner


def test_a_sign_in_finishes_only_in_the_browser_that_began_it(client):
    back = authorize(client.get(START).url, sub="ada")
    other = Client()
    other.get(START)
    assert_refused(other.get(back, follow=True), "did not begin in this browser")


def test_a_token_for_another_nonce_is_refused(client):
    url = client.get(START).url
    nonce = dict(parse_qsl(urlsplit(url).query))["nonce"]
    back = authorize(url.replace(nonce, "other"), sub="ada")
    assert_refused(client.get(back, follow=True), "belongs to another sign-in")


def test_a_denial_is_explained(client):
    back = authorize(client.get(START).url, action="deny")
    assert_refused(client.get(back, follow=True), "did not let you in")


def test_a_wrong_secret_is_explained(client, settings):
    settings.OIDC_CLIENT_SECRET = "wrong"
    assert_refused(sign_in(client), "invalid_client")


def test_a_switched_off_account_stays_out(client):
    sign_in(Client())
    User.objects.update(is_active=False)
    assert_refused(sign_in(client), "switched off")


def test_a_provider_that_is_down_is_explained(client, settings):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert_refused(client.get(START, follow=True), "could not be reached")


def test_it_is_off_until_configured(client, settings):
    settings.OIDC_ISSUER = ""
    assert START not in client.get("/sign-in/").text
    assert_refused(client.get(START, follow=True), "no sign-in with school accounts")


def test_signing_in_where_someone_was_left_signed_in_does_not_connect_their_account(client):
    client.force_login(left := make_user())
    sign_in(client)
    assert (get_user(client).name, left.identities.count()) == ("Sample Ada", 0)
