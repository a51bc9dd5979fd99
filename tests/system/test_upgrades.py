"""What any released version stored opens in this one."""

import gzip
import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
import requests
from django.urls import reverse

from grading.models import AnswerKey, Assignment, Essay
from grading.services.base import essay_state, locks
from grading.services.marks import student_marks
from tests.fixtures import make
from tests.fixtures.make_marks import differences
from tests.grading import factories
from tests.harness.installation import Installation
from tests.harness.servers import servers

RELEASES = sorted(path.parent for path in make.FOLDER.glob("*/contents.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)

# The next version, as far as the database can tell.
LATER_SETTINGS = """
from gradeserver.settings import *
INSTALLED_APPS = [*INSTALLED_APPS, "later"]
"""
LATER_MIGRATION = """
from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [("grading", "0001_initial")]
    operations = [migrations.RunSQL("UPDATE grading_course SET title = 'Upgraded'")]
"""


def unpack(release, site):
    site.data.mkdir()
    database = gzip.decompress((release / "gradeserver.sqlite3.gz").read_bytes())
    (site.data / "gradeserver.sqlite3").write_bytes(database)
    with ZipFile(release / "backup.zip") as backup:
        backup.extractall(
            site.data, [name for name in backup.namelist() if name.startswith("files/")]
        )


def assert_opens(release, site):
    assert site.call(make.contents) == json.loads((release / "contents.json").read_text())
    assignment = site.call(lambda: Assignment.objects.earliest("pk"))
    if release.name == "0.1.0":
        # Its essays were graded with no corrections in view, so its students are shown none.
        assert not assignment.proofreading
    else:
        # Its students can still hand in, so the points that it recorded show only once shared.
        site.call(lambda: AnswerKey.objects.update(shared=True))
        recorded = json.loads((release / "downloads.json").read_text())
        assert differences(recorded, site.call(make.downloads)) == []
    cookies = site.cookies(site.call(factories.instructor_of, assignment))
    essay = site.call(lambda: Essay.objects.exclude(file="").get())
    pages = [reverse(name, args=[assignment.pk]) for name in ("dashboard", "model")]
    for path in [*pages, essay.get_absolute_url()]:
        page = requests.get(site.url + path, cookies=cookies, allow_redirects=False)
        assert page.status_code == 200, path


def titles(path):
    with closing(sqlite3.connect(path)) as database:
        return [title for (title,) in database.execute("SELECT title FROM grading_course")]


@pytest.fixture
def later_version(tmp_path):
    migrations = tmp_path / "later" / "migrations"
    migrations.mkdir(parents=True)
    for package in (migrations, migrations.parent):
        (package / "__init__.py").touch()
    (migrations / "0001_later.py").write_text(LATER_MIGRATION)
    (tmp_path / "later_settings.py").write_text(LATER_SETTINGS)
    return Installation(
        tmp_path, "web", DJANGO_SETTINGS_MODULE="later_settings", PYTHONPATH=str(tmp_path)
    )


@each_release
def test_a_released_versions_database_and_models_open(release, tmp_path):
    site = Installation(tmp_path, "web")
    unpack(release, site)
    with site:
        assert_opens(release, site)


@each_release
def test_a_released_versions_backup_restores(release, tmp_path):
    with Installation(tmp_path, "web") as site:
        outcome = site.run("restore", release / "backup.zip")
        assert outcome.returncode == 0, outcome.stderr
        assert_opens(release, site)


def marks_and_states():
    """By student, and then the essays whose stored columns are not what today's rules derive."""
    assignment = Assignment.objects.get()
    marks = {work.student_id: mark.value for work, mark in student_marks.of_class(assignment)}
    found = {
        essay.student.name: (essay.attempt, marks.get(essay.student_id), essay.state, essay.late)
        for essay in assignment.essays.filter(counts=True)
    }
    stored = set(Essay.objects.values_list("pk", *essay_state.DERIVED))
    with locks.locked(assignment) as current:
        essay_state.refresh(current)
    return found, stored - set(Essay.objects.values_list("pk", *essay_state.DERIVED))


def test_older_attempts_and_penalties_restore_to_postgresql_with_their_marks(tmp_path):
    """Release 0.1.0 made this backup. Each sample student is named for what happened to them."""
    with servers() as outside:
        site = Installation(tmp_path, **outside.environment)
        outcome = site.run("restore", make.FOLDER / "0.1.0" / "attempts.zip")
        assert outcome.returncode == 0, outcome.stderr
        found, stale = site.call(marks_and_states)
        site.stop()
    assert not stale
    assert found == {
        "released then again": (1, 2, "released", False),
        # The penalty was for a late second attempt, and is not taken from the first.
        "penalised second": (1, 4, "released", False),
        "graded late second": (1, None, "graded", False),
        "both released": (2, 4, "released", True),
        "chosen": (1, None, "graded", False),
        # Handed in during the due minute. The mark stands until it is released without its penalty.
        "five seconds": (1, 4, "graded", False),
        "five seconds no penalty": (1, None, "waiting", False),
        "regraded": (1, 5, "graded", False),
        "excused": (1, None, "excused", False),
    }


def test_the_embedded_database_is_copied_before_it_is_migrated(later_version):
    unpack(RELEASES[0], later_version)
    with later_version as site:
        [copy] = site.data.glob("before-upgrade-*.sqlite3")
    assert str(copy) in site.log
    assert titles(copy) == ["Sample course"]
    assert titles(site.data / "gradeserver.sqlite3") == ["Upgraded"]


def test_a_migration_started_by_hand_makes_the_copy_too(later_version):
    unpack(RELEASES[0], later_version)
    assert later_version.run("migrate").returncode == 0
    [copy] = later_version.data.glob("before-upgrade-*.sqlite3")
    assert titles(copy) == ["Sample course"]


def test_an_older_backup_is_migrated_as_it_is_restored(later_version):
    assert later_version.run("migrate").returncode == 0
    assert later_version.run("restore", RELEASES[0] / "backup.zip").returncode == 0
    assert titles(later_version.data / "gradeserver.sqlite3") == ["Upgraded"]


def test_a_newer_versions_database_is_refused(tmp_path):
    site = Installation(tmp_path)
    unpack(RELEASES[0], site)
    with closing(sqlite3.connect(site.data / "gradeserver.sqlite3")) as database, database:
        row = "'grading', '9999_later', '2999-01-01'"
        database.execute(f"INSERT INTO django_migrations (app, name, applied) VALUES ({row})")
    assert "newer Gradeserver" in site.run("serve").stderr
