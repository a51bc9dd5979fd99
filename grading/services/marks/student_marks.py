"""What a student's mark is. Their pages, the API, exports, sheets and platforms all ask here."""

from collections.abc import Sequence

from django.db.models.functions import Coalesce

from grading.models import Assignment, Essay, Release, State, User
from grading.services.base import coursework
from grading.services.base.coursework import Coursework


def of(work: Coursework) -> Release | None:
    """A mark is what was released for the attempt that counts. Until that is released, the last
    mark that the student was given stands. An excused student has none."""
    if work.excused or not work.releases:
        return None
    last_given = max(work.releases.values(), key=lambda release: release.pk)
    return work.releases.get(work.counting_id or 0, last_given)


def of_class(assignment: Assignment) -> list[tuple[Coursework, Release]]:
    """Each student who has a mark, in the order of the class list."""
    return of_students(assignment, ids_with_a_mark(assignment))


def ids_with_a_mark(assignment: Assignment, essay_id: int | None = None) -> list[int]:
    """Of the class, or of one essay's authors. Quick, so that a page need load only its own."""
    standing = Release.objects.filter(essay__assignment=assignment, withdrawn_at=None)
    if essay_id is not None:
        standing = standing.filter(essay__in=assignment.essays.filter(pk=essay_id))
    given = standing.values(author=Coalesce("partner", "essay__student"))
    excused = assignment.whole.adjustments.filter(excused=True).values("student")
    students = assignment.course.students.filter(pk__in=given).exclude(pk__in=excused)
    return list(students.values_list("pk", flat=True))


def of_students(assignment: Assignment, ids: Sequence[int]) -> list[tuple[Coursework, Release]]:
    works = coursework.of_students(assignment, ids)
    return [(works[pk], mark) for pk in ids if (mark := of(works[pk]))]


def released_for(essay: Essay) -> list[float]:
    """The different marks that this very essay has given, highest first. A group's may differ."""
    if essay.release is None or essay.state == State.EXCUSED:
        return []
    if not essay.partners.all():
        return [essay.release.value]
    authors = coursework.behind(essay.assignment, [essay.pk]).get(essay.pk, [])
    given = (work.releases.get(essay.pk) for work in coursework.recipients(essay.pk, authors))
    return sorted({release.value for release in given if release}, reverse=True)


def as_seen_by(essay: Essay, user: User) -> Essay:
    """An essay as one of its authors has it."""
    student = user.students.get(course=essay.assignment.course_id)
    return coursework.of(essay.assignment, student.pk).own(essay)
