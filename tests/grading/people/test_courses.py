from dataclasses import replace

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.hashers import MD5PasswordHasher
from django.db import connection
from django.test import Client

from grading import access
from grading.models import Course, Essay, Role, Student, User
from grading.services.base import throttle
from grading.services.people import courses
from tests.grading.factories import make_assignment, make_course, make_essay, make_member, make_user

pytestmark = pytest.mark.django_db
JOIN = "/join/sample/"


@pytest.fixture
def course():
    return make_course(join_token="sample")


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def account(username="ada"):
    words = "three unrelated words"
    return {"name": "Sample Ada", "username": username, "password": words, "password_again": words}


def invite(course, role, by=None):
    typed = {"invitee": "Ada", "role": role}
    page = browser_of(by or course.instructor).post(
        f"/courses/{course.pk}/invitations/new/", typed, follow=True
    )
    return page.context["link"]


def member_page(course, user):
    return f"/members/{course.memberships.get(user=user).pk}/"


def test_only_those_who_may_teach_start_courses():
    browser_of(make_user()).post("/courses/new/", {"title": "Sample course"})
    assert not Course.objects.exists()
    teacher = make_user(can_teach=True)
    browser_of(teacher).post("/courses/new/", {"title": "Sample course"})
    assert access.courses_taught_by(teacher).count() == 1


def test_home_lists_each_of_a_persons_courses_once_under_their_role(course):
    user, studied = course.instructor, make_course("Studied")
    make_member(course), make_assignment(course), make_assignment(course), make_course("Foreign")
    courses.enrol(studied, user, Role.STUDENT)
    groups = browser_of(user).get("/").context["groups"]
    assert groups == [("You teach", [(course, 0, [])]), ("You study", [(studied, 0, [])])]
    assert groups[0][1][0][0].assignment_count == 2


def test_a_join_link_makes_a_student_and_nothing_more(course, client):
    assert client.post(JOIN, account()).url == course.get_absolute_url()
    user = get_user(client)
    assert access.role_in(course.pk, user) == Role.STUDENT
    assert not user.can_teach
    assert course.students.get().user == user


def test_typing_a_classmates_address_claims_none_of_their_essays(course, client):
    line = Student.objects.create(course=course, name="Sample Ada", email="ada@example.edu")
    make_essay(make_assignment(course), student=line)
    client.post(JOIN, account("ada@example.edu"))
    assert not access.essays_written_by(get_user(client)).exists()


def test_a_taken_username_is_refused_and_the_name_is_kept(course, client):
    make_user(username="ada")
    page = client.post(JOIN, account("ADA"))
    assert "already an account" in page.text
    assert 'value="Sample Ada"' in page.text


def test_staff_who_follow_the_join_link_keep_their_role(course):
    browser_of(course.instructor).post(JOIN)
    assert access.role_in(course.pk, course.instructor) == Role.INSTRUCTOR


@pytest.mark.parametrize("action", ["join-link/renew", "join-link/close", "archive"])
def test_a_join_link_can_be_ended(course, client, action):
    browser_of(course.instructor).post(f"/courses/{course.pk}/{action}/")
    assert client.post(JOIN, account()).status_code == 404


def test_a_classroom_joins_from_one_address(course):
    for number in range(40):
        assert Client().post(JOIN, account(f"pupil{number}")).status_code == 302


def test_a_leaked_join_link_makes_only_so_many_accounts(course, monkeypatch):
    monkeypatch.setattr(throttle, "JOINS", replace(throttle.JOINS, most=1))
    Client().post(JOIN, account("first"))
    assert "limit of 1" in Client().post(JOIN, account("second")).text
    assert not User.objects.filter(username="second").exists()


def test_assistants_do_not_see_the_join_link(course):
    people = f"/courses/{course.pk}/people/"
    assert JOIN in browser_of(course.instructor).get(people).text
    assert JOIN not in browser_of(make_member(course, Role.ASSISTANT)).get(people).text


def test_an_invitation_gives_its_role_once(course, client):
    link = invite(course, Role.ASSISTANT)
    client.post(link, account())
    assert access.role_in(course.pk, get_user(client)) == Role.ASSISTANT
    assert Client().post(link, account("bo")).status_code == 404


def test_an_instructor_who_opens_an_invitation_neither_uses_it_nor_steps_down(course, client):
    link = invite(course, Role.ASSISTANT)
    assert "left unused" in browser_of(course.instructor).post(link).text
    assert access.role_in(course.pk, course.instructor) == Role.INSTRUCTOR
    assert client.get(link).status_code == 200


def test_a_revoked_invitation_stops_working(course, client):
    link = invite(course, Role.ASSISTANT)
    revoke = f"/courses/{course.pk}/invitations/{course.invitations.get().pk}/revoke/"
    browser_of(course.instructor).post(revoke)
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("action", ["", "remove/"])
def test_a_former_instructor_cannot_return_by_their_own_invitation(course, action):
    former = make_member(course, Role.INSTRUCTOR)
    link = invite(course, Role.INSTRUCTOR, by=former)
    browser_of(course.instructor).post(member_page(course, former) + action, {"role": "assistant"})
    assert browser_of(former).post(link).status_code == 404


@pytest.mark.parametrize("action", ["", "remove/"])
def test_a_course_keeps_its_last_instructor(course, action):
    own = member_page(course, course.instructor) + action
    page = browser_of(course.instructor).post(own, {"role": "student"}, follow=True)
    assert "needs an instructor" in page.text
    assert access.role_in(course.pk, course.instructor) == Role.INSTRUCTOR


def test_a_removed_students_essays_stay_and_are_theirs_again_on_return(course):
    student = make_member(course)
    essay = make_essay(make_assignment(course), user=student)
    browser_of(course.instructor).post(member_page(course, student) + "remove/")
    assert Essay.objects.exists()
    assert not access.essays_written_by(student).exists()
    browser_of(student).post(JOIN)
    assert access.essays_written_by(student).get() == essay


def test_a_student_made_assistant_leaves_the_class_list(course):
    student = make_member(course)
    browser_of(course.instructor).post(member_page(course, student), {"role": "assistant"})
    assert access.role_in(course.pk, student) == Role.ASSISTANT
    assert not course.students.exists()


def test_joining_hashes_the_password_before_it_takes_the_databases_lock(
    course, client, monkeypatch
):
    depths, encode = [], MD5PasswordHasher.encode

    def noted(*arguments):
        depths.append(len(connection.atomic_blocks))
        return encode(*arguments)

    monkeypatch.setattr(MD5PasswordHasher, "encode", noted)
    client.post(JOIN, account())
    assert depths == [len(connection.atomic_blocks)]
