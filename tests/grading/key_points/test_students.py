"""What a student is shown of the key points, and when."""

import json
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.urls import reverse
from django.utils import timezone

from grading.models import Assignment, Course, Platform, PlatformCourse
from grading.services.assignments import key_editing
from grading.services.assignments.key_editing import EditedKey, EditedPoint
from grading.services.essays import adjustments
from grading.services.exports import word_files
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

DAY = timedelta(days=1)


def own_answer(assignment, text=OSMOSIS):
    return checked_answer(assignment, text, make_member(assignment.course))


def release(answer):
    releases.release_one(answer, by=instructor_of(answer.assignment))


def shown(answer):
    return results.result_of(
        student_marks.as_seen_by(fresh(answer), answer.student.user)
    ).key_points


def word_files_of(assignment):
    with word_files.archive(assignment) as file, ZipFile(file) as files:
        documents = [ZipFile(BytesIO(files.read(name))) for name in files.namelist()]
    return "".join(each.read("word/document.xml").decode() for each in documents)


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
    # Only in practice does sharing show them before a release.
    key = {"shared": not practice, "model_answer": "The secret model answer."}
    assignment = keyed_assignment(key=key, practice=practice, is_open=False)
    answer = own_answer(assignment)
    tick(answer, "ynn")
    assert not any(SALT in road for road in every_road(client, answer))
    release(answer)
    roads = every_road(client, answer)
    assert [SALT in road for road in roads] == [True, True, True, False, False]
    assert not any("secret" in road for road in roads)
    releases.withdraw(assignment, by=instructor_of(assignment))
    assert not any(SALT in road for road in every_road(client, answer))


def test_a_mark_goes_out_without_its_points_while_a_classmate_can_hand_in(client):
    assignment = keyed_assignment(due_at=timezone.now() - DAY, accepts_late=False)
    answer, by = own_answer(assignment), instructor_of(assignment)
    classmate = make_member(assignment.course).students.get()
    adjustments.adjust(assignment, classmate, by=by, due_at=timezone.now() + DAY)
    tick(answer, "ynn", comment="Say why it leaves.")
    release(answer)

    def roads():
        client.force_login(by)
        sheets = client.get(reverse("feedback_sheets", args=[assignment.pk])).text
        return [*every_road(client, answer)[:3], sheets, word_files_of(assignment)]

    before = roads()
    assert all("Say why it leaves." in road and SALT not in road for road in before)
    assert "once nobody can hand in" in before[0]
    change_key(assignment, shared=True)
    assert all(SALT in road for road in roads())
    change_key(assignment, shared=False)
    assert not shown(answer)
    adjustments.adjust(assignment, classmate, by=by, due_at=timezone.now() - DAY / 2)
    assert all(SALT in road for road in roads())


def test_the_points_wait_for_a_last_attempt_an_extra_one_and_an_invited_draft():
    assignment = keyed_assignment(attempts=2)
    answer, by = own_answer(assignment), instructor_of(assignment)
    tick(answer, "ynn")
    release(answer)
    assert not shown(answer)
    latest = checked_answer(assignment, SALT, answer.student.user)
    assert shown(answer)
    adjustments.adjust(assignment, answer.student, by=by, extra_attempts=1)
    assert not shown(answer)
    adjustments.adjust(assignment, answer.student, by=by, extra_attempts=0)
    assert shown(answer)
    assignment.essays.filter(pk=latest.pk).update(invited=True)
    assert not shown(answer)


def test_a_missed_point_has_its_passage_only_from_a_shared_reading(client):
    assignment = keyed_assignment([*POINTS, EditedPoint(MYTH, -1)], is_open=False)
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
    assignment = keyed_assignment(is_open=False)
    answer = own_answer(assignment)
    tick(answer, "ynn")
    release(answer)
    before = shown(answer)
    assert before
    change_key(assignment, EditedPoint(MYTH), changed={0: {"worth": 2}, 1: None})
    assert shown(answer) == before


@pytest.mark.parametrize(("grade", "ticks"), [(1, ["made", "missing", "missing"]), (3, [None] * 3)])
def test_a_plain_grade_goes_with_suggested_ticks_only_if_they_come_to_it(grade, ticks):
    answer = own_answer(keyed_assignment(is_open=False))
    give_grade(answer, grade)
    release(answer)
    assert [(p.status, p.automatic) for p in shown(answer)] == [(t, bool(t)) for t in ticks]
    result = results.result_of(student_marks.as_seen_by(fresh(answer), answer.student.user))
    assert ("graded as a whole" in result.key_points_note) == (not any(ticks))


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
    exam = make_exam(attempts=1)
    student = make_member(exam.course)
    key_editing.save(exam.questions[0], EditedKey(POINTS[:2], fit_scale=True))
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
    latecomer = make_member(exam.course)
    assert SALT not in client.get(page).text
    assert SALT not in word_files_of(exam)
    hand_in(exam, student=latecomer.students.get())
    assert SALT in word_files_of(exam)
    change_key(first.assignment, changed={1: None})
    script = fresh(script)
    assert (script.release.value, script.mark, script.outdated) == (2, 3, True)


@pytest.mark.parametrize("is_exam", [False, True])
def test_the_release_page_says_what_happens_while_someone_could_still_use_the_key(client, is_exam):
    whole = make_exam() if is_exam else keyed_assignment(is_open=True)
    if is_exam:
        key_editing.save(whole.questions.first(), EditedKey(POINTS))
    make_member(whole.course)
    client.force_login(instructor_of(whole))
    page = reverse("release", args=[whole.pk])
    assert "1 student can still hand in an answer, so released marks go" in client.get(page).text
    change_key(whole.questions.first() if is_exam else whole, shared=True)
    assert "that you have shared, and 1 student can still hand in" in client.get(page).text
    whole.is_open = False
    whole.save()
    assert "can still hand in" not in client.get(page).text


@pytest.mark.parametrize("way_in", ["link", "platform"])
def test_the_points_wait_for_students_who_have_no_account_yet(client, way_in):
    assignment = keyed_assignment(attempts=1)
    answer, by, course = own_answer(assignment), instructor_of(assignment), assignment.course
    tick(answer, "ynn")
    release(answer)
    assert shown(answer)
    if way_in == "link":
        Course.objects.update(join_token="sample")
    else:
        platform = Platform.objects.create(origins=[], deployment_ids=[])
        PlatformCourse.objects.create(platform=platform, course=course)
    assert not shown(answer)
    client.force_login(by)
    page = client.get(reverse("release", args=[assignment.pk]))
    assert "A student who has yet to join can still hand in" in page.text

    Assignment.objects.update(due_at=timezone.now() - DAY, accepts_late=False)
    assert shown(answer)
    listed = course.students.create(name="Sample Latecomer")
    adjustments.adjust(assignment, listed, by=by, due_at=timezone.now() + DAY)
    assert not shown(answer)


def test_a_class_with_no_accounts_gets_its_points_on_paper():
    assignment = keyed_assignment()
    Course.objects.update(join_token="sample")
    tick(answer := checked_answer(assignment, OSMOSIS), "ynn")
    release(answer)
    assert SALT in word_files_of(fresh(answer).assignment)
