import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from grading.models import Course, Essay, Guide, Import, ModelVersion, Student, User
from grading.services.assignments import duplication, editing
from grading.services.essays import drafts, storing
from grading.services.marks import releases
from grading.services.people import accounts, courses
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
    assignment.imports.create(title="Sample Jo.docx", state=Import.State.DONE)
    essay = make_essay(assignment)
    erasure.erase_students(Student.objects.filter(pk=essay.student_id))
    assert "Jo" not in Import.objects.get().title
    assert not Student.objects.exists()


def test_a_download_has_the_school_accounts_that_sign_its_owner_in(client):
    user = accounts.create_for_identity("https://school.example", "u7", name="Sample", email="")
    client.force_login(user)
    data = json.loads(ZipFile(BytesIO(client.get(reverse("my_data")).getvalue())).read("data.json"))
    assert data["school_accounts"] == [{"issuer": "https://school.example", "subject": "u7"}]


def test_a_download_has_the_file_of_a_draft(client):
    assignment = make_assignment()
    author = make_member(assignment.course)
    drafts.attach(assignment, author, ContentFile(b"Not submitted yet.", "mine.txt"))
    client.force_login(author)
    files = ZipFile(BytesIO(client.get(reverse("my_data")).getvalue()))
    [name] = (name for name in files.namelist() if name.startswith("drafts/"))
    assert files.read(name) == b"Not submitted yet."


def test_erasure_reaches_a_copy_after_its_author_has_left_the_first_course(administrator, learned):
    author = learned.student.user
    editing.delete(learned.assignment)
    courses.remove(author.memberships.get())
    assert Essay.objects.filter(text=TEXT).exists()
    erasure.erase_person(author, by=administrator)
    assert not Essay.objects.filter(text=TEXT).exists()


def test_a_groups_essay_stays_until_its_last_member_is_erased(client, administrator):
    assignment = make_assignment()
    first, second = (assignment.course.students.create(name=name) for name in ("One", "Two"))
    storing.store(assignment, [Essay(text="Ours.", student=first)], [[second]])
    assert "stays with the other" in client.get(reverse("erase_student", args=[first.pk])).text
    erasure.erase_students(Student.objects.filter(pk=first.pk))
    assert Essay.objects.get().student == second
    erasure.erase_students(Student.objects.all())
    assert not Essay.objects.exists()


@pytest.mark.parametrize("search", ["élodie", "ELODIE sample", "s-4471", "Lodie"])
def test_an_account_is_found_by_its_line_of_the_class_list(client, administrator, search):
    user, other = (make_member(make_course(), name=name) for name in ("Typed", "Other"))
    user.students.update(name="Sample Élodie", external_id="S-4471")
    page = client.get(reverse("erasable"), {"q": search}).text
    assert reverse("erase_account", args=[user.pk]) in page
    assert reverse("erase_account", args=[other.pk]) not in page


def test_courses_of_one_name_are_told_apart_by_their_instructors(client, administrator):
    first, second = make_course(), make_course()
    listed = client.get(reverse("erasable")).text
    assert first.instructor.name in listed
    assert second.instructor.name in listed
    asked = client.get(reverse("erase_course", args=[first.pk])).text
    assert (first.instructor.name in asked, second.instructor.name in asked) == (True, False)


def test_the_question_names_the_uploads_and_models_that_would_go(client, administrator, learned):
    learned.assignment.imports.create(state=Import.State.PREVIEW)
    person = reverse("erase_account", args=[learned.student.user_id])
    assert "1 upload not yet imported" in client.get(person).text
    assert "“Again” in Sample course, whose model is trained again" in client.get(person).text

    copies = Essay.objects.filter(assignment__title="Again")
    copies.update(original_author=learned.student)
    course = reverse("erase_course", args=[learned.assignment.course_id])
    assert "loses its model" in client.get(course).text
