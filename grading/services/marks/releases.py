"""Showing marks to students, and taking them back."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Case, QuerySet, Value, When
from django.utils import timezone

from grading.models import Assessment, Assignment, Essay, Release, State, User
from grading.services.base import bulk, essay_state, job_kinds, jobs, locks
from grading.services.modelling import score_bar
from lsa_core import InputError

LEFT_OUT = {
    "held": "held for a person to grade",
    "requested": "waiting for an answer to the student's request",
    "spot_check": "waiting for a grade in the spot check",
    "unscored": "not scored yet",
    "taught": "scored by a model that learned from a grade since taken back",
    "barred": "scored by a model whose scores cannot be released in bulk yet",
    "scores": "scored by the model, and not graded by a person",
    "excused": "excused",
}


@dataclass(frozen=True)
class Preview:
    """What a bulk release would give out. `token` stands for exactly that."""

    essay_ids: list[int]
    graded: int
    scored: int
    left_out: list[tuple[int, str]]
    token: str

    @property
    def left_out_count(self) -> int:
        return sum(count for count, _ in self.left_out)


def preview(assignment: Assignment, *, with_scores: bool = True) -> Preview:
    unreleased = assignment.essays.filter(counts=True).exclude(state=State.RELEASED)
    rows = unreleased.order_by("pk").values_list(
        "pk", _outcome(assignment, with_scores), "grade", "assessment"
    )
    essay_ids, grade_ids, assessment_ids = [], [], []
    left_out: Counter[str] = Counter()
    for pk, outcome, grade, assessment in rows:
        if outcome in LEFT_OUT:
            left_out[outcome] += 1
            continue
        essay_ids.append(pk)
        if outcome == "grade":
            grade_ids.append(grade)
        else:
            assessment_ids.append(assessment)
    penalties = sorted(_penalties(assignment).items())
    return Preview(
        essay_ids=essay_ids,
        graded=len(grade_ids),
        scored=len(assessment_ids),
        left_out=[(left_out[key], reason) for key, reason in LEFT_OUT.items() if left_out[key]],
        token=hashlib.sha256(repr((grade_ids, assessment_ids, penalties)).encode()).hexdigest(),
    )


def release_all(
    assignment: Assignment, *, token: str, by: User, with_scores: bool = True
) -> Preview:
    """Release what was previewed, or nothing if any of it has changed since."""
    with locks.locked(assignment) as current:
        previewed = preview(current, with_scores=with_scores)
        if previewed.token != token:
            raise InputError(
                "Grades or scores changed after this preview was made, so nothing was released. "
                "Check the new preview, and release again."
            )
        for ids in bulk.chunks(previewed.essay_ids):
            _release(current, list(_with_marks(current).filter(pk__in=ids)), by)
    return previewed


def release_one(essay: Essay, *, by: User, expected: float | None = None) -> Release:
    """Release an essay's grade, or else its score. `expected` is the mark that staff saw."""
    with locks.locked(essay.assignment) as assignment:
        essay = locks.present(_with_marks(assignment), essay)
        if refusal := why_not_releasable(essay):
            raise InputError(refusal)
        if expected is not None and expected != essay.mark:
            raise InputError(
                "This essay's mark changed after you opened it, so it was not released. "
                "Check the new mark, and release again."
            )
        if essay.state == State.RELEASED and essay.release:
            return essay.release
        return _release(assignment, [essay], by)[0]


def why_not_releasable(essay: Essay) -> str:
    if essay.student_id is None:
        return "This is an example, so there is no student to release it to."
    if essay.state == State.EXCUSED:
        return "This student is excused from the assignment."
    if essay.blind:
        return "This essay is waiting for a person's grade, given without seeing its score."
    if essay.grade_id is None and essay.held:
        return "This essay is held, so its score cannot be released. Give it your own grade."
    if essay.grade_id is None and (essay.assessment_id is None or essay.needs_copy_check):
        return "This essay has no grade or score to release yet."
    return ""


def withdraw(assignment: Assignment, essay_ids: Sequence[int] | None = None, *, by: User) -> int:
    """Hide these essays' marks, or all, from students again. Returns how many there were."""
    with locks.locked(assignment) as current:
        released = current.essays.filter(release__isnull=False)
        if essay_ids is not None:
            released = released.filter(pk__in=essay_ids)
        withdrawn = list(released.values_list("pk", flat=True))
        Release.objects.filter(essay__in=released, withdrawn_at=None).update(
            withdrawn_at=timezone.now(), withdrawn_by=by
        )
        # Their scores stood still while released, and may be from an older model.
        released.filter(problem="").update(needs_score=True)
        essay_state.refresh(current, withdrawn)
        jobs.request(job_kinds.SCORE, current)
    return len(withdrawn)


def marks_after_penalty(assignment: Assignment, essays: Sequence[Essay]) -> list[float | None]:
    penalties = _penalties(assignment)
    return [
        None
        if essay.mark is None
        else after_penalty(assignment, essay.mark, penalties.get(essay.student_id or 0, 0))
        for essay in essays
    ]


def after_penalty(assignment: Assignment, earned: float, penalty: float) -> float:
    return float(assignment.scale.snap(earned - penalty)) if penalty else earned


def _outcome(assignment: Assignment, with_scores: bool) -> Case:
    """What a bulk release does with an essay: "grade", "score", or a key of LEFT_OUT.

    The first that fits counts. The database decides, as that is quicker for a large class.
    """
    barred = score_bar.why_scores_are_barred(assignment)
    scored = Value("barred" if barred else "score" if with_scores else "scores")
    current = Assessment.objects.filter(model=assignment.model_id or 0)
    return Case(
        When(state=State.GRADED, then=Value("grade")),
        When(state__in=(State.HELD, State.REQUESTED, State.EXCUSED), then="state"),
        When(blind=True, then=Value("spot_check")),
        When(state=State.WAITING, then=Value("unscored")),
        # A score that is out already keeps its model; only its penalty has changed.
        When(release__automatic=True, then=scored),
        When(needs_copy_check=True, then=Value("unscored")),
        When(assessment__in=current.filter(learned_from=False), then=scored),
        When(assessment__in=current, then=Value("taught")),
        default=Value("unscored"),
    )


def _with_marks(assignment: Assignment) -> QuerySet[Essay]:
    return assignment.essays.select_related("grade", "assessment").defer("text")


def _penalties(assignment: Assignment) -> dict[int, float]:
    return dict(assignment.adjustments.filter(penalty__gt=0).values_list("student", "penalty"))


def _release(assignment: Assignment, essays: Sequence[Essay], by: User) -> list[Release]:
    penalties = _penalties(assignment)
    releases = []
    for essay in essays:
        release = Release(essay=essay, by=by, automatic=essay.grade is None)
        if grade := essay.grade:
            release.grade, release.earned = grade, grade.value
            release.traits, release.comment = grade.traits, grade.comment
        elif assessment := essay.assessment:
            release.assessment, release.earned = assessment, assessment.score
            release.traits = {key: trait["score"] for key, trait in assessment.traits.items()}
        release.penalty = penalties.get(essay.student_id or 0, 0)
        release.value = after_penalty(assignment, release.earned, release.penalty)
        releases.append(release)
    ids = [essay.pk for essay in essays]
    Release.objects.bulk_create(releases, batch_size=500)
    Essay.objects.filter(pk__in=ids, assessment__isnull=False).update(needs_score=False)
    essay_state.refresh(assignment, ids)
    return releases
