"""An essay's history: who graded it, which model scored it, what was released."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from grading.models import Essay, Grade, User

Label = Callable[[float, datetime], str]


@dataclass(frozen=True)
class Event:
    when: datetime
    what: str
    # Set on a grade that still stands, which can be taken back.
    grade: Grade | None = None
    comment: str = ""
    # Each: the criterion's name, and what was written on it.
    trait_comments: Sequence[tuple[str, str]] = ()
    # Each: a key point, and its tick.
    ticks: Sequence[tuple[str, str]] = ()


def of(essay: Essay, *, with_scores: bool = True) -> list[Event]:
    assignment = essay.assignment
    changes = list(assignment.scale_changes.filter(created_at__gt=essay.submitted_at))

    def label(value: float, when: datetime) -> str:
        """A mark on the scale that held when it was given."""
        then = next((change for change in changes if change.created_at > when), assignment)
        return then.scale.label(value)

    events = [
        *(Event(one.created_at, f"The scale was changed from {one.scale}.") for one in changes),
        *_arrival(essay),
        *(_scores(essay, label) if with_scores else ()),
        *_grades(essay, label),
        *_releases(essay, label, with_scores),
    ]
    return sorted(events, key=lambda event: event.when, reverse=True)


def _name(user: User | None) -> str:
    return str(user or "A former member of staff")


def _arrival(essay: Essay) -> Iterator[Event]:
    yield Event(
        essay.submitted_at, "Submitted." if essay.student_id and essay.dated else "Uploaded."
    )
    for request in essay.requests.select_related("closed_by"):
        yield Event(request.created_at, f"The student asked for a review: “{request.reason}”")
        if request.closed_at:
            yield Event(request.closed_at, f"{_name(request.closed_by)} replied: “{request.reply}”")


def _scores(essay: Essay, label: Label) -> Iterator[Event]:
    for score in essay.assessments.only("essay", "created_at", "model_number", "score", "held"):
        value = label(score.score, score.created_at)
        held = ", and held it" if score.held else ""
        yield Event(
            score.created_at,
            f"Model version {score.model_number} suggested {value}{held}.",
        )


def _grades(essay: Essay, label: Label) -> Iterator[Event]:
    grades = list(essay.grades.select_related("by"))
    # A change of scale replaces grades, which is not a person taking them back.
    replaced_at = {grade.created_at for grade in grades if grade.carried}
    names = {trait.key: trait.name for trait in essay.assignment.traits.all()}
    points = list(essay.assignment.key_points.all()) if essay.assignment.has_key_points else []
    for grade in grades:
        on_traits = {} if grade.carried else grade.trait_comments
        value = label(grade.value, grade.created_at)
        yield Event(
            grade.created_at,
            _given(grade, value),
            None if grade.retracted_at else grade,
            "" if grade.carried else grade.comment,
            [(names.get(key, "A former criterion"), text) for key, text in on_traits.items()],
            [(point.text, grade.ticks[point.key]) for point in points if point.key in grade.ticks],
        )
        if grade.retracted_at and grade.retracted_at not in replaced_at:
            yield Event(grade.retracted_at, f"The grade {value} was taken back.")


def _given(grade: Grade, value: str) -> str:
    name = _name(grade.by)
    if grade.carried == Grade.Carried.CONVERTED:
        return f"{name}'s grade became {value} when the scale or rubric changed."
    if grade.carried == Grade.Carried.RETOTALLED:
        return f"{name}'s grade came to {value} when the key points changed."
    if grade.carried == Grade.Carried.UNFINISHED:
        return f"{name}'s grade was set aside, as it lacks a criterion of the new rubric."
    if grade.reason in Grade.FROM_FILES:
        second = "second " if grade.reason == Grade.Reason.SECOND else ""
        return f"{name} uploaded the {second}grade {value}."
    if grade.reason == Grade.Reason.GROUP:
        return f"{name} graded it {value} in a group of like answers, and so not blind."
    sight = "after seeing the suggested grade" if grade.saw_score else "blind"
    return f"{name} graded it {value}, {sight} ({grade.get_reason_display().lower()})."


def _releases(essay: Essay, label: Label, with_scores: bool) -> Iterator[Event]:
    # One withdrawal ends all of a student's releases at once, but they saw only the last.
    withdrawals = {}
    releases: dict[tuple[datetime, str], None] = {}
    shown = essay.releases.all() if with_scores else essay.releases.filter(automatic=False)
    for release in shown.select_related("by", "withdrawn_by"):
        earned, value = (label(at, release.created_at) for at in (release.earned, release.value))
        mark = f"the {'score' if release.automatic else 'grade'} {earned}"
        penalty = f", which a penalty made {value}" if release.penalty else ""
        # The members of a group who were given one mark together share a line.
        releases[release.created_at, f"{_name(release.by)} released {mark}{penalty}."] = None
        if release.withdrawn_at:
            withdrawals[release.withdrawn_at] = f"{_name(release.withdrawn_by)} withdrew {mark}."
    yield from (Event(when, what) for when, what in (*releases, *withdrawals.items()))
