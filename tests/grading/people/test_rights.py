"""Rights, links and erasures reach the one account or course that they are meant for."""

import pytest

from grading.models import Essay, Job, OneTimeLink, Role, User
from grading.services.base import job_kinds, links
from grading.services.people import accounts, courses
from grading.services.privacy import erasure
from lsa_core import InputError
from tests.grading.factories import (
    PASSWORD,
    make_assignment,
    make_course,
    make_essay,
    make_member,
    make_user,
)

pytestmark = pytest.mark.django_db

RESET = OneTimeLink.Purpose.RESET


@pytest.fixture
def administrator():
    return make_user(is_superuser=True)


def reset_link(user):
    return links.find(RESET, links.issue(RESET, user=user))


def test_a_right_that_is_taken_away_is_gone(administrator):
    user = make_user(is_superuser=True, can_teach=True)
    accounts.set_rights(user, can_teach=False, administrator=False, active=True, by=administrator)
    assert User.objects.filter(pk=user.pk, is_superuser=False, can_teach=False).exists()


def test_an_administrator_may_change_their_own_teaching_but_not_shut_themselves_out(administrator):
    rights = {"can_teach": True, "administrator": True, "by": administrator}
    with pytest.raises(InputError, match="your own administration"):
        accounts.set_rights(administrator, active=False, **rights)
    with pytest.raises(InputError, match="your own account"):
        erasure.erase_person(administrator, by=administrator)
    accounts.set_rights(administrator, active=True, **rights)
    assert User.objects.filter(pk=administrator.pk, is_active=True, can_teach=True).exists()


def test_a_site_offers_to_make_an_administrator_until_it_has_one():
    make_user()
    assert accounts.first_administrator_path()
    make_user(is_superuser=True)
    assert accounts.first_administrator_path() is None


def test_a_link_that_two_requests_found_serves_one_and_leaves_other_peoples_links():
    user = make_user()
    link, others = reset_link(user), reset_link(make_user())
    accounts.reset_password(link, PASSWORD)
    with pytest.raises(InputError, match="already been used"):
        accounts.reset_password(link, "another sample password")
    assert User.objects.get(pk=user.pk).check_password(PASSWORD)
    assert list(links.unused(RESET)) == [others]


def test_no_link_or_identity_opens_an_account_that_is_switched_off():
    accounts.connect(user := make_user(is_active=False), "https://school.example", "1")
    assert reset_link(user) is None
    with pytest.raises(InputError, match="switched off"):
        accounts.known_as("https://school.example", "1")


def test_an_identity_is_its_issuer_and_its_subject_together():
    accounts.connect(user := make_user(), "https://school.example", "1")
    assert accounts.known_as("https://school.example", "1") == user
    assert accounts.known_as("https://school.example", "2") is None
    assert accounts.known_as("https://other.example", "1") is None


def test_only_a_course_with_no_instructor_can_be_given_one(administrator):
    taught, stranded = make_course(), make_course()
    make_member(stranded, Role.ASSISTANT)
    User.objects.filter(pk=stranded.instructor.pk).update(is_active=False)
    with pytest.raises(InputError, match="has an instructor"):
        courses.appoint(taught, administrator, by=administrator)
    courses.appoint(stranded, administrator, by=administrator)
    assert [one.course for one in administrator.memberships.all()] == [stranded]


def test_students_and_assistants_do_not_stand_in_for_a_courses_last_instructor(administrator):
    course = make_course()
    make_member(course)
    make_member(course, Role.ASSISTANT)
    with pytest.raises(InputError, match="needs an instructor"):
        courses.remove(course.memberships.get(user=course.instructor))
    with pytest.raises(InputError, match="only instructor"):
        erasure.erase_person(course.instructor, by=administrator)


def test_an_erasure_takes_one_students_copies_and_the_errors_that_may_name_them(administrator):
    assignment, next_term = make_assignment(), make_assignment()
    course = assignment.course
    erased, kept = (make_essay(assignment, user=make_member(course)) for _ in range(2))
    _, kept_copy = (
        make_essay(next_term, student=None, original_author=one.student) for one in (erased, kept)
    )
    failed = {"kind": job_kinds.IMPORT.name, "state": Job.State.FAILED, "error": "Sample.docx"}
    jobs = [
        Job.objects.create(subject_id=1, assignment=assignment, **failed),
        Job.objects.create(subject_id=2, course=course, **failed),
        Job.objects.create(subject_id=3, course=make_course(), **failed),
    ]
    assert erasure.copies_of(course.students.filter(pk=kept.student_id)).get() == kept_copy
    erasure.erase_person(erased.student.user, by=administrator)
    assert set(Essay.objects.all()) == {kept, kept_copy}
    assert [Job.objects.get(pk=job.pk).error for job in jobs] == ["", "", "Sample.docx"]
