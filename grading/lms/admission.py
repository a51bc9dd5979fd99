"""Giving a verified launch its account, course, role and assignment."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from grading import access
from grading.lms.launches import Launch
from grading.models import (
    Assignment,
    Course,
    Essay,
    GradeColumn,
    PlatformCourse,
    Role,
    User,
    written_by,
)
from grading.services.base import grade_return, links
from grading.services.people import accounts, courses
from lsa_core.errors import InputError


def linked_course(launch: Launch) -> PlatformCourse | None:
    """Only an instructor can come before the platform's course has one of ours."""
    linked = PlatformCourse.objects.filter(**_context(launch)).select_related("course").first()
    if linked is None and launch.message.role != Role.INSTRUCTOR:
        raise InputError("This course is not set up yet. Its instructor must open this link first.")
    return linked


def may_have_account(launch: Launch, linked: PlatformCourse | None) -> bool:
    """Whether to ask a newcomer about an earlier account, before making a second one."""
    if linked is None or launch.message.role == Role.INSTRUCTOR:
        return True
    peers = linked.course.memberships.filter(role=str(launch.message.role))
    return peers.exclude(user__identities__issuer=launch.platform.issuer).exists()


@transaction.atomic
def first_account(launch: Launch, code: str = "") -> User:
    """A new account, or the one whose owner fetched this connection code."""
    issuer, person = launch.platform.issuer, launch.message
    if not code:
        return accounts.create_for_identity(
            issuer, person.sub, name=person.full_name, email=person.email or ""
        )
    link = links.find(links.Purpose.CONNECT, code)
    if link is None or link.user is None:
        raise InputError("That code is mistyped, used or expired. Get another from your profile.")
    links.use_up(link)
    accounts.connect(link.user, issuer, person.sub)
    return link.user


def linkable_courses(user: User) -> QuerySet[Course]:
    return access.courses_taught_by(user).filter(on_platform=None, archived=False)


def link_course(launch: Launch, user: User, course: Course | None) -> PlatformCourse:
    """The platform vouches for this instructor in this course, and so in no other."""
    try:
        with transaction.atomic():
            course = course or courses.start(Course(title=launch.message.course_title), user)
            return PlatformCourse.objects.create(course=course, **_context(launch))
    except IntegrityError:
        raise InputError("Someone else connected this course at the same moment.") from None


def enrol(launch: Launch, user: User, course: Course) -> None:
    """The platform decides the role, at every launch."""
    role, held = launch.message.role, access.role_in(course.pk, user)
    assert role
    if held is None and course.archived:
        raise InputError("This course is archived, so nobody can join it.")
    if held == Role.INSTRUCTOR and role == Role.STUDENT:
        # Moodle's "Switch role to" looks just like a real change, so neither role is acted on.
        raise InputError(
            f"You are an instructor of this course, but {launch.platform} sent you as a student. "
            "If you switched your role there, switch back. If you are a student now, another "
            "instructor can change your role on the People page."
        )
    if held != role:
        courses.enrol(course, user, role)
    if role == Role.STUDENT:
        # Their grades may have been waiting for the platform's name for them.
        released = Essay.objects.filter(written_by(user.students.all()), release__isnull=False)
        owed = course.assignments.filter(pk__in=released.values("assignment"))
        for assignment in owed.exclude(grade_columns__sent__identity__user=user).distinct():
            grade_return.request(assignment)


def open_assignment(launch: Launch, linked: PlatformCourse) -> Assignment | None:
    """The assignment that the link names, whose gradebook column is noted on the way."""
    message = launch.message
    if not message.custom.assignment:
        return None
    # A course copied on the platform keeps links to the old course's assignments.
    ours = {str(one.pk): one for one in linked.course.assignments.filter(exam=None)}
    assignment = ours.get(message.custom.assignment)
    if assignment is None:
        raise InputError(
            "That link is for an assignment that was deleted or belongs to another course. "
            f"An instructor must edit it in {launch.platform} and choose the assignment again."
        )
    if message.gradebook.lineitem and message.link:
        title = (message.link.title or assignment.title)[:200]
        _note_column(linked, message.gradebook.lineitem, assignment, title)
    return assignment


@transaction.atomic
def _note_column(linked: PlatformCourse, url: str, assignment: Assignment, title: str) -> None:
    before = linked.columns.filter(url=url).values_list("assignment", "title").first()
    if before != (assignment.pk, title):
        GradeColumn.objects.update_or_create(
            platform_course=linked, url=url, defaults={"assignment": assignment, "title": title}
        )
        grade_return.request(assignment)


def _context(launch: Launch) -> dict[str, object]:
    return {
        "platform": launch.platform,
        "deployment_id": launch.message.deployment_id,
        "context_id": launch.message.context.id,
    }
