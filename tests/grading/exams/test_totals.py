"""Releasing an exam's totals: blanks, the gate, corrections, reviews, and every road out."""

import csv
import json
from contextlib import suppress
from io import StringIO
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.urls import reverse
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from grading.models import Essay, Grade, Release, Role, State, Student
from grading.services.base import coursework, essay_state
from grading.services.essays import adjustments, attempts
from grading.services.exams import answer_results, blanks, reviews, setting
from grading.services.marks import releases, student_marks
from grading.services.privacy import erasure, erasure_preview, personal_data
from lsa_core import InputError
from lsa_core.scale import Scale
from tests.grading.exams.sitting import ANSWERS, answers_of, fresh, grade, hand_in, make_exam
from tests.grading.factories import give_grade, instructor_of, make_course, make_member
from tests.grading.roads import Roads, signed_in

pytestmark = pytest.mark.django_db


def release_all(exam, **which):
    token = releases.preview(exam, **which).token
    return releases.release_all(exam, token=token, by=instructor_of(exam), **which)


def confirm_blanks(exam):
    by = instructor_of(exam)
    token = blanks.token_of(blanks.waiting(exam, by).values_list("pk", flat=True))
    return blanks.confirm(exam, token=token, by=by)


def total_of(script):
    mark = student_marks.of(coursework.of(fresh(script).assignment, script.student_id))
    return mark and mark.value


def parts_of(script):
    marks = (part.result.mark for part in answer_results.of(fresh(script)))
    return [mark and mark.point.value for mark in marks]


def sat(exam, *grades, name="Ada Sample", **entry):
    user = make_member(exam.course, name=name)
    return user, grade(hand_in(exam, student=user.students.get()), *grades, **entry)


def test_a_total_goes_out_only_when_every_answer_may_and_a_blank_is_confirmed():
    exam = make_exam()
    whole, half = grade(hand_in(exam), 3, 1.5), grade(hand_in(exam), 2)
    blank = grade(hand_in(exam, [ANSWERS[0], " \n"]), 1)
    assert sorted(release_all(exam).left_out) == [
        (1, "waiting for a grade on question 2"),
        (1, "with a blank answer that is not confirmed as zero"),
    ]
    with pytest.raises(InputError, match="Question 2 needs"):
        releases.release_one(half, by=instructor_of(exam))
    assert (total_of(whole), total_of(half), parts_of(half)) == (4.5, None, [None, None])
    assert not answers_of(blank)[1].listed
    assert (confirm_blanks(exam), confirm_blanks(exam)) == (1, 0)
    release_all(exam)
    assert (total_of(blank), parts_of(blank)) == (1, [1, 0])
    assert not answers_of(blank)[1].grade.teaches


def test_blanks_that_came_after_the_list_are_not_confirmed_with_it():
    exam = make_exam()
    seen = answers_of(hand_in(exam, ANSWERS[:1]))[1]
    hand_in(exam, ANSWERS[:1])
    with pytest.raises(InputError, match="changed"):
        blanks.confirm(exam, token=blanks.token_of([seen.pk]), by=instructor_of(exam))
    assert not Grade.objects.exists()


def test_no_single_question_is_released_or_withdrawn():
    exam = make_exam()
    answer, by = answers_of(grade(hand_in(exam), 3, 1))[0], instructor_of(exam)
    with pytest.raises(InputError, match="never alone"):
        releases.release_one(answer, by=by)
    with pytest.raises(InputError, match="never alone"):
        release_all(answer.assignment)
    assert not Release.objects.exists()
    release_all(exam)
    with pytest.raises(InputError, match="never alone"):
        releases.withdraw(answer.assignment, by=by)
    with pytest.raises(InputError, match="Withdraw them"):
        setting.change(exam, {}, removed=[answer.assignment_id])
    assert releases.withdraw(exam, by=by) == 1
    assert not Release.objects.filter(withdrawn_at=None).exists()


def test_a_new_comment_on_one_answer_outdates_the_total_and_spoils_an_older_preview():
    exam = make_exam()
    script = grade(hand_in(exam), 3, 1)
    token = releases.preview(exam).token
    grade(script, None, 2)
    with pytest.raises(InputError, match="changed after this preview"):
        releases.release_all(exam, token=token, by=instructor_of(exam))
    release_all(exam)
    assert grade(script, 3, comment="Clear.").outdated
    release_all(exam, only_outdated=True)
    script = fresh(script)
    assert (script.outdated, script.release.comment) == (False, "Question 1: Clear.")


def test_one_request_is_answered_by_question_and_goes_out_when_the_last_is_answered():
    exam = make_exam()
    user, script = sat(exam, 1, 1)
    release_all(exam)
    asked = [question.pk for question in exam.questions]
    for _ in range(2):
        reviews.ask(script, asked, "Please look again.")
    with pytest.raises(InputError, match="already asked"):
        reviews.ask(script, asked[:1], "And again.")
    assert fresh(script).state == State.REQUESTED
    grade(script, 3, reply="You were right.")
    page = reverse("exam_result", args=[script.pk])
    assert (total_of(script), parts_of(script)) == (2, [1, 1])
    assert "You were right." not in signed_in(user).get(page).text
    grade(script, None, 0.5, reply="Less than I thought.")
    shown = signed_in(user).get(page).text
    assert (total_of(script), shown.count("Please look again.")) == (3.5, 1)
    assert "Question 1: You were right." in shown


def test_a_reply_does_not_carry_out_another_grade_that_no_instructor_has_released():
    exam = make_exam()
    assistant = make_member(exam.course, Role.ASSISTANT)
    _, script = sat(exam, 1, 1, by=assistant)
    release_all(exam)
    reviews.ask(script, [exam.questions[0].pk], "Please look again.")
    grade(script, None, 2, by=assistant)
    assert grade(script, 3, reply="Yes.").outdated
    assert total_of(script) == 2


def test_the_table_has_the_total_and_each_questions_mark():
    exam = make_exam()
    sat(exam, 3, 0.5, comment="Good.")
    release_all(exam)
    file = signed_in(instructor_of(exam)).get(reverse("export_csv", args=[exam.pk])).getvalue()
    [row] = csv.DictReader(StringIO(file.decode("utf-8-sig")))
    wanted = ("mark", "given by", "question 1 mark", "question 2 mark", "question 2 comment")
    assert [row[name] for name in wanted] == ["3.5", "person", "3", "0.5", "Good."]


def test_the_download_has_a_students_answers_and_erasure_takes_them_all():
    exam = make_exam()
    user, _ = sat(exam, 3, 0.5)
    other = hand_in(exam)

    def marks():
        essays = json.loads(ZipFile(personal_data.archive(user)).read("data.json"))["essays"]
        return [one["result"]["mark"] and one["result"]["mark"]["point"]["value"] for one in essays]

    assert marks() == [None] * 3
    release_all(exam)
    assert marks() == [3.5, 3, 0.5]
    theirs = Student.objects.filter(user=user)
    assert erasure_preview.of_students(theirs).essays == 1
    erasure.erase_students(theirs)
    assert set(Essay.objects.all()) == {other, *answers_of(other)}


def test_a_copy_is_closed_and_has_the_questions_with_their_graded_answers_as_examples():
    exam = make_exam(prompt="Answer both.")
    sat(exam, 3, 0.5)
    course = make_course()
    made = setting.copy(exam, course, title="Next year", by=course.instructor)
    assert (made.is_open, made.prompt, made.scale) == (False, "Answer both.", Scale(0, 5, 0.5))
    assert [(q.title, q.essays.get(student=None).grade.value) for q in made.questions] == [
        ("Next year: question 1", 3),
        ("Next year: question 2", 0.5),
    ]
    assert not made.essays.exists()


ACTIONS = (
    *("hand_in", "regrade", "regrade", "grade_all", "grade_all", "release_all", "release_all"),
    *("blanks", "penalise", "excuse", "excuse", "choose", "release_one", "withdraw"),
)


def act(action, number, exam):
    """Returns the scripts whose totals it released."""
    by, scripts = instructor_of(exam), list(exam.essays.order_by("pk"))
    script = scripts[number % len(scripts)]
    work = coursework.of(exam, script.student_id)
    if action == "hand_in":
        hand_in(exam, [f"Attempt {number}.", "" if number % 2 else "More."], script.student)
    elif action == "regrade":
        give_grade(answers_of(script)[number // 3 % 2], number % 3)
    elif action == "grade_all":
        grade(script, number % 4, number % 5 / 2)
    elif action == "blanks":
        confirm_blanks(exam)
    elif action == "penalise":
        adjustments.adjust(exam, script.student, by=by, penalty=1.5, excused=work.excused)
    elif action == "excuse":
        penalty, excused = work.penalty, not work.excused
        adjustments.adjust(exam, script.student, by=by, penalty=penalty, excused=excused)
    elif action == "choose":
        attempts.choose(script)
    elif action == "withdraw":
        releases.withdraw(exam, [script.pk], by=by)
    elif action == "release_one":
        return [releases.release_one(script, by=by).essay_id]
    elif action == "release_all":
        return release_all(exam).essay_ids
    return []


@settings(max_examples=4, deadline=None, derandomize=True, phases=[Phase.generate])
@given(st.permutations(ACTIONS), st.lists(st.integers(0, 59), min_size=14, max_size=14))
def test_whatever_happens_every_road_gives_one_total_which_is_the_sum_shown(actions, numbers):
    with transaction.atomic():
        exam = make_exam()
        users = [sat(exam, 2, 1, name=name)[0] for name in ("Ada Sample", "Ben Example")]
        roads = Roads(exam, users)
        for action, number in zip(actions, numbers, strict=True):
            with suppress(InputError):
                for script in Essay.objects.filter(pk__in=act(action, number, exam)):
                    assert parts_of(script) == [one.grade.value for one in answers_of(script)]
            expected = {}
            for work, mark in student_marks.of_class(exam):
                script = Essay.objects.get(pk=mark.essay_id)
                expected[script.student.name] = max(0, sum(parts_of(script)) - mark.penalty)
                assert mark.value == expected[script.student.name], work
            for script in exam.essays.all():
                for answer in answers_of(script):
                    assert answer.counts == script.counts
                    assert bool(answer.release_id) == bool(script.release_id)
            if action in ("release_all", "excuse"):
                assert roads.marks() == expected
            derived = Essay.objects.order_by("pk").values_list(*essay_state.DERIVED)
            before = list(derived)
            essay_state.refresh(exam)
            assert list(derived.all()) == before
        transaction.set_rollback(True)


def test_an_instructors_reply_does_not_carry_out_an_assistants_on_another_question():
    exam = make_exam()
    assistant = make_member(exam.course, Role.ASSISTANT)
    _, script = sat(exam, 1, 1, by=assistant)
    release_all(exam)
    reviews.ask(script, [question.pk for question in exam.questions], "Please look again.")
    grade(script, None, 2, by=assistant, reply="I agree.")
    grade(script, 3, reply="So do I.")
    assert total_of(script) == 2
    release_all(exam)
    assert total_of(script) == 5
