"""Storing scripts, and what passes between a script and its answers."""

from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from grading.models import Essay, State, Student
from grading.services.essays import adjustments, attempts, authors, storing
from grading.services.exams import scripts, setting
from grading.services.exports import class_exports
from grading.services.people import joining
from grading.services.privacy import personal_data
from lsa_core import InputError
from lsa_core.scale import Scale
from tests.grading.exams.sitting import (
    ANSWERS,
    answers_of,
    by_question,
    fresh,
    grade,
    hand_in,
    make_exam,
)
from tests.grading.factories import instructor_of, make_essay, make_member

pytestmark = pytest.mark.django_db


def counted(script):
    return [essay.counts for essay in (fresh(script), *answers_of(script))]


def test_a_script_has_a_total_only_once_every_answer_has_a_mark():
    exam = make_exam()
    assert exam.scale == Scale(0, 5, 0.5)
    script = grade(hand_in(exam), 3)
    assert (script.state, script.mark) == (State.WAITING, None)
    script = grade(script, None, 1.5)
    assert (script.state, script.mark) == (State.GRADED, 4.5)


def test_one_graded_answer_keeps_the_whole_attempt_counting_until_staff_choose():
    exam = make_exam()
    first = hand_in(exam)
    second = hand_in(exam, ["Another.", "And another."], first.student)
    assert (counted(first), counted(second)) == ([False] * 3, [True] * 3)
    grade(first, 2)
    assert (counted(first), counted(second)) == ([True] * 3, [False] * 3)
    assert fresh(second).awaits_choice
    attempts.choose(answers_of(second)[1])
    assert (counted(first), counted(second)) == ([False] * 3, [True] * 3)


def test_extensions_and_excusals_are_for_the_exam_and_reach_every_answer():
    exam = make_exam(due_at=timezone.now() - timedelta(days=1))
    script, by = hand_in(exam), instructor_of(exam)
    assert [answer.late for answer in answers_of(script)] == [True, True]
    later = timezone.now() + timedelta(days=1)
    adjustments.adjust(exam, script.student, by=by, due_at=later, excused=True)
    assert {(one.late, one.state) for one in answers_of(script)} == {(False, State.EXCUSED)}
    with pytest.raises(InputError, match="whole exam"):
        adjustments.adjust(exam.questions[0], script.student, by=by, penalty=1)


def test_no_single_answer_can_be_added_deleted_or_given_to_another_student():
    exam = make_exam()
    answer = answers_of(hand_in(exam))[0]
    for target in (exam, answer.assignment):
        with pytest.raises(InputError, match="whole exam"):
            make_essay(target)
    with pytest.raises(InputError, match="whole attempt"):
        storing.remove_one(answer)
    with pytest.raises(InputError, match="whole attempt"):
        authors.change(answer, [answer.student], by=instructor_of(exam))
    assert make_essay(answer.assignment, student=None).script is None


def test_answers_follow_their_script_to_another_student_and_when_it_is_deleted():
    exam = make_exam()
    script, other, third = grade(hand_in(exam), 1, 1), hand_in(exam), hand_in(exam)
    authors.change(script, [other.student], by=instructor_of(exam))
    kept = joining.join(other.student, third.student)
    assert set(Essay.objects.values_list("student", flat=True)) == {kept.pk}
    assert (counted(script), counted(other), fresh(script).mark) == ([True] * 3, [False] * 3, 2)
    storing.remove_one(script)
    assert Essay.objects.count() == 6
    assert counted(third) == [True] * 3


def test_questions_can_be_added_reordered_and_removed_after_answers_came_in():
    exam = make_exam()
    script = grade(hand_in(exam), 3, 1.5)
    first, second = (setting.EditedQuestion(q.prompt, q.scale, q.pk) for q in exam.questions)
    setting.change(
        exam, {"title": "Final"}, [setting.EditedQuestion("New", Scale(0, 4)), second, first]
    )
    assert [(q.title, q.scale_high) for q in exam.questions] == [
        ("Final: question 1", 4),
        ("Final: question 2", 2),
        ("Final: question 3", 3),
    ]
    assert (answers_of(script)[0].text, fresh(script).mark) == ("", None)
    moved = f"Question 1\n\nQuestion 2\n\n{ANSWERS[1]}\n\nQuestion 3\n\n{ANSWERS[0]}"
    assert fresh(script).text == moved
    setting.change(exam, {}, [first], [second.id, exam.questions[0].pk])
    exam.refresh_from_db()
    assert (exam.scale, fresh(script).mark, fresh(script).state) == (Scale(0, 3), 3, State.GRADED)


def test_a_removed_questions_answers_leave_the_export_and_the_download_but_the_receipt_holds():
    exam = make_exam()
    user = make_member(exam.course)
    script = hand_in(exam, student=user.students.get())
    setting.change(exam, {}, removed=[exam.questions[0].pk])
    for archive in (class_exports.essays_archive(exam), personal_data.archive(user)):
        with archive, ZipFile(archive) as files:
            held = "".join(files.read(name).decode() for name in files.namelist())
        assert ANSWERS[0] not in held
        assert f"Question 1\n\n{ANSWERS[1]}" in held
    assert (fresh(script).digest, fresh(script).word_count) == (script.digest, 5)


def test_storing_ten_times_the_scripts_takes_no_more_queries():
    def queries(count):
        exam = make_exam()
        students = Student.objects.bulk_create(Student(course=exam.course) for _ in range(count))
        texts = by_question(exam, ["An answer.", ""])
        with CaptureQueriesContext(connection) as made:
            scripts.store(exam, [scripts.NewScript(Essay(student=one), texts) for one in students])
        return len(made)

    assert queries(10) == queries(1)
