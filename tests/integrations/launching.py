"""Launches through Django's test client, with the platform on a real port."""

import pytest
from django.conf import settings
from django.test import Client
from lxml import html

from tests.grading.factories import make_user
from tests.integrations.learning_platform import Platform


@pytest.fixture
def platform(db, client):
    platform = Platform(settings.SITE_URL)
    client.force_login(make_user(is_superuser=True))
    assert client.post("/administration/platforms/new/", platform.details).status_code == 302
    platform.registration.set_tool_key_set(client.get("/lti/keys/").json())
    platform.start()
    yield platform
    platform.stop()


def signed_message(platform, person, roles, **visit):
    redirect = Client().get(platform.login_url(person, roles, **visit))
    return platform.answer(redirect.url)


def post_launch(fields):
    """From a browser that has no cookie, as in a frame."""
    return Client(enforce_csrf_checks=True).post("/lti/launch/", fields)


def field(response, name):
    return html.fromstring(response.content).xpath(f"//input[@name='{name}']/@value")[0]


def proceed(page, origin=None, **answers):
    fields = {"ticket": field(page, "ticket"), **answers}
    return page.client.post(
        "/lti/proceed/", fields, headers={"Origin": origin or settings.SITE_URL}
    )


def launch(platform, person, roles, **visit):
    """Go all the way in, as someone who is new to the site."""
    page = post_launch(signed_message(platform, person, roles, **visit))
    return proceed(page, question="new here")
