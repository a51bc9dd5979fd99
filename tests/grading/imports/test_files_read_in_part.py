"""A file whose words are partly in a picture, or whose picture was corrected, on the site."""

import errno

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from PIL import Image

from grading.models import Import, State
from grading.services.essays import drafts, storing, submissions
from grading.services.imports import lifecycle, planning
from lsa_core.files.uploads.archives import LazyFile
from tests.grading import factories
from tests.grading.importing import bring_in, start
from tests.lsa_core.files import makers, pictures, test_quizzes

pytestmark = pytest.mark.django_db

PART = pictures.illustrated("docx", pictures.writing(), 6, 8)
RED, GREEN = (
    pictures.illustrated("docx", Image.new("RGB", (9, 9), colour), 2, 2)
    for colour in ("red", "green")
)
TOLD = "Only part of the file could be read: picture 1 shows writing."


def hand_in(assignment, student, data):
    drafts.attach(assignment, student, ContentFile(data, "essay.docx"))
    seen = storing.digest(drafts.of(assignment, student).file_text)
    return submissions.submit_upload(assignment, student, seen=seen)


def test_an_essay_read_in_part_is_held_and_student_and_teacher_are_told(client):
    assignment = factories.make_assignment()
    student = factories.make_member(assignment.course)
    client.force_login(student)
    drafts.attach(assignment, student, ContentFile(PART, "essay.docx"))
    assert TOLD in client.get(reverse("check_upload", args=[assignment.pk])).text
    essay = hand_in(assignment, student, PART)
    assert (essay.state, essay.needs_score, essay.text) == (State.HELD, False, pictures.TYPED)
    assert essay.needs_copy_check
    assert client.get(reverse("result", args=[essay.pk])).text.count(TOLD) == 1

    client.force_login(factories.instructor_of(assignment))
    review = client.get(essay.get_absolute_url()).text
    assert TOLD in review
    assert reverse("original", args=[essay.pk]) in review
    picture = reverse("original_picture", args=[essay.pk, 1])
    assert picture in client.get(reverse("original", args=[essay.pk])).text
    assert client.get(picture).content.startswith(b"\xff\xd8")
    assert client.get(reverse("original_picture", args=[essay.pk, 2])).status_code == 404


@pytest.mark.parametrize(("name", "offered"), [("a.TXT", False), ("a.md", False), ("a.docx", True)])
def test_pages_and_pictures_are_not_offered_for_plain_text(client, name, offered):
    assignment = factories.make_assignment()
    essay = factories.make_essay(assignment, file=ContentFile(b"Words.", "a"), file_name=name)
    client.force_login(factories.instructor_of(assignment))
    assert ("pages and pictures" in client.get(essay.get_absolute_url()).text) == offered


def test_while_names_are_hidden_a_picture_is_shown_only_on_request(client):
    assignment = factories.make_assignment(hide_names=True)
    essay = factories.make_essay(assignment, file=ContentFile(RED, "a"), file_name="Ann.docx")
    client.force_login(factories.instructor_of(assignment))
    page = client.get(reverse("original", args=[essay.pk])).text
    picture = reverse("original_picture", args=[essay.pk, 1])
    assert not any(told in page for told in (picture, "Ann", essay.student.name))
    assert [client.get(picture + asked).status_code for asked in ("", "?with_names")] == [404, 200]


def test_a_corrected_file_with_the_same_words_is_a_new_attempt():
    assignment = factories.make_assignment(attempts=None)
    student = factories.make_member(assignment.course)
    essays = [hand_in(assignment, student, data) for data in (RED, GREEN, GREEN)]
    assert [essay.attempt for essay in essays] == [1, 2, 2]
    assert essays[1].file.read() == GREEN


def test_an_import_holds_what_it_read_in_part_and_takes_a_corrected_file(client):
    assignment = factories.make_assignment()

    def download(first):
        files = {"ann_1001_501_essay.docx": first, "bo_1002_502_essay.docx": PART}
        return {"canvas.zip": makers.zipped(files)}

    client.force_login(factories.instructor_of(assignment))
    assert TOLD in client.get(start(assignment, download(RED)).get_absolute_url()).text
    for first in (RED, GREEN, GREEN, RED):
        bring_in(assignment, download(first))
    stored = assignment.essays.order_by("external_id", "attempt")
    assert list(stored.values_list("external_id", "held", "read_in_part")) == [
        *[("1001", False, False)] * 2,
        ("1002", True, True),
    ]


def test_choosing_a_quizs_other_question_brings_its_own_grades():
    assignment = factories.make_assignment(scale_low=0, scale_high=4)
    source = start(assignment, {"quiz.csv": test_quizzes.canvas(test_quizzes.OTHERS)})
    [sheet] = planning.plan(source).sheets
    for answers, grades in ((2, [2, None, 3]), (4, [2, 3, 1])):
        lifecycle.revise(source, columns={"quiz.csv": sheet.columns | {"essay": answers}})
        assert [row.found.grade for row in planning.plan(source).rows] == grades


def test_an_upload_outlives_an_outage_of_the_storage(monkeypatch):
    def fail():
        raise OSError(errno.EIO, "Input/output error")

    def unreachable(kept):
        return [LazyFile(upload.name, upload.size, fail) for upload in kept]

    assignment = factories.make_assignment()
    with monkeypatch.context() as outage:
        outage.setattr(lifecycle.uploads, "are_quick_to_read", lambda _: True)
        outage.setattr(lifecycle.uploads, "sources", unreachable)
        source = start(assignment, {"a.zip": makers.zipped({"ann.txt": "Text."})})
    assert (source.state, source.files.count()) == (Import.State.READING, 1)
    factories.run_jobs(delayed=True)
    source.refresh_from_db()
    assert [row.found.text for row in planning.plan(source).rows] == ["Text."]
