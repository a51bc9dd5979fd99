"""An essay's history: who graded it, which model scored it, what was released."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from grading.models import Essay, Grade, User


@dataclass(frozen=True)
class Event:
    when: datetime
    what: str
    # Set on a grade that still stands, which can be taken back.
    grade: Grade | None = None


def of(essay: Essay) -> list[Event]:
    events = [*_arrival(essay), *_scores(essay), *_grades(essay), *_releases(essay)]
    return sorted(events, key=lambda event: event.when, reverse=True)


def _name(user: User | None) -> str:
    return str(user or "A former member of staff")


def _arrival(essay: Essay) -> Iterator[Event]:
    yield Event(essay.submitted_at, "Uploaded." if essay.source_id else "Submitted.")
    for request in essay.requests.select_related("closed_by"):
        yield Event(request.created_at, f"The student asked for a review: “{request.reason}”")
        if request.closed_at:
            yield Event(request.closed_at, f"{_name(request.closed_by)} replied: “{request.reply}”")


def _scores(essay: Essay) -> Iterator[Event]:
    label = essay.assignment.scale.label
    for score in essay.assessments.only("essay", "created_at", "model_number", "score", "held"):
        held = ", and held it" if score.held else ""
        yield Event(
            score.created_at,
            f"Model version {score.model_number} scored it {label(score.score)}{held}.",
        )


def _grades(essay: Essay) -> Iterator[Event]:
    label = essay.assignment.scale.label
    for grade in essay.grades.select_related("by"):
        sight = "after seeing the score" if grade.saw_score else "with no score shown"
        what = {
            Grade.Reason.UPLOADED.value: f"uploaded the grade {label(grade.value)}",
            Grade.Reason.SECOND.value: f"uploaded the second grade {label(grade.value)}",
        }.get(
            grade.reason,
            f"graded it {label(grade.value)}, {sight} ({grade.get_reason_display().lower()})",
        )
        yield Event(
            grade.created_at, f"{_name(grade.by)} {what}.", None if grade.retracted_at else grade
        )
        if grade.retracted_at:
            yield Event(grade.retracted_at, f"The grade {label(grade.value)} was taken back.")


def _releases(essay: Essay) -> Iterator[Event]:
    label = essay.assignment.scale.label
    for release in essay.releases.select_related("by", "withdrawn_by"):
        mark = f"the {'score' if release.automatic else 'grade'} {label(release.earned)}"
        penalty = f", which a penalty made {label(release.value)}" if release.penalty else ""
        yield Event(release.created_at, f"{_name(release.by)} released {mark}{penalty}.")
        if release.withdrawn_at:
            yield Event(release.withdrawn_at, f"{_name(release.withdrawn_by)} withdrew {mark}.")
