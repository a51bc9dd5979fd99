"""Where an assignment stands, and the one thing to do next."""

from dataclasses import dataclass
from enum import StrEnum

from django.utils import timezone

from grading.models import Assignment, Job, ModelVersion, State
from grading.services.base import job_kinds, jobs
from grading.services.marks import dashboard, releases
from grading.services.modelling import picks, score_bar, spot_checks, versions

# Past this many grades, ten more seldom change a verdict, and a spot check is the quicker way.
WORTH_GRADING = 40
STAGES = ("Add essays", "Grade some", "Train", "Review", "Release", "Export")


class Step(StrEnum):
    UPLOAD = "upload"
    COLLECT = "collect"
    GRADE = "grade"
    TRAIN = "train"
    TRAINING = "training"
    SCORING = "scoring"
    GRADE_MORE = "grade_more"
    SPOT_CHECK = "spot_check"
    REVIEW = "review"
    BY_HAND = "by_hand"
    PRACTISE = "practise"
    RELEASE = "release"
    EXPORT = "export"


STEPS_OF_STAGES = (
    (Step.UPLOAD, Step.COLLECT),
    (Step.GRADE, Step.GRADE_MORE),
    (Step.TRAIN, Step.TRAINING, Step.SCORING),
    (Step.SPOT_CHECK, Step.REVIEW, Step.BY_HAND, Step.PRACTISE),
    (Step.RELEASE,),
    (Step.EXPORT,),
)


@dataclass(frozen=True)
class Training:
    """The latest training job, as the pages tell of it."""

    job: Job | None

    @property
    def is_open(self) -> bool:
        return bool(self.job and self.job.is_open)

    @property
    def awaits_pause(self) -> bool:
        job = self.job
        return bool(job and job.state == Job.State.QUEUED and job.run_after > timezone.now())

    @property
    def error(self) -> str:
        return self.job.error if self.job and self.job.state == Job.State.FAILED else ""


@dataclass(frozen=True)
class Situation:
    step: Step
    counts: dashboard.StateCounts
    graded: int
    unscored: int
    training: Training
    # Why there can be no model yet, if there is none.
    refusal: str
    # What a release would give out, once nothing else comes first.
    preview: releases.Preview | None

    @property
    def stage(self) -> int:
        return next(index for index, steps in enumerate(STEPS_OF_STAGES) if self.step in steps)

    @property
    def is_changing(self) -> bool:
        return self.training.is_open or self.step is Step.SCORING

    @property
    def scores_will_change(self) -> bool:
        return self.is_changing and self.counts.by_state[State.SCORED] > 0

    @property
    def first_round(self) -> int:
        """The grades to gather before the first model, which a small class may not have."""
        if not self.counts.total:
            return picks.FIRST_ROUND
        return min(picks.FIRST_ROUND, self.graded + self.counts.to_review)

    @property
    def most_saved(self) -> int:
        """The essays that a model could score once the first round is graded."""
        return max(0, self.counts.to_review - max(0, picks.FIRST_ROUND - self.graded))

    @property
    def saved_after_check(self) -> int:
        return max(0, self.most_saved - spot_checks.SIZE)


def training_of(assignment: Assignment) -> Training:
    return Training(jobs.latest(job_kinds.TRAIN, assignment))


def situation(assignment: Assignment) -> Situation:
    counts, training = dashboard.state_counts(assignment), training_of(assignment)
    graded = versions.graded_essays(assignment).count()
    unscored = assignment.essays.filter(needs_score=True).count() if assignment.model else 0
    refusal = "" if assignment.model else versions.why_not_trainable(assignment)
    step = (
        _before_trust(assignment, counts, graded, training, refusal)
        or (Step.SCORING if unscored and counts.total else None)
        or _in_practice(assignment, counts)
        or _with_model(assignment, counts, graded)
        or _needing_a_person(counts)
    )
    preview = None
    if step is None:
        preview = releases.preview(assignment)
        step = _finishing(counts, preview, training)
    return Situation(step, counts, graded, unscored, training, refusal, preview)


def _before_trust(
    assignment: Assignment,
    counts: dashboard.StateCounts,
    graded: int,
    training: Training,
    refusal: str,
) -> Step | None:
    model = assignment.model
    if model and model.verdict == ModelVersion.Verdict.READY:
        return None
    if spot_checks.is_against_model(assignment):
        return None
    if counts.total and not counts.to_review:
        # Nothing waits for a score, so the marks need not wait for a model.
        return None
    if (graded < picks.FIRST_ROUND or refusal) and picks.candidates(assignment).exists():
        return Step.GRADE
    if training.is_open:
        return Step.TRAINING
    if model is None and not refusal:
        return Step.TRAIN
    return Step.UPLOAD if model is None and not counts.total else None


def _in_practice(assignment: Assignment, counts: dashboard.StateCounts) -> Step | None:
    """Estimates need no release, so only held essays and requests wait for a person."""
    model, count = assignment.model, counts.by_state
    usable = model and model.verdict != ModelVersion.Verdict.NOT_USABLE
    if not (assignment.practice and assignment.is_open and usable and count[State.SCORED]):
        return None
    if spot_checks.waiting(assignment).exists() or spot_checks.is_against_model(assignment):
        return None
    if count[State.HELD] or count[State.REQUESTED]:
        return Step.REVIEW
    return Step.PRACTISE


def _with_model(assignment: Assignment, counts: dashboard.StateCounts, graded: int) -> Step | None:
    model, scored = assignment.model, counts.by_state[State.SCORED]
    if model is None:
        return None
    if not counts.total:
        return Step.COLLECT
    if spot_checks.waiting(assignment).exists():
        return Step.SPOT_CHECK
    if not scored or not score_bar.why_scores_are_barred(assignment):
        return None
    if scored <= spot_checks.SIZE or spot_checks.is_against_model(assignment):
        return Step.BY_HAND
    # Grading more would not retrain a version that staff went back to.
    if graded < WORTH_GRADING and not assignment.model_pinned:
        return Step.GRADE_MORE
    return Step.SPOT_CHECK if model.verdict == ModelVersion.Verdict.UNPROVEN else Step.BY_HAND


def _needing_a_person(counts: dashboard.StateCounts) -> Step | None:
    count = counts.by_state
    if count[State.HELD] or count[State.REQUESTED]:
        return Step.REVIEW
    return Step.BY_HAND if count[State.WAITING] else None


def _finishing(
    counts: dashboard.StateCounts, preview: releases.Preview, training: Training
) -> Step:
    if preview.essay_ids:
        return Step.RELEASE
    if not counts.to_review:
        return Step.EXPORT
    return Step.TRAINING if training.is_open else Step.BY_HAND
