import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from grading.models import Essay
from grading.services.assignments import domain_texts
from grading.services.base import job_kinds, jobs, uploads
from grading.services.marks import results
from lsa_core import InputError
from tests.grading import factories
from tests.lsa_core.files import makers

pytestmark = pytest.mark.django_db

CHAPTER = ["# The heart", "It has four chambers."]


def files():
    return [
        ContentFile(makers.document("docx", CHAPTER), "Chapter 1.docx"),
        ContentFile(b"", "empty.txt"),
        ContentFile(makers.zipped({"notes.txt": "Valves.", "old.doc": "x"}), "more.zip"),
    ]


@pytest.mark.parametrize("as_job", [False, True])
def test_each_file_becomes_a_text_or_says_why_not(as_job, monkeypatch):
    assignment = factories.make_assignment()
    course = assignment.course
    if as_job:
        monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    for _ in range(2):
        domain_texts.upload(course, files(), [assignment])
        factories.run_jobs()
    assert list(assignment.domain_texts.values_list("title", "text")) == [
        ("Chapter 1", "\n\n".join(CHAPTER)),
        ("notes", "Valves."),
    ]
    problems = course.domain_text_files.values_list("problem", flat=True)
    assert [problem.partition(":")[0] for problem in problems] == ["empty.txt", "more.zip/old.doc"]
    assert course.domain_texts.first().file.read()[:2] == b"PK"


def test_removing_a_text_retrains_the_assignments_that_used_it():
    assignment = factories.trained_assignment(examples=12)
    domain_texts.remove(assignment.domain_texts.get())
    assert jobs.latest(job_kinds.TRAIN, assignment).is_open
    assert not assignment.course.domain_texts.exists()


def test_a_text_is_pasted_renamed_and_shown_as_text(client):
    assignment = factories.make_assignment()
    client.force_login(assignment.course.instructor)
    pasted = {"title": "Notes", "text": "# <b>Heart</b>\r\nIt pumps.", "used_by": assignment.pk}
    client.post(f"/courses/{assignment.course_id}/texts/", pasted)
    text = assignment.domain_texts.get()
    assert "<h2>&lt;b&gt;Heart&lt;/b&gt;</h2>" in client.get(f"/texts/{text.pk}/").text
    client.post(f"/texts/{text.pk}/", {"title": "Chapter 1"})
    text.refresh_from_db()
    assert (text.title, text.assignments.count()) == ("Chapter 1", 0)


def test_a_blank_text_or_another_courses_assignment_is_refused():
    course = factories.make_course()
    with pytest.raises(InputError, match="no words"):
        domain_texts.add(course, "Blank", " \n ")
    with pytest.raises(InputError, match="own course"):
        domain_texts.add(course, "Notes", "Text.", [factories.make_assignment()])


def test_a_student_opens_an_assignments_readings_from_the_editor(client):
    assignment = factories.make_assignment()
    reading = domain_texts.add(
        assignment.course, "Chapter 1", "\n\n".join(CHAPTER), [assignment], staff_only=False
    )
    url = reverse("reading", args=[reading.pk])
    client.force_login(factories.make_member(assignment.course))
    assert url in client.get(reverse("student_assignment", args=[assignment.pk])).text
    assert "<h2>The heart</h2>" in client.get(url).text


def test_an_upload_is_kept_from_students_unless_it_is_shared(client):
    assignment = factories.make_assignment()
    client.force_login(assignment.course.instructor)
    page = reverse("domain_texts", args=[assignment.course_id])
    answer = ContentFile(b"The heart has four chambers.", "Model answer.txt")
    client.post(page, {"files": answer, "used_by": assignment.pk})
    assert "Kept from students" in client.get(page).text
    client.force_login(factories.make_member(assignment.course))
    assert (
        client.get(reverse("reading", args=[assignment.domain_texts.get().pk])).status_code == 404
    )
    assert (
        "Model answer" not in client.get(reverse("student_assignment", args=[assignment.pk])).text
    )


def test_a_shared_text_stays_shared_when_added_again_until_its_box_is_unticked(client):
    course = factories.make_course()
    client.force_login(course.instructor)
    for choice in ({"shared": "on"}, {}):
        chapter = ContentFile(b"The heart has four chambers.", "Chapter.txt")
        client.post(reverse("domain_texts", args=[course.pk]), {"files": chapter, **choice})
        assert not course.domain_texts.get().staff_only
    client.post(reverse("domain_text", args=[course.domain_texts.get().pk]), {"title": "Chapter"})
    assert course.domain_texts.get().staff_only


def test_a_long_reading_opens_at_the_words_that_are_sought(client):
    course = factories.make_course()
    book = "Filler of the book.\n" * 3000 + "The valves close.\nThe end."
    page = reverse("reading", args=[domain_texts.add(course, "Book", book).pk])
    client.force_login(course.instructor)
    assert 'id="found"><mark>The valves close.' in client.get(page, {"find": "The valves"}).text
    assert 'id="found"' not in client.get(page, {"find": "Absent words"}).text


@pytest.mark.parametrize(
    "take_away",
    [
        domain_texts.remove,
        lambda text: domain_texts.change(text, "Notes", text.assignments.all(), True),
    ],
)
def test_feedback_stops_quoting_a_text_as_soon_as_students_lose_it(take_away):
    assignment = factories.make_assignment(practice=True)
    reading = factories.add_reading(assignment)
    factories.make_essay(assignment, factories.sample_rows()[30]["text"])
    factories.run_jobs()
    assert results.result_of(Essay.objects.get()).readings
    take_away(reading)
    assert results.result_of(Essay.objects.get()).feedback_coming
    factories.run_jobs()
    result = results.result_of(Essay.objects.get())
    assert (result.feedback_coming, result.readings, result.coverage) == (False, [], [])
