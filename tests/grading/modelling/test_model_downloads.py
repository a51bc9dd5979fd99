"""The site gets the pretrained models by itself, mends them, and tells staff how that is going."""

import multiprocessing
import shutil
from dataclasses import replace
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from grading.models import Download, Proofreading
from grading.services.modelling import downloading, encoders, reader
from lsa_core.neural import catalog
from tests.grading.factories import make_assignment, make_essay, make_member, make_user, run_jobs
from tests.harness.model_hub import TINY, model_hub

pytestmark = pytest.mark.django_db


@pytest.fixture
def hub(settings, monkeypatch, tmp_path):
    settings.NEURAL = True
    monkeypatch.setattr(catalog, "MODELS", (TINY,))
    monkeypatch.setenv("LSA_MODELS_DIR", str(tmp_path / "models"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with model_hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


@pytest.fixture
def readiness():
    """Gains whether the site had the encoder, each time that the keeper tells of a change."""
    return []


@pytest.fixture
def keeper(hub, readiness):
    return downloading.Keeper(on_change=lambda: readiness.append(encoders.is_ready()))


def test_the_models_are_downloaded_once_and_again_when_damaged(hub, keeper, readiness):
    children = multiprocessing.active_children()
    for _ in range(3):
        keeper.look()
    assert (TINY.is_intact(), hub.downloads, encoders.is_here()) == (True, 1, True)
    assert multiprocessing.active_children() == children
    (TINY.folder / "weights.bin").write_bytes(b"damaged")
    keeper.look()
    assert (TINY.is_intact(), hub.downloads) == (True, 2)
    assert all(readiness)


@pytest.mark.parametrize("fault", ["cut off", "damaged"])
def test_a_download_that_goes_wrong_is_not_used_and_is_tried_again(hub, keeper, fault, monkeypatch):
    monkeypatch.setattr(keeper, "_wait", 0)
    hub.fault = fault
    keeper.look()
    assert (encoders.best_download().state, TINY.is_present()) == ("failed", False)
    assert "memory" not in encoders.best_download().error
    hub.fault = None
    keeper.look()
    assert (encoders.is_ready(), TINY.is_intact()) == (True, True)


def test_with_no_network_it_says_so_once_and_notices_a_copied_folder(
    hub, keeper, readiness, caplog, tmp_path
):
    keeper.look()
    shutil.move(TINY.folder, tmp_path / "elsewhere")
    hub.fault = "blocked"
    for _ in range(3):
        keeper.look()
    [warning] = caplog.messages
    assert str(catalog.models_folder()) in warning

    shutil.copytree(tmp_path / "elsewhere", TINY.folder, ignore=lambda *_: ["weights.bin"])
    keeper.look()
    assert not encoders.is_ready()
    shutil.copy(tmp_path / "elsewhere/weights.bin", TINY.folder)
    keeper.look()
    assert (readiness[0], readiness[1], readiness[-1]) == (True, False, True)
    assert caplog.messages == [warning]


def test_proofreading_neither_waits_for_the_second_model_nor_fails_with_it(
    hub, monkeypatch, caplog
):
    second = replace(TINY, conversion=2)
    monkeypatch.setattr(catalog, "MODELS", (TINY, second))
    monkeypatch.setattr(downloading, "FIRST_WAIT_SECONDS", 0)
    changes = []

    def on_change():
        changes.append((encoders.is_ready(), second.is_intact()))
        hub.fault = "blocked"

    keeper = downloading.Keeper(on_change)
    keeper.look()
    assert (changes, encoders.is_ready(), second.is_present()) == ([(True, False)], True, False)
    [warning] = caplog.messages
    assert "key points are found by their words" in warning
    for _ in range(3):
        hub.fault = None
        keeper.look()
    assert changes[-1] == (True, True)


def test_a_folder_that_cannot_be_written_to_is_named(keeper):
    catalog.models_folder().touch()
    keeper.look()
    assert f"could not be saved in {catalog.models_folder()}" in encoders.best_download().error


def test_a_machine_that_has_gone_is_not_counted_on(keeper, readiness):
    long_ago = timezone.now() - timedelta(hours=1)
    Download.objects.create(machine="gone", state=Download.State.DONE, heard_at=long_ago)
    catalog.models_folder().touch()
    keeper.look()
    assert readiness[-1] is False


def test_a_worker_without_the_encoder_leaves_the_reading_to_one_that_has_it(settings):
    settings.NEURAL = True
    Download.objects.create(machine="other", state=Download.State.DONE, heard_at=timezone.now())
    essay = make_essay(make_assignment())
    run_jobs()
    assert not Proofreading.objects.exists()
    assert essay.unread.tries == 0


def test_a_reader_that_finds_the_files_gone_has_them_mended(hub):
    reader.stop()
    encoders.report_ready()
    essay = make_essay(make_assignment())
    run_jobs()
    reader.stop()
    assert encoders.best_download().state == Download.State.RUNNING
    assert essay.proofreading.extent == Proofreading.Extent.SPELLING


def test_staff_follow_the_download_and_hear_once_of_a_failure(client, settings):
    settings.NEURAL = True
    course = make_assignment().course
    encoders.report(Download.State.RUNNING, "Downloading", 0.4)
    client.force_login(make_member(course))
    assert "language model" not in client.get(course.get_absolute_url()).text
    client.force_login(course.instructor)
    assert "Downloading · 40%" in client.get(course.get_absolute_url()).text

    encoders.report(Download.State.FAILED, error="Copy them into /models.")
    first, second = (client.get(course.get_absolute_url()).text for _ in range(2))
    assert "could not be downloaded" in first
    assert "/models" not in first + client.get(reverse("encoder")).text
    assert "language model" not in second
    client.force_login(make_user(is_superuser=True))
    for _ in range(2):
        assert "Copy them into /models." in client.get(reverse("administration")).text
