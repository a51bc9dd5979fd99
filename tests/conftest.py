import gc
from pathlib import Path

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from hypothesis.internal.conjecture import providers

from lsa_core.neural.download import DownloadFailed, download
from tests.harness.programs import absent

pytest_plugins = ["tests.harness.fixtures"]

SHARED = Path(__file__).resolve().parents[2] / "shared"

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever of our modules are loaded, and has no setting to
# stop that. A test would then get other examples in a whole run than it gets alone.
pytest.MonkeyPatch().setattr(providers, "_get_local_constants", providers.Constants)

# Their files take longest, and a run ends soonest if the short ones are left to fill the gaps.
SLOW_FOLDERS = ("system", "integrations", "browser")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.parent.name not in SLOW_FOLDERS)


def pytest_collection_finish():
    gc.freeze()  # The collector need not walk the loaded code again and again.


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Backups and probes read which migrations the tables stand for."""
    with django_db_blocker.unblock():
        call_command("migrate", fake=True, verbosity=0)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and sample inputs beside the checkout."""
    if not (SHARED / "data").is_dir():
        absent("../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def pretrained():
    """The real pretrained models, which are downloaded if this computer lacks them."""
    try:
        download()
    except DownloadFailed as failure:
        absent(str(failure))


@pytest.fixture
def neural(pretrained, db, settings):
    """A site that has the encoder. An `Installation` is given GRADESERVER_NEURAL="true" instead."""
    from grading.services.modelling import encoders

    settings.NEURAL = True
    encoders.report_ready()


@pytest.fixture
def texts_read(monkeypatch):
    """Gains each text that the site gives to the encoder."""
    from grading.services.modelling import reader

    texts, read = [], reader.read
    monkeypatch.setattr(reader, "read", lambda some: texts.extend(some) or read(some))
    return texts


@pytest.fixture(autouse=True)
def _own_stored_files(request):
    """Each test with a database gets an empty file storage too."""
    if request.node.get_closest_marker("django_db") or "db" in request.fixturenames:
        folder = request.getfixturevalue("tmp_path_factory").mktemp("files")
        request.getfixturevalue("settings").MEDIA_ROOT = folder
