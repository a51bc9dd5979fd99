"""What is erased or deleted is in no file of the data folder, compressed or not."""

import os
import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from grading.models import Essay, Job, User
from grading.services import housekeeping
from grading.services.assignments import duplication, editing
from grading.services.essays import drafts, storing
from grading.services.explore import current_spaces
from grading.services.imports import lifecycle
from grading.services.modelling import retraining
from grading.services.privacy import remnants
from tests.grading import factories
from tests.grading.remains import holders

pytestmark = pytest.mark.django_db(transaction=True)

# A model keeps only the words that several essays use.
WORD, NAME = "zyxqwort", "quillfeather"
TEXTS = [f"{row['text']} The {WORD} is a {WORD}." for row in factories.sample_rows()[30:33]]


@pytest.fixture
def author():
    """A student whose word is in essays, files, two model versions, the guide and the search."""
    assignment = factories.trained_assignment(examples=12)
    User.objects.update(date_joined=timezone.now() - timedelta(days=1))
    user = factories.make_member(assignment.course, name=f"Sample {NAME}")
    user.assignment = assignment
    for text in TEXTS:
        file = ContentFile(text.encode(), "essay.txt")
        essay = factories.make_essay(assignment, text, user, file=file, file_name=f"{NAME}.txt")
        factories.give_grade(essay, 5, comment=f"Good use of {WORD}.")
        if text != TEXTS[0]:
            retraining.train_now(assignment)
            factories.run_jobs()
    current_spaces.current(assignment.course, with_essays=True)
    factories.run_jobs()
    return user


def stray_file(text, *, minutes_old):
    name = default_storage.save(f"essay/{uuid4().hex}", ContentFile(text.encode()))
    os.utime(default_storage.path(name), (written := time.time() - 60 * minutes_old, written))
    return name


def erase(user):
    administrator = Client()
    administrator.force_login(factories.make_user(is_superuser=True))
    url = reverse("erase_account", args=[user.pk])
    [message] = administrator.post(url, {"word": "erase"}, follow=True).context["messages"]
    return str(message)


def test_nothing_of_an_erased_student_is_left_in_the_data_folder(author, settings):
    assignment, instructor = author.assignment, factories.instructor_of(author.assignment)
    next_term = factories.make_course()
    duplication.copy(assignment, next_term, title="Again", by=next_term.instructor)
    drafts.attach(assignment, author, ContentFile(TEXTS[0].encode(), f"{NAME} draft.txt"))
    lifecycle.start(assignment, [ContentFile(TEXTS[1].encode(), f"{NAME}.txt")], by=instructor)
    assignment.imports.create(title=f"{NAME}.docx", left_out=[f"{NAME}.pdf"], state="done")
    stray_file(TEXTS[2], minutes_old=60)
    (settings.DATA_DIR / "before-upgrade-1.sqlite3").write_text(TEXTS[0])
    factories.run_jobs(delayed=True)
    assert holders(WORD) >= {"essay", "draft", "importfile", "modelversion"}

    # While a worker has the database open, closing ours does not empty its journal.
    with closing(connection.get_new_connection(connection.get_connection_params())) as worker:
        worker.execute("SELECT count(*) FROM grading_essay").fetchall()
        assert erase(author) == "Erased."
        assert (holders(WORD), holders(NAME)) == (set(), set())
    factories.run_jobs(delayed=True)
    assert not holders(WORD)
    assignment.refresh_from_db()
    assert assignment.model.graded_count == 12


@pytest.mark.parametrize(
    "delete",
    [
        lambda assignment: [
            storing.remove_one(essay) for essay in Essay.objects.exclude(student=None)
        ],
        editing.delete,
    ],
)
def test_a_deleted_essay_is_left_in_no_model(author, delete):
    assert "modelversion" in holders(WORD)
    assert author.assignment.course.spaces.filter(with_essays=True).exists()
    delete(author.assignment)
    assert not author.assignment.course.spaces.filter(with_essays=True).exists()
    assert {name for name in holders(WORD) if "sqlite" not in name} == set()


def test_the_sweep_takes_what_a_kill_left_and_nothing_that_is_in_use_or_arriving():
    assignment = factories.make_assignment()
    User.objects.update(date_joined=timezone.now() - timedelta(days=1))
    kept = factories.make_essay(assignment, file=stray_file("Recorded.", minutes_old=600))
    left, arriving = stray_file("Left.", minutes_old=600), stray_file("New.", minutes_old=1)
    importing = stray_file("Part of a long import.", minutes_old=60)
    Job.objects.update(state=Job.State.RUNNING, run_after=timezone.now() - timedelta(hours=2))
    housekeeping.remove_expired()
    assert all(map(default_storage.exists, (kept.file.name, arriving, importing)))
    assert not default_storage.exists(left)


def test_a_new_database_does_not_sweep_away_another_ones_files():
    name = stray_file("Of the real database.", minutes_old=600)
    remnants.sweep_stray_files()
    factories.make_course()
    remnants.sweep_stray_files()
    assert default_storage.exists(name)


def test_erasure_says_so_when_something_may_be_left():
    user = factories.make_member(factories.make_course())
    stray_file("Just stored.", minutes_old=1)
    assert "within two hours" in erase(user)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="The journal is SQLite's.")
def test_a_journal_that_is_being_read_is_emptied_later(monkeypatch):
    monkeypatch.setattr(remnants, "JOURNAL_WAIT_MILLISECONDS", 10)
    user = factories.make_member(factories.make_course())
    path = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(path)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM grading_user").fetchall()
        assert "journal is in use" in erase(user)
        reader.rollback()
        housekeeping.remove_expired()
        assert Path(f"{path}-wal").stat().st_size == 0
