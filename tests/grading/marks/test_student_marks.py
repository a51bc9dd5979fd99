"""What a student's mark is when things change after grading, alone or in a group."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from grading.models import Essay, NearCopy, Release, State
from grading.services.base import locks
from grading.services.essays import adjustments, attempts, groups, review_requests, storing
from grading.services.exports import gradebooks
from grading.services.marks import dashboard, next_step, releases
from lsa_core import InputError
from lsa_core.files.gradebooks import read_gradebook
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.factories import give_grade, make_assignment, make_essay, run_jobs, sample_rows
from tests.grading.roads import Roads, signed_in
from tests.grading.simultaneous import at_once

pytestmark = pytest.mark.django_db

ADA, BEN = "Ada Sample", "Ben Example"


class Room:
    def __init__(self, assignment=None, **fields):
        self.assignment = assignment or make_assignment(**fields)
        self.by = factories.instructor_of(self.assignment)
        users = [factories.make_member(self.assignment.course, name=name) for name in (ADA, BEN)]
        self.students = {user.name: user.students.get() for user in users}
        self.roads = Roads(self.assignment, users)
        self.marks, self.staff = self.roads.marks, self.roads.staff

    def hand_in(self, *names, text="A short sample essay.", grade=None, **fields):
        first, *partners = (self.students[name] for name in names)
        [essay] = storing.store(
            self.assignment, [Essay(student=first, text=text, **fields)], [partners]
        )
        if grade:
            give_grade(essay, grade)
        return Essay.objects.get(pk=essay.pk)

    def release(self):
        token = releases.preview(self.assignment).token
        return releases.release_all(self.assignment, token=token, by=self.by)

    def adjust(self, name, **terms):
        adjustments.adjust(self.assignment, self.students[name], by=self.by, **terms)

    def url(self, name):
        return reverse(name, args=[self.assignment.pk])

    def page(self, name):
        return self.staff.get(self.url(name)).text

    def result(self, name, essay):
        return self.roads.clients[name].get(reverse("result", args=[essay.pk])).text


def test_a_released_grade_counts_until_staff_choose_the_later_attempt():
    room = Room(factories.trained_assignment(verdict="ready"))
    first = room.hand_in(ADA, grade=2)
    room.release()
    second = room.hand_in(ADA, text=sample_rows()[30]["text"])
    run_jobs()
    assert (room.release().essay_ids, room.marks()) == ([], {ADA: 2})
    assert "1 revised draft came in" in room.page("assignment")
    assert "Your mark is <strong>2" in room.result(ADA, second)
    assert "Keep attempt 1" in room.staff.get(second.get_absolute_url()).text
    attempts.choose(first)
    assert "draft came in" not in room.page("assignment")
    attempts.choose(second)
    give_grade(second, 5)
    assert room.marks() == {ADA: 2}
    room.release()
    assert room.marks() == {ADA: 5}


def test_the_mark_last_given_stands_until_the_attempt_that_counts_is_released():
    room = Room()
    for grade in (2, 5, 3):
        attempts.choose(room.hand_in(ADA, grade=grade))
        room.release()
    attempts.choose(room.hand_in(ADA, grade=6))
    assert room.marks() == {ADA: 3}


def test_in_practice_the_latest_attempt_counts_whatever_was_graded():
    room = Room(practice=True)
    room.hand_in(ADA, grade=2)
    second = room.hand_in(ADA)
    assert (second.counts, second.awaits_choice) == (True, False)


def test_a_released_score_stands_when_a_classmate_copies_it_and_staff_are_told():
    room = Room(factories.trained_assignment(verdict="ready"))
    text = max((row["text"] for row in sample_rows()[24:]), key=len)
    room.hand_in(ADA, text=text)
    run_jobs()
    room.release()
    before = room.marks()
    room.hand_in(BEN, text=text)
    run_jobs()
    room.release()
    assert list(before) == [ADA]
    assert room.marks() == before
    assert "stands until a person grades this essay" in room.page("exports")


def test_one_step_corrects_outdated_marks_and_releases_nothing_else():
    room = Room()
    essay = room.hand_in(ADA, grade=4)
    room.release()
    room.hand_in(BEN, grade=3)
    give_grade(essay, 6)
    room.adjust(ADA, penalty=1)
    for page in ("assignment", "dashboard", "exports", "feedback_sheets"):
        assert "4 would become 5 (6 less a penalty)" in room.page(page)
    token = releases.preview(room.assignment, only_outdated=True).token
    assert token in room.page("exports")
    pressed = {"token": token, "only_outdated": "", "next": "//elsewhere.test"}
    answer = room.staff.post(room.url("release"), pressed)
    assert (answer.url, room.marks()) == (room.url("assignment"), {ADA: 5})
    assert "is out of date" not in room.page("exports")


def test_an_excusal_hides_a_released_mark_until_it_is_lifted():
    room = Room()
    essay = room.hand_in(ADA, grade=4)
    room.release()
    room.adjust(ADA, excused=True)
    assert room.marks() == {}
    assert "Your mark" not in room.result(ADA, essay)
    room.adjust(ADA)
    assert room.marks() == {ADA: 4}


@pytest.mark.parametrize("remedy", ["count the first", "extend"])
def test_a_late_penalty_lapses_once_what_counts_is_on_time(remedy):
    now = timezone.now()
    room = Room(due_at=now - timedelta(days=1))
    on_time = room.hand_in(ADA, grade=5, submitted_at=now - timedelta(days=2))
    room.hand_in(ADA, grade=5)
    room.adjust(ADA, penalty=2)
    room.release()
    assert room.marks() == {ADA: 3}
    if remedy == "extend":
        room.adjust(ADA, penalty=2, due_at=now + timedelta(days=1))
    else:
        attempts.choose(on_time)
    assert "3 would become 5<" in room.page("assignment")
    room.release()
    assert room.marks() == {ADA: 5}


def test_the_button_and_its_receipt_name_the_mark_given_or_nothing_is_released():
    room = Room()
    essay = room.hand_in(ADA, grade=6)
    room.adjust(ADA, penalty=1)
    named, url = "5 (6 less a penalty)", reverse("release_essay", args=[essay.pk])
    assert f"Release the grade {named}" in room.staff.get(essay.get_absolute_url()).text
    room.staff.post(url, {"mark": 6, "named": "6"})
    assert room.marks() == {}
    answer = room.staff.post(url, {"mark": 6, "named": named}, follow=True)
    assert f"Released {named}." in answer.text


@pytest.mark.parametrize("practice", [False, True])
def test_a_reply_reaches_a_student_who_has_submitted_again(practice):
    room = Room(practice=practice)
    first = room.hand_in(ADA, grade=2)
    room.release()
    review_requests.ask(first, "Please look again.")
    second = room.hand_in(ADA)
    give_grade(first, 4, reply="You were right.")
    course = room.roads.clients[ADA].get(room.assignment.course.get_absolute_url()).text
    assert room.marks() == {ADA: 4}
    assert "You were right." in course
    assert "You were right." in room.result(ADA, second)
    assert "Your mark is <strong>4" in room.result(ADA, second)


@pytest.mark.parametrize(("seconds", "late"), [(5, False), (59.9, False), (60, True)])
def test_all_of_the_due_minute_is_on_time(seconds, late):
    due = timezone.now().replace(second=0, microsecond=0)
    essay = make_essay(make_assignment(due_at=due), submitted_at=due + timedelta(seconds=seconds))
    assert essay.late == late


@pytest.mark.parametrize(("days", "why"), [(None, "no due date"), (3, "would change nothing")])
def test_an_extension_that_changes_nothing_is_refused(days, why):
    room = Room(due_at=days and timezone.now() + timedelta(days=days))
    with pytest.raises(InputError, match=why):
        room.adjust(ADA, due_at=timezone.now() + timedelta(days=1))


def test_the_api_adjusts_a_student_and_chooses_an_attempt_as_the_pages_do():
    room = Room()
    room.hand_in(ADA, grade=2)
    room.release()
    second, call = room.hand_in(ADA, grade=5), Caller(room.by)
    assignment = f"assignments/{room.assignment.pk}"
    address = f"{assignment}/students/{second.student_id}/adjustment"
    assert call("PUT", address, {"penalty": 0.5}, 422)["problems"][0]["place"] == "penalty"
    assert call("PUT", address, {"penalty": 1}) == call("GET", address)
    assert [row["id"] for row in call.every(f"{assignment}/essays", show="later")] == [second.pk]
    assert call("POST", f"essays/{second.pk}/count")["outdated"]
    token = call("GET", f"{assignment}/release", query={"only_outdated": True})["token"]
    call("POST", f"{assignment}/release", {"token": token, "only_outdated": True})
    assert room.marks() == {ADA: 4}


def test_the_overview_offers_only_the_release_that_the_preview_gives():
    assignment = factories.trained_assignment(verdict="ready")
    first, second = factories.scored_essays(assignment, 2)
    first.assessments.update(learned_from=True)
    assert next_step.situation(
        assignment, factories.instructor_of(assignment)
    ).preview.essay_ids == [second.pk]
    second.assessments.update(learned_from=True)
    assert next_step.situation(assignment, factories.instructor_of(assignment)).step == "mark"


def test_a_gradebook_takes_released_marks_and_offers_to_release_the_others():
    room = Room()
    room.hand_in(ADA, grade=3)
    file = f"Student,ID,Section,Sample essay (1)\nPoints Possible,,,6\n{ADA},1,A,\n".encode()
    url = room.url("fill_gradebook")
    before = room.staff.post(url, {"file": SimpleUploadedFile("a.csv", file)})
    assert (before.context["plan"].changes, before.context["plan"].unreleased) == ([], 1)
    pressed = {"release": "", "token": before.context["preview"].token}
    after = room.staff.post(url, before.context["form"].data | pressed)
    assert [match.new for match in after.context["plan"].changes] == ["+3"]
    assert "Choose it again" in room.staff.get(url, follow=True).text


@pytest.mark.parametrize(
    ("title", "columns", "chosen"),
    [
        ("Seasons essay", ["Midterm exam"], None),
        ("Essay 1", ["Essay 2", "Essay 11"], None),
        ("Essay", ["Essay 2"], None),
        ("Seasons", ["Seasons essay", "Seasons quiz"], None),
        ("Seasons", ["Midterm exam", "Essay: seasons"], "Essay: seasons"),
        ("Essay 1", ["Essay 1 draft", "essay 1"], "essay 1"),
    ],
)
def test_a_gradebook_column_is_preselected_only_by_its_title(title, columns, chosen):
    header = ",".join(f"{column} ({n})" for n, column in enumerate(columns))
    book = read_gradebook("a.csv", f"Student,ID,Section,{header}\n{ADA},1,A,\n".encode())
    column = gradebooks.column_for(book, make_assignment(title=title))
    assert (column and column.title) == chosen


def test_a_groups_mark_goes_to_each_member_with_their_own_adjustment():
    room = Room()
    essay = room.hand_in(ADA, BEN, grade=5, group_name="Group A")
    room.adjust(BEN, penalty=1)
    assert not dashboard.not_submitted(room.assignment)
    room.release()
    assert room.marks() == {ADA: 5, BEN: 4}
    listed = room.staff.get(reverse("dashboard", args=[room.assignment.pk]))
    assert 'data-label="Released">5 and 4<' in listed.text
    assert Caller(room.by)("GET", f"essays/{essay.pk}")["released"] is None
    assert "penalty of 1" in room.result(BEN, essay)
    assert "penalty" not in room.result(ADA, essay)
    room.adjust(ADA, excused=True)
    assert room.marks() == {BEN: 4}
    asked = room.roads.clients[BEN].post(reverse("result", args=[essay.pk]), {"reason": "Why?"})
    assert (asked.status_code, essay.requests.count()) == (302, 1)


def test_a_member_who_hands_in_alone_is_no_copy_and_has_their_own_mark():
    room, text = Room(), sample_rows()[30]["text"]
    shared, own = room.hand_in(ADA, BEN, text=text), room.hand_in(BEN, text=text, grade=2)
    run_jobs()
    give_grade(shared, 5)
    room.release()
    assert (own.attempt, NearCopy.objects.count()) == (2, 0)
    assert room.marks() == {ADA: 5, BEN: 2}
    assert room.roads.clients[ADA].get(reverse("result", args=[own.pk])).status_code == 404


def test_members_keep_their_own_marks_when_the_group_changes():
    room = Room()
    essay = room.hand_in(ADA, BEN, grade=5)
    room.adjust(BEN, penalty=1)
    room.release()
    ada, ben = (room.students[name].pk for name in (ADA, BEN))
    with locks.locked(room.assignment) as current:
        groups.set_authors(current, essay, [ben, ada], room.by)
        assert room.marks() == {ADA: 5, BEN: 4}
        groups.set_authors(current, essay, [ada], room.by)
        assert room.marks() == {ADA: 5}
        groups.set_authors(current, essay, [ada, ben], room.by)
        assert room.marks() == {ADA: 5}
        room.release()
        groups.leave(current, [ada])
    room.students[ADA].delete()
    assert room.marks() == {BEN: 4}


@pytest.mark.django_db(transaction=True)
def test_release_pressed_twice_at_once_releases_once_and_says_so_twice():
    assignment = make_assignment()
    give_grade(make_essay(assignment), 4)
    url, token = reverse("release", args=[assignment.pk]), releases.preview(assignment).token
    clients = [signed_in(factories.instructor_of(assignment)) for _ in range(2)]
    answers = at_once(*(lambda c=c: c.post(url, {"token": token}, follow=True) for c in clients))
    assert ["Released 1 mark." in answer.text for answer in answers] == [True, True]
    assert Release.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_grade_given_during_a_release_is_never_released_unseen():
    assignment = make_assignment()
    by = factories.instructor_of(assignment)
    essays = [make_essay(assignment) for _ in range(3)]
    for seen in (1, 2, 3, 4, 5):
        for essay in essays:
            give_grade(essay, seen)

        def release(token=releases.preview(assignment).token):  # noqa: B008
            try:
                return releases.release_all(assignment, token=token, by=by)
            except InputError:
                return None

        done, *_ = at_once(release, *(lambda e=e: give_grade(e, 6) for e in essays))
        given = list(Release.objects.filter(withdrawn_at=None).values_list("value", flat=True))
        assert given == ([seen] * 3 if done else [])
        now = set(assignment.essays.values_list("state", "mark", "outdated"))
        assert now == {(State.GRADED, 6, bool(done))}
        releases.withdraw(assignment, by=by)
