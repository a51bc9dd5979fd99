"""What a gradebook column should hold, beside what it was last told.

Working from the difference makes a release, a change and a withdrawal the same thing, and makes
a job that runs twice or late harmless.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from grading.models import GradeColumn, Identity, SentGrade, State
from grading.services.marks import percentages


class Standing(StrEnum):
    SENT = "sent"
    WAITING = "waiting"
    REFUSED = "refused"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Cell:
    name: str
    identity: Identity | None
    percent: float | None
    submitted_at: datetime | None
    sent: SentGrade | None

    @property
    def standing(self) -> Standing:
        if self.identity is None:
            return Standing.UNKNOWN
        if self.sent is None or self.sent.percent != self.percent:
            return Standing.WAITING
        if self.sent.confirmed:
            return Standing.SENT
        return Standing.REFUSED if self.sent.refusal else Standing.WAITING


def cells(column: GradeColumn) -> list[Cell]:
    """One for each student with a released mark, and one for each mark to take back."""
    assignment = column.assignment
    released = (
        assignment.essays.filter(release__isnull=False)
        .exclude(state=State.EXCUSED)
        .order_by("counts", "attempt")
        .values_list("student", "student__user", "student__name", "release__value", "submitted_at")
    )
    # The last row wins: the attempt that counts or, until that is released, the latest that is.
    by_student = {row[0]: row[1:] for row in released}
    identities = Identity.objects.filter(
        issuer=column.platform_course.platform.issuer, user__students__course=assignment.course_id
    )
    by_user: dict[int | None, Identity] = {identity.user_id: identity for identity in identities}
    sent = {grade.identity: grade for grade in column.sent.select_related("identity__user")}

    due = []
    for user_id, name, mark, submitted_at in by_student.values():
        identity = by_user.get(user_id)
        told = sent.pop(identity, None) if identity else None
        percent = percentages.of(assignment, mark)
        due.append(Cell(name, identity, percent, submitted_at, told))
    return due + [
        Cell(str(identity.user), identity, None, None, told)
        for identity, told in sent.items()
        if told.percent is not None or not told.confirmed
    ]
