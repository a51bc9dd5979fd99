"""Importing an exam through the pages and through the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from grading.models import Assignment
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.exams.sitting import make_exam
from tests.lsa_core.files.test_quizzes import ESSAYS, HEART, LUNGS, OTHERS, table
from tests.lsa_core.files.test_scripts import CANVAS, NAMES

pytestmark = pytest.mark.django_db

UNMARKED = table(("Name", NAMES), (HEART, ESSAYS), (LUNGS, OTHERS))


def upload(client, course, page, subject, data, **fields):
    client.force_login(course.instructor)
    files = {"files": SimpleUploadedFile("Quiz.csv", data), **fields}
    return client.post(reverse(page, args=[subject.pk]), files, follow=True)


def send(client, page, **changes):
    """The preview's form as a browser would send it."""
    form = page.context["form"]
    shown = {field.html_name: field.value() for part in (form, *form.parts) for field in part}
    filled = {
        name: value for name, value in shown.items() if value is not None and value is not False
    }
    return client.post(page.request["PATH_INFO"], filled | changes, follow=True)


def test_the_preview_shows_what_is_left_out_and_one_press_makes_the_exam(client):
    course = factories.make_course()
    page = upload(client, course, "import_new_exam", course, CANVAS)
    assert "Left out</span> Its answers are only a few words" in page.text
    assert "I gave its 1 zero myself" in page.text
    done = send(client, page, title="Midterm", confirm="", **{"column5-prompt": "The heart?"})
    exam = course.assignments.get(title="Midterm")
    assert [question.prompt for question in exam.questions] == ["The heart?", LUNGS]
    assert exam.essays.count() == 3
    assert "Go on to the exam" in done.text


def test_a_worth_that_the_file_does_not_give_is_flagged_until_it_is_typed(client):
    course = factories.make_course()
    page = upload(client, course, "import_new_exam", course, UNMARKED)
    assert page.text.count("Check its marks") == 2
    page = send(client, page, **{"column1-marks": "10"})
    assert page.text.count("Check its marks") == 1
    page = send(client, page, confirm="", **{"column2-step": "2"})
    assert "Steps of 2 do not lead from 0 to 5" in page.text
    assert not course.assignments.exists()


def test_a_column_that_was_taken_for_a_question_can_be_chosen_as_the_name(client):
    course = factories.make_course()
    data = table(("Who are you?", NAMES), (HEART, ESSAYS))
    page = upload(client, course, "import_new_exam", course, data)
    assert "No column says whose each row is" in page.text
    send(client, send(client, page, name="0"), confirm="")
    assert [student.name for student in course.students.all()] == NAMES


def test_importing_with_a_guess_in_view_accepts_it_but_a_change_is_previewed_first(client):
    course = factories.make_course()
    exam = make_exam(course)
    page = upload(client, course, "import_answers", exam, UNMARKED)
    assert page.text.count("matched only by its place") == 2
    page = send(client, page, confirm="", **{"column2-question_id": ""})
    assert "No column answers question 2" in page.text
    assert not exam.essays.exists()
    send(client, page, confirm="")
    assert exam.essays.count() == 3


def test_an_exam_dropped_on_an_assignment_is_offered_as_an_exam_and_essays_are_not(client):
    assignment = factories.make_assignment()
    course = assignment.course
    essays = table(("Name", NAMES), ("Essay", ESSAYS), ("Comments", OTHERS))
    page = upload(client, course, "import_essays", assignment, essays, examples="no")
    assert "This looks like an exam" not in page.text
    page = upload(client, course, "import_essays", assignment, CANVAS, examples="no")
    assert "This looks like an exam" in page.text
    page = client.post(page.request["PATH_INFO"], {"as_exam": ""}, follow=True)
    send(client, page, confirm="")
    assert course.assignments.get(is_exam=True).essays.count() == 3
    assert not assignment.essays.exists()


def test_a_program_uploads_corrects_confirms_and_uploads_again():
    course = factories.make_course()
    call, files = Caller(course.instructor), {"files": ("Quiz.csv", CANVAS)}
    made = call("POST", f"courses/{course.pk}/exams/uploads", files=files)
    assert [(one["column"], one["use"]) for one in made["preview"]["questions"]] == [
        *((5, True), (7, False), (9, True))
    ]
    path = f"uploads/{made['id']}"
    call("PATCH", path, {"questions": [{"column": 0, "use": True}]}, status=422)
    call("PATCH", path, {"examples": True}, status=422)
    call("PATCH", path, {"title": "Final", "questions": [{"column": 5, "keep_zeros": True}]})
    assert [row["marks"] for row in call.every(f"{path}/rows")] == [[2.5, 1], [3, None], [0, 3]]
    exam = Assignment.objects.get(pk=call("POST", f"{path}/confirm")["assignment_id"])
    again = call("POST", f"exams/{exam.pk}/uploads", files=files)
    assert (exam.title, again["preview"]["counts"]["already_here"]) == ("Final", 3)
    assert len(call.every(f"assignments/{exam.pk}/uploads")) == 2
