"""A job may end while the page that follows it is being made."""

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from grading.services.assignments import domain_texts
from grading.services.base import jobs, uploads
from grading.services.imports import lifecycle
from grading.services.modelling import retraining
from tests.grading import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def assignment(client):
    assignment = factories.make_assignment()
    client.force_login(factories.instructor_of(assignment))
    return assignment


@pytest.fixture
def overtaken(client, monkeypatch):
    """Gets a page, and the workers finish just before it asks how they are getting on."""
    latest = jobs.latest

    def latest_after_the_work(kind, subject):
        monkeypatch.setattr(jobs, "latest", latest)
        factories.run_jobs()
        return latest(kind, subject)

    def get(address):
        monkeypatch.setattr(jobs, "latest", latest_after_the_work)
        page = client.get(address).text
        assert jobs.latest is latest
        return page

    return get


@pytest.mark.parametrize("name", ["assignment", "model"])
def test_a_training_that_has_just_ended_is_shown_with_its_model(assignment, overtaken, name):
    factories.add_examples(assignment, factories.sample_rows()[:12])
    retraining.train_now(assignment)
    assert "of the 12 essays" in overtaken(reverse(name, args=[assignment.pk]))


def many_files():
    return [ContentFile(b"Text %d." % n, f"{n}.txt") for n in range(uploads.QUICK_FILES + 1)]


def test_an_import_that_has_just_been_read_is_not_said_to_have_stopped(assignment, overtaken):
    source = lifecycle.start(assignment, many_files(), by=factories.instructor_of(assignment))
    page = overtaken(reverse("import_progress", args=[source.pk]))
    assert ("The work stopped" in page, "hx-trigger" in page) == (False, True)


def test_readings_that_have_just_been_read_are_not_said_to_have_failed(assignment, overtaken):
    domain_texts.upload(assignment.course, many_files(), staff_only=False)
    page = overtaken(reverse("domain_texts", args=[assignment.course_id]))
    assert "could not be read yet" not in page
