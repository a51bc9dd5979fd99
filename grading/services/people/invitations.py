"""Staff come by invitation: to a role in one course, or to start courses of their own."""

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from grading.models import Course, OneTimeLink, Role, User
from grading.services.base import links
from grading.services.base.links import Purpose
from grading.services.people import accounts, courses
from lsa_core.errors import InputError


def invite(invitee: str, *, by: User, course: Course | None = None, role: str = "") -> str:
    if course and course.archived:
        raise InputError("This course is archived, so nobody can join it. Reopen it first.")
    token = links.issue(
        Purpose.INVITATION, invitee=invitee, course=course, role=role, created_by=by
    )
    return reverse("invitation", args=[token])


def waiting(course: Course | None) -> QuerySet[OneTimeLink]:
    return links.unused(Purpose.INVITATION).filter(course=course)


def revoke(invitation: OneTimeLink) -> None:
    invitation.delete()


@transaction.atomic
def accept(invitation: OneTimeLink, who: User | accounts.NewAccount) -> User:
    user = who if isinstance(who, User) else accounts.create(who)
    course = invitation.course
    if course is None:
        has_it = user.can_teach
    else:
        roles = [Role.INSTRUCTOR, invitation.role]
        has_it = course.memberships.filter(user=user, role__in=roles).exists()
    if has_it:
        raise InputError("You already have all that this invitation gives, so it is left unused.")
    links.use_up(invitation)
    if course is None:
        user.can_teach = True
        user.save(update_fields=["can_teach"])
    else:
        courses.enrol(course, user, Role(invitation.role))
    return user
