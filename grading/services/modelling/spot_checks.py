"""Random essays, graded blind, which show how the model does on this class."""

import random
from dataclasses import dataclass

from django.db.models import QuerySet

from grading import access
from grading.models import Assignment, Essay, Grade, Pick, State, User
from grading.models.compiled import CompiledQuery
from grading.services.base import essay_state, locks
from lsa_core import InputError
from lsa_core.evaluation.agreement import Agreement, agreement, share_within
from lsa_core.evaluation.closeness import near_distance, near_words
from lsa_core.evaluation.verdict import USABLE_QWK

# Few enough to grade at one sitting, and enough to show a model that is badly wrong.
SIZE = 10


@dataclass(frozen=True)
class Result:
    essay: Essay
    grade: float
    score: float


@dataclass(frozen=True)
class Summary:
    results: list[Result]
    agreement: Agreement
    near: int
    near_words: str

    @property
    def is_weak(self) -> bool:
        """A whole check falls short, or part of one is already too bad to be chance."""
        found = self.agreement
        # Where all the grades are alike, QWK is 0 even though every score is right.
        if found.exact == 1:
            return False
        return (found.qwk if found.count >= SIZE else found.high) < USABLE_QWK


def _picks(assignment: Assignment) -> QuerySet[Pick]:
    return Pick.objects.filter(essay__assignment=assignment, reason=Grade.Reason.SPOT_CHECK)


@CompiledQuery
def _any_pick(assignment: Assignment) -> QuerySet[Pick]:
    return _picks(assignment)[:1]


def _results(assignment: Assignment) -> list[Result]:
    """Each essay's score when it was graded blind, beside that grader's latest grade for it."""
    drawn = Grade.objects.filter(essay__in=_picks(assignment).values("essay"))
    blind: dict[int, tuple[int | None, float]] = {}
    latest = {}
    for grade in drawn.select_related("essay__student", "essay__assignment").defer("essay__text"):
        if grade.reason == Grade.Reason.SPOT_CHECK and grade.score_then is not None:
            blind[grade.essay_id] = grade.by_id, grade.score_then
        if grade.retracted_at is None and grade.reason not in Grade.FROM_FILES:
            latest[grade.essay_id, grade.by_id] = grade
    return [
        Result(given.essay, given.value, score)
        for essay_id, (grader_id, score) in blind.items()
        if (given := latest.get((essay_id, grader_id)))
    ]


def waiting(assignment: Assignment) -> QuerySet[Essay]:
    drawn = Essay.objects.filter(pk__in=_picks(assignment).values("essay"))
    return drawn.filter(grade=None).order_by("pk")


def next_for(assignment: Assignment, grader: User) -> Essay | None:
    return waiting(assignment).exclude(access.own_work(grader)).first()


def summary(assignment: Assignment) -> Summary | None:
    """The live agreement: blind grades beside the scores that those essays had at the time."""
    results = _results(assignment)
    if not results:
        return None
    given, scored = [one.grade for one in results], [one.score for one in results]
    scale = assignment.scale
    near = round(len(results) * share_within(given, scored, near_distance(scale)))
    return Summary(results, agreement(given, scored, scale.step), near, near_words(scale))


def is_against_model(assignment: Assignment) -> bool:
    # Every practice result asks this, and most assignments have no spot check.
    check = summary(assignment) if _any_pick(assignment) else None
    return check is not None and check.is_weak


def is_complete(assignment: Assignment) -> bool:
    return len(_results(assignment)) >= SIZE


def draw(assignment: Assignment) -> int:
    """Set aside enough random scored essays to make up the next ten. Returns how many."""
    with locks.locked(assignment) as current:
        if waiting(current).exists():
            return 0
        scored = current.essays.filter(counts=True, state=State.SCORED, release=None)
        candidates = list(
            scored.filter(assessment__learned_from=False).values_list("pk", flat=True)
        )
        if not candidates:
            raise InputError("A spot check needs scored essays that nobody has graded yet.")
        wanted = SIZE - len(_results(current)) % SIZE
        drawn = random.SystemRandom().sample(candidates, min(wanted, len(candidates)))
        Pick.objects.bulk_create(
            [Pick(essay_id=pk, reason=Grade.Reason.SPOT_CHECK) for pk in drawn],
            ignore_conflicts=True,
        )
        essay_state.refresh(current, drawn)
    return len(drawn)


def stop(assignment: Assignment) -> None:
    """Put the drawn essays that have no grade yet back with the rest."""
    with locks.locked(assignment) as current:
        ids = list(waiting(current).values_list("pk", flat=True))
        _picks(current).filter(essay__in=ids).delete()
        essay_state.refresh(current, ids)


def forget(assignment: Assignment) -> None:
    """A check of one kind of model says nothing of another."""
    stop(assignment)
    _picks(assignment).delete()
