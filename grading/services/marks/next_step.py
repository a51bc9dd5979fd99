"""Where an assignment stands, and the one thing to do next."""

from dataclasses import dataclass
from enum import StrEnum

from django.utils import timezone

from grading.models import Assignment, Job, ModelVersion, State, User
from grading.services.base import job_kinds, jobs
from grading.services.marks import dashboard, releases, second_look
from grading.services.modelling import blind_checks, model_sources, picks
from lsa_core import limits

Verdict = ModelVersion.Verdict


class Step(StrEnum):
    UPLOAD = "upload"
    COLLECT = "collect"
    GRADE = "grade"
    TRAIN = "train"
    TRAINING = "training"
    SCORING = "scoring"
    CHECK = "check"
    REVIEW = "review"
    MARK = "mark"
    PRACTISE = "practise"
    SECOND_LOOK = "second_look"
    RELEASE = "release"
    EXPORT = "export"


STEPS_OF_STAGES = (
    (Step.UPLOAD, Step.COLLECT),
    (Step.GRADE, Step.TRAIN),
    (Step.TRAINING, Step.SCORING, Step.CHECK, Step.REVIEW, Step.MARK, Step.PRACTISE),
    (Step.SECOND_LOOK,),
    (Step.RELEASE,),
    (Step.EXPORT,),
)


@dataclass(frozen=True)
class TrainingState:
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
class BlindCheck:
    """The blind grades that would let a large class's scores be released."""

    count: int = 0
    is_drawn: bool = False
    # Some are wanted, but this person has had every score in view.
    all_seen: bool = False


@dataclass(frozen=True)
class Situation:
    step: Step
    counts: dashboard.StateCounts
    graded: int
    unscored: int
    training: TrainingState
    # Why there can be no model yet, if there is none.
    refusal: str
    # What a release would give out, once nothing else comes first.
    preview: releases.Preview | None
    check: BlindCheck
    out_of_line: int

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


def stage_names(assignment: Assignment) -> tuple[str, ...]:
    """One for each of STEPS_OF_STAGES. A question is released and exported only with its exam."""
    add = f"Add {assignment.work_noun}s"
    last = ("Done",) if assignment.exam_id else ("Release", "Export")
    return add, "Grade five", "Mark the rest", "Second look", *last


def training_of(assignment: Assignment) -> TrainingState:
    """Ask this before reading what a training changes. It brings `assignment.model` up to date.

    A page stops following a job that has ended, so it must show all that the job did.
    """
    training = TrainingState(jobs.latest(job_kinds.TRAIN, assignment))
    if training.job and not training.is_open:
        assignment.refresh_from_db(fields=["model"])
    return training


def situation(assignment: Assignment, viewer: User) -> Situation:
    # What is under way is read first, so that the counts have the results of all that has ended.
    training = training_of(assignment)
    unscored = assignment.essays.filter(needs_score=True).count() if assignment.model else 0
    counts, graded = (
        dashboard.state_counts(assignment),
        model_sources.graded_essays(assignment).count(),
    )
    refusal = "" if assignment.model else model_sources.why_not_trainable(assignment)
    check = _check(assignment, counts, viewer)
    step = (
        _before_suggestions(assignment, counts, graded, training, refusal)
        or (Step.CHECK if check.is_drawn else None)
        or _under_way(assignment, counts, training, unscored)
        or _in_practice(assignment, counts)
        or _with_model(assignment, counts, check)
        or _needing_a_person(counts)
    )
    preview, out_of_line = None, 0
    if step is None:
        preview = releases.preview(assignment)
        out_of_line = len(second_look.waiting(assignment, viewer))
        step = Step.SECOND_LOOK if out_of_line else _finishing(counts, preview, training)
    return Situation(step, counts, graded, unscored, training, refusal, preview, check, out_of_line)


def _check(assignment: Assignment, counts: dashboard.StateCounts, viewer: User) -> BlindCheck:
    if (model := assignment.model) is None:
        return BlindCheck()
    if drawn := blind_checks.left(assignment):
        return BlindCheck(drawn, is_drawn=True)
    would_save_work = 0 < model.more < counts.by_state[State.SCORED]
    if model.verdict != Verdict.UNPROVEN or not would_save_work:
        return BlindCheck()
    if blind_checks.is_small_class(assignment):
        return BlindCheck()
    count = blind_checks.unseen(assignment, viewer)[: model.more].count()
    return BlindCheck(count, all_seen=not count)


def _before_suggestions(
    assignment: Assignment,
    counts: dashboard.StateCounts,
    graded: int,
    training: TrainingState,
    refusal: str,
) -> Step | None:
    if counts.total and not counts.to_review:
        # Nothing waits for a score, so the marks need not wait for a model.
        return None
    # Key points are ticked from the first answer, so those need no blind round to start with.
    is_first_round = graded < picks.FIRST_ROUND and not assignment.has_key_points
    # A handful of essays can have no model, whichever of them are graded first.
    left = picks.round_of(assignment).left if is_first_round else 0
    if left and model_sources.class_essays(assignment).count() >= limits.FEWEST_GRADED_ESSAYS:
        return Step.GRADE
    if assignment.model:
        return None
    if training.is_open:
        return Step.TRAINING
    if not refusal:
        return Step.TRAIN
    return None if counts.total else Step.UPLOAD


def _under_way(
    assignment: Assignment, counts: dashboard.StateCounts, training: TrainingState, unscored: int
) -> Step | None:
    """Marking need not wait for newer suggestions, but a release of scores must."""
    if (model := assignment.model) is None or not counts.to_review:
        return None
    is_ready = model.verdict == Verdict.READY
    if unscored and (is_ready or counts.by_state[State.WAITING]):
        return Step.SCORING
    return Step.TRAINING if is_ready and training.is_open and not model.is_measured else None


def _in_practice(assignment: Assignment, counts: dashboard.StateCounts) -> Step | None:
    """Estimates need no release, so only held essays and requests wait for a person."""
    model, count = assignment.model, counts.by_state
    usable = model and model.verdict != Verdict.NOT_USABLE
    if not (assignment.practice and assignment.is_open and usable and count[State.SCORED]):
        return None
    if count[State.HELD] or count[State.REQUESTED]:
        return Step.REVIEW
    return Step.PRACTISE


def _with_model(
    assignment: Assignment, counts: dashboard.StateCounts, check: BlindCheck
) -> Step | None:
    if assignment.model is None:
        return None
    if not counts.total:
        return Step.COLLECT
    if not counts.by_state[State.SCORED] or assignment.model.verdict == Verdict.READY:
        return None
    return Step.CHECK if check.count else Step.MARK


def _needing_a_person(counts: dashboard.StateCounts) -> Step | None:
    count = counts.by_state
    if count[State.HELD] or count[State.REQUESTED]:
        return Step.REVIEW
    return Step.MARK if count[State.WAITING] else None


def _finishing(
    counts: dashboard.StateCounts, preview: releases.Preview, training: TrainingState
) -> Step:
    if preview.essay_ids:
        return Step.RELEASE
    if not counts.to_review:
        return Step.EXPORT
    return Step.TRAINING if training.is_open else Step.MARK
