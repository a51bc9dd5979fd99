import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from grading.models import Course, Essay, Guide, Import, ModelVersion, Student, User
from grading.services.assignments import duplication
from grading.services.marks import releases
from grading.services.people import accounts
from grading.services.privacy import erasure
from lsa_core import InputError
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_assignment,
    make_course,
    make_essay,
    make_member,
    make_user,
    run_jobs,
    sample_rows,
    trained_assignment,
)

pytestmark = pytest.mark.django_db

TEXT = max((row["text"] for row in sample_rows()[24:]), key=len)


@pytest.fixture
def administrator(client):
    user = make_user(is_superuser=True)
    client.force_login(user)
    return user


@pytest.fixture
def learned():
    """A student's essay, which models of two courses have learned from."""
    assignment = trained_assignment(examples=12)
    author = make_member(assignment.course)
    upload = ContentFile(TEXT.encode(), "essay.txt")
    essay = make_essay(assignment, TEXT, user=author, file=upload, file_name="essay.txt")
    give_grade(essay, 6)
    next_term = make_course()
    duplication.copy(assignment, next_term, title="Again", by=next_term.instructor)
    run_jobs(delayed=True)
    return essay


def test_a_students_download_has_their_work_and_only_released_marks(client):
    assignment = make_assignment()
    author = make_member(assignment.course)
    make_essay(assignment, "A classmate's words.")
    first = make_essay(assignment, "First try.", user=author)
    give_grade(first, 2, comment="Shown.")
    releases.release_one(first, by=instructor_of(assignment))
    give_grade(make_essay(assignment, "Second try.", user=author), 5, comment="Not yet.")

    client.force_login(author)
    files = ZipFile(BytesIO(client.get(reverse("my_data")).getvalue()))
    essays = json.loads(files.read("data.json"))["essays"]
    assert [files.read(essay["file"]) for essay in essays] == [b"First try.", b"Second try."]
    assert essays[0]["result"]["mark"]["comment"] == "Shown."
    assert essays[1]["result"]["mark"] is None
    assert b"Not yet." not in files.read("data.json")


def test_erasing_a_person_removes_their_essays_files_and_the_models_that_knew_them(
    client, administrator, learned, django_capture_on_commit_callbacks
):
    author = learned.student.user
    knew = ModelVersion.objects.filter(graded_count=13)
    files = [learned.file.name, *knew.values_list("file", flat=True), Guide.objects.get().file.name]
    assert len(files) == 4

    with django_capture_on_commit_callbacks(execute=True):
        client.post(reverse("erase_account", args=[author.pk]), {"word": "Erase"})
    run_jobs()

    assert not User.objects.filter(pk=author.pk).exists()
    assert not Essay.objects.filter(text=TEXT).exists()
    assert not any(map(default_storage.exists, files))
    for course in Course.objects.all():
        assert course.assignments.get().model.graded_count == 12
    assert not ModelVersion.objects.filter(graded_count=13).exists()


def test_erasing_a_course_reaches_copies_of_its_students_essays(client, administrator, learned):
    client.post(reverse("erase_course", args=[learned.assignment.course_id]), {"word": "erase"})
    run_jobs()
    assert not Essay.objects.filter(text=TEXT).exists()
    assert Course.objects.get().assignments.get().model.graded_count == 12


def test_someone_with_no_account_is_found_and_erased_only_on_the_word(client, administrator):
    essay = make_essay(make_assignment())
    url = reverse("erase_student", args=[essay.student_id])
    assert url in client.get(reverse("erasable"), {"q": essay.student.name}).text
    client.post(url, {"word": "yes"})
    assert Essay.objects.exists()
    client.post(url, {"word": "erase"})
    assert not Essay.objects.exists()
    assert not Student.objects.exists()


def test_a_courses_only_instructor_is_not_erased(administrator):
    with pytest.raises(InputError, match="only instructor of Sample course"):
        erasure.erase_person(make_course().instructor, by=administrator)


def test_erasing_a_student_leaves_no_upload_named_after_them():
    assignment = make_assignment()
    source = assignment.imports.create(title="Sample Jo.docx", state=Import.State.DONE)
    essay = make_essay(assignment, source=source)
    erasure.erase_students(Student.objects.filter(pk=essay.student_id))
    assert "Jo" not in Import.objects.get().title
    assert not Student.objects.exists()


def test_a_download_has_the_school_accounts_that_sign_its_owner_in(client):
    user = accounts.create_for_identity("https://school.example", "u7", name="Sample", email="")
    client.force_login(user)
    data = json.loads(ZipFile(BytesIO(client.get(reverse("my_data")).getvalue())).read("data.json"))
    assert data["school_accounts"] == [{"issuer": "https://school.example", "subject": "u7"}]
