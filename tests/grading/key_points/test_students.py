"""What a student is shown of the key points, and when."""

import json
from zipfile import ZipFile

import pytest
from django.urls import reverse

from grading.services.assignments import key_editing
from grading.services.assignments.key_editing import Draft, Point
from grading.services.marks import releases, results, student_marks
from grading.services.privacy import personal_data
from tests.grading.api_client import Caller
from tests.grading.exams.sitting import answers_of, fresh, hand_in, make_exam
from tests.grading.factories import give_grade, instructor_of, make_member, run_jobs
from tests.grading.key_points.keyed import (
    MYTH,
    ON_SALT,
    OSMOSIS,
    POINTS,
    SALT,
    add_reading,
    change_key,
    checked_answer,
    keyed_assignment,
    tick,
)

pytestmark = pytest.mark.django_db


def own_answer(assignment, text=OSMOSIS):
    return checked_answer(assignment, text, make_member(assignment.course))


def release(answer):
    releases.release_one(answer, by=instructor_of(answer.assignment))


def shown(answer):
    return results.result_of(
        student_marks.as_seen_by(fresh(answer), answer.student.user)
    ).key_points


def every_road(client, answer):
    user, assignment = answer.student.user, answer.assignment
    client.force_login(user)
    api = Caller(user)
    return [
        client.get(reverse("result", args=[answer.pk])).text,
        json.dumps(api("GET", f"submissions/{answer.pk}")),
        ZipFile(personal_data.archive(user)).read("data.json").decode(),
        client.get(reverse("student_assignment", args=[assignment.pk])).text,
        json.dumps(api("GET", f"assignments/{assignment.pk}")),
    ]


@pytest.mark.parametrize("practice", [False, True])
def test_no_road_has_a_point_before_the_release_or_after_its_withdrawal(client, practice):
    # Sharing is for practice alone.
    key = {"shared": not practice, "model_answer": "The secret model answer."}
    assignment = keyed_assignment(key=key, practice=practice)
    answer = own_answer(assignment)
    tick(answer, "ynn")
    assert not any(SALT in road for road in every_road(client, answer))
    release(answer)
    roads = every_road(client, answer)
    assert [SALT in road for road in roads] == [True, True, True, False, False]
    assert not any("secret" in road for road in roads)
    releases.withdraw(assignment, by=instructor_of(assignment))
    assert not any(SALT in road for road in every_road(client, answer))


def test_a_missed_point_has_its_passage_only_from_a_shared_reading(client):
    assignment = keyed_assignment([*POINTS, Point(MYTH, -1)])
    add_reading(assignment, f"{SALT} Kept from students, with all that it says.", staff_only=True)
    reading = add_reading(assignment)
    answer = own_answer(assignment)
    tick(answer, "ynnn")
    release(answer)
    made, missed, unexplained = shown(answer)
    assert (made.status, made.sentence, made.automatic) == ("made", OSMOSIS, False)
    assert (missed.explanation.section, missed.explanation.text) == ("Solutions", ON_SALT)
    assert unexplained.explanation is None
    client.force_login(instructor_of(assignment))
    assert ON_SALT in client.get(reverse("feedback_sheets", args=[assignment.pk])).text

    reading.staff_only = True
    reading.save()
    assert not any(point.explanation for point in shown(answer))


def test_a_release_keeps_the_points_as_they_were():
    assignment = keyed_assignment()
    answer = own_answer(assignment)
    tick(answer, "ynn")
    release(answer)
    before = shown(answer)
    change_key(assignment, Point(MYTH), changed={0: {"worth": 2}, 1: None})
    assert shown(answer) == before


@pytest.mark.parametrize(("grade", "ticks"), [(1, ["made", "missing", "missing"]), (3, [None] * 3)])
def test_a_plain_grade_goes_with_suggested_ticks_only_if_they_come_to_it(grade, ticks):
    answer = own_answer(keyed_assignment())
    give_grade(answer, grade)
    release(answer)
    assert [(p.status, p.automatic) for p in shown(answer)] == [(t, bool(t)) for t in ticks]


def test_shared_points_come_at_once_and_give_no_unreleased_tick_away():
    answer = own_answer(keyed_assignment(key={"shared": True}, practice=True))
    before, found = shown(answer), fresh(answer).suggested_ticks.findings
    assert [(point.status, point.automatic) for point in before[:2]] == [
        ("made", True),
        ("missing", True),
    ]
    tick(answer, "nyy")
    run_jobs()
    assert (shown(answer), fresh(answer).suggested_ticks.findings) == (before, found)


def test_an_exams_question_has_its_points_and_its_total_follows_them(client):
    exam = make_exam()
    student = make_member(exam.course)
    key_editing.save(exam.questions[0], Draft(POINTS[:2], fit_scale=True))
    script = hand_in(exam, [OSMOSIS, "The days are short."], student.students.get())
    run_jobs()
    first, second = answers_of(script)
    tick(first, "yn")
    give_grade(second, 1)
    client.force_login(student)
    page = reverse("exam_result", args=[script.pk])
    assert SALT not in client.get(page).text
    release(fresh(script))
    assert SALT in client.get(page).text
    change_key(first.assignment, changed={1: None})
    script = fresh(script)
    assert (script.release.value, script.mark, script.outdated) == (2, 3, True)


@pytest.mark.parametrize("is_exam", [False, True])
def test_the_release_page_warns_while_someone_could_still_use_the_key(client, is_exam):
    whole = make_exam() if is_exam else keyed_assignment(is_open=True)
    if is_exam:
        key_editing.save(whole.questions.first(), Draft(POINTS))
    make_member(whole.course)
    client.force_login(instructor_of(whole))
    page = reverse("release", args=[whole.pk])
    assert "1 student can still hand in" in client.get(page).text
    whole.is_open = False
    whole.save()
    assert "can still hand in" not in client.get(page).text
