"""While names are hidden, no page or operation that staff grade from says whose work is whose."""

import re

import pytest
from django.urls import resolve

from grading.models import Essay, Student
from grading.services.essays import storing
from grading.services.marks import anonymity
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.blind_marking.test_every_road import read, roads
from tests.grading.exams.sitting import answers_of, grade, hand_in, make_exam
from tests.grading.roads import signed_in

pytestmark = pytest.mark.django_db

TELLING = re.compile(rb'quill|inkwell|4471|"student_ids?": ?\[?\d', re.IGNORECASE)
# What an instructor takes away for the record.
NAMING = {"export_csv", "export_xlsx", "export_workbook", "export_essays"}


def test_only_the_records_of_marks_name_an_author():
    course = factories.make_course()
    assignment = factories.make_assignment(course, hide_names=True)
    exam = make_exam(course, hide_names=True)
    ann = course.students.create(name="Ann Quill", external_id="S-4471")
    bo = course.students.create(name="Bo Inkwell")
    text = "The axis is tilted, say Ann Quill (S-4471) and Bo Inkwell."
    named = {"external_id": "S-4471", "file_name": "Quill.txt", "group_name": "The Quills"}
    [essay] = storing.store(assignment, [Essay(student=ann, text=text, **named)], [[bo]])
    factories.give_grade(essay, 4)
    script = grade(hand_in(exam, ["It tilts, says Ann Quill.", "It is far."], ann), 3, 1)
    hand_in(exam, ["It tilts, says Bo Inkwell.", "It is far."], bo)
    places = (
        {"assignment_id": assignment.pk, "essay_id": essay.pk},
        {"exam_id": exam.pk, "assignment_id": exam.pk, "script_id": script.pk},
        {"assignment_id": exam.questions[0].pk, "essay_id": answers_of(script)[0].pk},
    )
    browser, program = signed_in(course.instructor), Caller(course.instructor).client
    naming = {
        operation or resolve(url).url_name
        for url, operation in roads("instructor", places).items()
        if TELLING.search(read(program if operation else browser, url)[0])
    }
    assert naming == NAMING


@pytest.mark.parametrize("member", ["student", "partner"])
def test_every_name_and_id_of_every_author_is_hidden(member):
    assignment = factories.make_assignment(hide_names=True)
    user = factories.make_user("Cy Nib", email="cy@example.edu", former_names=["Di Blot"])
    known = Student.objects.create(
        course=assignment.course,
        user=user,
        name="Ann Quill",
        other_names=["Bo Inkwell"],
        external_id="S-4471",
        other_ids=[["canvas", "90210"]],
        email="aq@example.edu",
    )
    other = assignment.course.students.create(name="Sample Student")
    first, partner = (known, other) if member == "student" else (other, known)
    told = ["Ann Quill", "Bo Inkwell", "Cy Nib", "Di Blot", "S-4471", "90210"]
    told += ["aq@example.edu", "cy@example.edu"]
    text = f"The axis is tilted, as we all know, say {' or '.join(told)} today."
    [essay] = storing.store(assignment, [Essay(student=first, text=text)], [[partner]])
    hidden = re.sub("|".join(told), "[name hidden]", text)
    assert anonymity.text_shown(Essay.objects.get(pk=essay.pk)) == hidden
