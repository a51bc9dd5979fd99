import pytest
from django.core.files.base import ContentFile

from grading.services import domain_texts, job_kinds, jobs, uploads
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
