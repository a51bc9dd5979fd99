from django.test import Client
from django.views.defaults import server_error

from tests.grading.factories import make_user


def test_the_server_error_page_needs_no_database(rf):
    assert "Something went wrong" in server_error(rf.get("/")).text


def test_each_refusal_has_a_page_in_plain_words(db):
    client = Client(enforce_csrf_checks=True)
    client.force_login(make_user())
    assert "There is no such page" in client.get("/nowhere/").text
    assert "That is not open to you" in client.get("/administration/").text
    assert "That page was out of date" in client.post("/sign-out/").text
    assert "could not be read" in client.get("/", headers={"Host": "other.example"}).text
