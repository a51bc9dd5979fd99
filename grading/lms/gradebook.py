"""What a gradebook column should hold, beside what it was last told.

Working from the difference makes a release, a change and a withdrawal the same thing, and makes
a job that runs twice or late harmless.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from grading.models import GradeColumn, Identity, SentGrade
from grading.services.marks import percentages, student_marks


class Delivery(StrEnum):
    SENT = "sent"
    WAITING = "waiting"
    REFUSED = "refused"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class PlatformCell:
    name: str
    identity: Identity | None
    percent: float | None
    submitted_at: datetime | None
    sent: SentGrade | None

    @property
    def delivery(self) -> Delivery:
        if self.identity is None:
            return Delivery.UNKNOWN
        if self.sent is None or self.sent.percent != self.percent:
            return Delivery.WAITING
        if self.sent.confirmed:
            return Delivery.SENT
        return Delivery.REFUSED if self.sent.refusal else Delivery.WAITING


def cells(column: GradeColumn) -> list[PlatformCell]:
    """One for each student with a released mark, and one for each mark to take back."""
    assignment = column.assignment
    students = {student.pk: student for student in assignment.course.students.all()}
    identities = Identity.objects.filter(
        issuer=column.platform_course.platform.issuer, user__students__course=assignment.course_id
    )
    by_user: dict[int | None, Identity] = {identity.user_id: identity for identity in identities}
    sent = {grade.identity: grade for grade in column.sent.select_related("identity__user")}

    due = []
    for work, mark in student_marks.of_class(assignment):
        if student := students.get(work.student_id):
            identity = by_user.get(student.user_id)
            told = sent.pop(identity, None) if identity else None
            percent = percentages.of(assignment, mark.value)
            submitted_at = work.dated_by(mark.essay_id).submitted_at
            due.append(PlatformCell(str(student), identity, percent, submitted_at, told))
    return due + [
        PlatformCell(str(identity.user), identity, None, None, told)
        for identity, told in sent.items()
        if told.percent is not None or not told.confirmed
    ]
