"""An exam with an answer key, from its file to what a student reads."""

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from grading import access
from grading.models import Role
from grading.services.assignments import key_editing
from grading.services.assignments.key_editing import EditedKey, EditedPoint
from grading.services.exams import reviews
from grading.services.imports import lifecycle
from grading.services.marks import dashboard, releases
from tests.grading.exams.sitting import answers_of, grade, hand_in, make_exam
from tests.grading.factories import instructor_of, make_course, make_member, run_jobs
from tests.grading.key_points.keyed import OSMOSIS, POINTS, SALT, add_reading, draft_of, tick
from tests.grading.key_points.test_pages import opened, submit
from tests.lsa_core.files.test_scripts import CANVAS

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "name", ["Midterm Quiz Student Analysis Report", "Midterm (Responses)", "Midterm(1-300)"]
)
def test_an_exam_is_titled_as_its_quiz_and_not_as_the_report(name):
    course = make_course()
    source = lifecycle.start(course, [ContentFile(CANVAS, f"{name}.csv")], by=course.instructor)
    assert lifecycle.plan_of(source).arrangement.title == "Midterm"


def test_the_preview_does_not_call_a_column_of_ids_unread():
    course, data = make_course(), CANVAS.replace(b"section", b"sis_id", 1)
    source = lifecycle.start(course, [ContentFile(data, "Midterm.csv")], by=course.instructor)
    assert lifecycle.plan_of(source).arrangement.other_headers == [
        "n correct",
        "n incorrect",
        "score",
    ]


def test_a_pasted_scheme_fills_in_the_marks_and_the_cap(client):
    question = make_exam().questions[0]
    scheme = f"Any one of these:\n- {OSMOSIS} (3 marks)\n- {SALT} (2 marks)"
    page = opened(client, "edit_key_points", question)
    page = submit(client, page, "key-editor", do="propose", model_answer=scheme)
    editor = page.context["editor"]
    assert ([row.worth for row in editor.rows], editor.cap) == (["3", "2"], "1")


def test_a_key_never_changes_what_a_graded_question_is_out_of_unannounced(client):
    exam = make_exam()
    question = exam.questions[0]
    key_editing.save(question, EditedKey(POINTS))
    tick(answers_of(hand_in(exam))[0], "nnn")
    with pytest.raises(key_editing.PreviewNeeded):
        key_editing.save(question, draft_of(question, changed={0: {"worth": 2}}, fit_scale=True))
    page = opened(client, "edit_key_points", question)
    page = submit(client, page, "key-editor", worth=["2", "1", "1"])
    assert "becomes 0 to 4, in place of 0 to 3, and the exam's total changes" in page.text
    assert "in proportion" not in page.text


def test_a_student_reads_of_the_points_and_not_of_capital_letters(client):
    exam = make_exam()
    question, student = exam.questions[0], make_member(exam.course)
    key_editing.save(question, EditedKey([EditedPoint(SALT)]))
    add_reading(question)
    script = hand_in(exam, ["because i dont know", "It is."], student.students.get())
    run_jobs()
    tick(answers_of(script)[0], "n")
    releases.release_one(grade(script, None, 1), by=instructor_of(exam))
    run_jobs()
    client.force_login(student)
    page = client.get(reverse("exam_result", args=[script.pk])).text
    assert "the larger that difference is" in page
    assert "Capital letters" not in page
    assert "What you covered" not in page


def test_the_overview_offers_a_key_then_gives_averages_and_leads_to_a_request(client):
    exam = make_exam()
    first, second = (hand_in(exam, student=make_member(exam.course).students.get()) for _ in "ab")
    editor = reverse("edit_key_points", args=[exam.questions[0].pk])
    assert editor in opened(client, "exam", exam).text
    client.force_login(make_member(exam.course, Role.ASSISTANT))
    assert editor not in client.get(exam.get_absolute_url()).text
    releases.release_one(grade(first, 3, 1), by=instructor_of(exam))
    grade(second, 2, 1)
    assert "Average 2.5" in opened(client, "exam", exam).text
    reviews.ask(first, [exam.questions[1].pk], "Look again.")
    assert "Answer 1 review request on question 2" in opened(client, "exam", exam).text


def test_with_names_hidden_an_answer_is_called_an_answer_and_found_so():
    exam = make_exam(hide_names=True)
    answer = answers_of(hand_in(exam))[0]
    name = access.author_shown(answer)
    assert name == f"Answer {answer.pk}"
    sought = {"search": name, "show": "", "state": "", "order": "name"}
    assert list(dashboard.listing(answer.assignment, instructor_of(exam), **sought)) == [answer]
