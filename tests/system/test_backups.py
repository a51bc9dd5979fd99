import json
import shutil
from zipfile import ZipFile

import pytest
import requests
from django.apps import apps

from grading.models import Course, Essay, Reading
from tests.grading import factories
from tests.harness.classroom import Classroom, shuffled_samples
from tests.harness.installation import Installation
from tests.harness.servers import servers
from tests.harness.waiting import wait_until


def everything():
    """Every stored value but those of background work, which goes on."""
    return {
        table.__name__: [
            [bytes(value) if isinstance(value, memoryview) else value for value in row]
            for row in table.objects.order_by("pk").values_list()
        ]
        for table in apps.get_app_config("grading").get_models(include_auto_created=True)
        if table.__name__ not in ("Job", "Heartbeat")
    }


def succeed(site, *words):
    outcome = site.run(*words)
    assert outcome.returncode == 0, outcome.stderr
    return outcome.stdout


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("backed-up")) as site:
        room = Classroom(site, students=40, title="Ünïcode 作文")
        room.hand_in(room.students[-1], factories.sample_rows()[-1]["text"], upload=True)
        room.settle()
        # This site has no encoder, but a backup must hold what one has read.
        kept = {"essay_id": room.receipts[0].essay_id, "reader_version": 0, "data": b"\0\xff"}
        site.call(lambda: Reading.objects.create(**kept).pk)
        yield room


@pytest.fixture(scope="module")
def backup(room):
    succeed(room.site, "backup", room.site.folder / "backup.zip")
    return room.site.folder / "backup.zip"


def test_a_backup_made_while_essays_arrive_holds_each_earlier_one(room, tmp_path):
    with room.essays_arriving(pause=0.1):
        room.await_receipts(3)
        earlier = {(receipt.essay_id, receipt.text) for receipt in room.receipts}
        succeed(room.site, "backup", tmp_path)
    assert (room.failed_tries, room.losses()) == (0, [])
    [made] = tmp_path.glob("*.zip")
    assert made.stat().st_mode & 0o077 == 0
    copy = Installation(tmp_path / "copy")
    succeed(copy, "restore", made)
    assert earlier <= copy.call(lambda: set(Essay.objects.values_list("pk", "text")))
    copy.stop()


def test_an_installation_moves_to_postgresql_and_back_unchanged(room, tmp_path):
    doomed = room.site.call(lambda: Course.objects.create(title="Deleted").pk)
    room.site.call(lambda: Course.objects.filter(pk=doomed).delete())
    original = room.site.call(everything)
    succeed(room.site, "backup", tmp_path / "embedded.zip")
    with servers() as outside, Installation(tmp_path / "large", **outside.environment) as large:
        succeed(large, "restore", tmp_path / "embedded.zip")
        assert large.call(everything) == original
        succeed(large, "backup", tmp_path / "postgresql.zip")
        succeed(large, "restore", tmp_path / "postgresql.zip", "--replace")
        assert large.call(lambda: Course.objects.create(title="New").pk) > doomed
        essay = large.call(factories.make_essay, room.assignment, next(shuffled_samples()))
        wait_until(lambda: large.call(lambda: Essay.objects.get(pk=essay.pk).assessment_id))
    small = Installation(tmp_path / "small")
    succeed(small, "restore", tmp_path / "postgresql.zip")
    assert small.call(everything) == original
    small.stop()


def test_restoring_over_a_running_site_must_be_asked_for_and_can_be_undone(backup, tmp_path):
    def titles():
        return site.call(lambda: [course.title for course in Course.objects.all()])

    with Installation(tmp_path, "web") as site:
        course = site.call(factories.make_course, "Was here")
        cookies = site.cookies(course.instructor)
        assert "--replace" in site.run("restore", backup).stderr
        assert titles() == ["Was here"]

        succeed(site, "restore", backup, "--replace")
        assert titles() == ["Sample course"]
        assert (
            "/sign-in/" in requests.get(site.url + course.get_absolute_url(), cookies=cookies).url
        )

        [earlier] = site.data.glob("before-restore-*.zip")
        succeed(site, "restore", earlier.rename(tmp_path / "earlier.zip"), "--replace")
        assert titles() == ["Was here"]
        assert [path for path in (site.data / "files").rglob("*") if path.is_file()] == []


def rewritten(backup, path, change):
    with ZipFile(backup) as source, ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
    return path


def test_a_backup_that_cannot_be_used_changes_nothing(room, backup, tmp_path):
    def newer(name, data):
        later = {"migrations": [["grading", "9999_later"]]}
        return json.dumps(json.loads(data) | later) if name == "manifest.json" else data

    def without_courses(name, data):
        return data.splitlines()[0] if name == "tables/grading_course.jsonl" else data

    cut = tmp_path / "cut.zip"
    cut.write_bytes(backup.read_bytes()[:-100])
    before = room.site.call(everything)
    for path, cause in [
        (cut, "is damaged"),
        (tmp_path / "absent.zip", "No such file"),
        (rewritten(backup, tmp_path / "newer.zip", newer), "newer Gradeserver"),
        (rewritten(backup, tmp_path / "part.zip", without_courses), "changed no data"),
    ]:
        assert cause in room.site.run("restore", path, "--replace").stderr
    assert room.site.call(everything) == before


def test_a_restore_that_fails_among_the_files_leaves_none_of_them(backup, tmp_path):
    site = Installation(tmp_path)
    with ZipFile(backup) as archive:
        first, *_, last = [name for name in archive.namelist() if name.startswith("files/")]
    blocked = shutil.copy(backup, tmp_path / "blocked.zip")
    with ZipFile(blocked, "a") as archive:
        archive.writestr(f"{last}/inside a file", "")
    assert "The restore failed" in site.run("restore", blocked).stderr
    assert (site.data / first).parent.is_dir()
    assert [path for path in (site.data / "files").rglob("*") if path.is_file()] == []


def test_a_backup_never_overwrites_a_file(room, backup):
    assert "already exists" in room.site.run("backup", backup).stderr


def test_a_missing_folder_is_not_taken_for_a_files_name(room, tmp_path):
    assert "No such file" in room.site.run("backup", tmp_path / "unmounted").stderr
    assert list(tmp_path.iterdir()) == []


def test_a_backup_without_the_stored_files_is_kept_but_not_taken_for_success(backup, tmp_path):
    site = Installation(tmp_path)
    succeed(site, "restore", backup)
    shutil.rmtree(site.data / "files")
    outcome = site.run("backup", tmp_path / "partial.zip")
    assert (outcome.returncode, "storage does not have" in outcome.stderr) == (1, True)
    assert (tmp_path / "partial.zip").exists()


def test_backing_up_the_wrong_folder_is_not_taken_for_success(tmp_path):
    assert "nothing to back up" in Installation(tmp_path).run("backup", tmp_path).stderr
    assert list(tmp_path.glob("*.zip")) == []
