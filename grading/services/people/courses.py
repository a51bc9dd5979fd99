"""Courses, and who is in them."""

import logging

from django.db import transaction
from django.db.models import Prefetch, QuerySet

from grading.models import Course, Membership, Role, User
from grading.services.base import links, locks, namesakes, throttle
from grading.services.essays import storing
from grading.services.people import accounts
from lsa_core.errors import InputError

logger = logging.getLogger(__name__)


def create(title: str, term: str = "", *, by: User) -> Course:
    if not by.can_teach:
        raise InputError("Your account may not start courses. Ask this site's administrator.")
    return start(Course(title=title, term=term, join_token=links.new_token()), by)


@transaction.atomic
def start(course: Course, instructor: User) -> Course:
    course.save()
    enrol(course, instructor, Role.INSTRUCTOR)
    return course


def rename(course: Course, title: str, term: str) -> None:
    course.title, course.term = title, term
    course.save(update_fields=["title", "term"])


def set_archived(course: Course, archived: bool) -> None:
    course.archived = archived
    course.save(update_fields=["archived"])


def renew_join_link(course: Course) -> None:
    course.join_token = links.new_token()
    course.save(update_fields=["join_token"])


def close_join_link(course: Course) -> None:
    course.join_token = ""
    course.save(update_fields=["join_token"])


def open_to(join_token: str) -> Course | None:
    return Course.objects.filter(join_token=join_token, archived=False).first()


@transaction.atomic
def join(course: Course, who: User | accounts.NewAccount) -> User:
    """Staff who follow their own join link keep their role."""
    user = who if isinstance(who, User) else accounts.create(who)
    if not course.memberships.filter(user=user).exists():
        # Counted by the link, so that renewing a leaked one starts afresh.
        throttle.spend(throttle.JOINS, course.join_token)
        enrol(course, user, Role.STUDENT)
    return user


@transaction.atomic
def enrol(course: Course, user: User, role: Role) -> None:
    """A student gets a new line in the class list. Anyone can type a classmate's name or
    address, so only an instructor may tie an account to a line that is already there."""
    Membership.objects.update_or_create(course=course, user=user, defaults={"role": role})
    if role == Role.STUDENT:
        storing.student_for(course.pk, user)
    else:
        _drop_unused_line(course, user)
    if role != Role.INSTRUCTOR:
        course.invitations.filter(created_by=user).delete()


@transaction.atomic
def change_role(membership: Membership, role: Role) -> None:
    if role != Role.INSTRUCTOR:
        _require_another_instructor(membership)
    enrol(membership.course, membership.user, role)


@transaction.atomic
def remove(membership: Membership) -> None:
    """Their essays and grades stay with the course, and are theirs again if they come back."""
    _require_another_instructor(membership)
    membership.course.invitations.filter(created_by=membership.user).delete()
    _drop_unused_line(membership.course, membership.user)
    membership.delete()


def with_instructors(courses: QuerySet[Course]) -> QuerySet[Course]:
    """Each has its `instructors`, which tell an administrator two courses of one name apart."""
    held = Membership.objects.filter(role=Role.INSTRUCTOR).select_related("user").order_by("pk")
    return courses.prefetch_related(Prefetch("memberships", held, to_attr="instructors"))


def stranded() -> QuerySet[Course]:
    """The courses that have no instructor who can sign in."""
    present = Membership.objects.filter(role=Role.INSTRUCTOR, user__is_active=True)
    return Course.objects.exclude(pk__in=present.values("course"))


@transaction.atomic
def appoint(course: Course, user: User, *, by: User) -> None:
    """Only to a stranded course: being an administrator opens no course that someone teaches."""
    locks.lock_course(course.pk)
    if not stranded().filter(pk=course.pk).exists():
        raise InputError(f"{course} has an instructor, who can invite others from its People page.")
    enrol(course, user, Role.INSTRUCTOR)
    logger.warning("Account %s made account %s instructor of course %s.", by.pk, user.pk, course.pk)


def _drop_unused_line(course: Course, user: User) -> None:
    """Otherwise someone who is no longer a student would be listed as not having submitted."""
    unlisted = course.students.filter(user=user, external_id="", position=None)
    work = ("essays", "group_essays", "copied_essays", "drafts", "adjustments")
    unlisted.filter(**dict.fromkeys(work)).delete()
    namesakes.tell_apart(course.pk)


def _require_another_instructor(membership: Membership) -> None:
    # Locked, so that two instructors cannot remove each other at the same moment.
    instructors = membership.course.memberships.select_for_update().filter(role=Role.INSTRUCTOR)
    if list(instructors.order_by("pk")) == [membership]:
        raise InputError("A course needs an instructor. Make someone else one first.")
