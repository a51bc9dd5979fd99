"""The scoring job: check new essays for copies, give them feedback, and score them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from itertools import accumulate
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.functions import Length

from grading.models import Assessment, Assignment, Essay, Job, ModelDetail, ModelVersion
from grading.models.compiled import CompiledQuery
from grading.services.base import bulk, essay_state, job_kinds, jobs, locks
from grading.services.modelling import (
    gains,
    guides,
    key_evidence,
    methods,
    model_files,
    near_copies,
    reading,
    reading_queue,
    retraining,
)
from grading.services.modelling.kept_readings import KeptReadings
from grading.services.modelling.reading_queue import IS_READ
from grading.services.modelling.versions import GIVEN_UP, TRIES_FOR_AN_ESSAY
from lsa_core import EssayScorer, InputError
from lsa_core.progress import Progress
from lsa_core.scoring import assessment as engine
from lsa_core.version import READER_VERSION

# One job does one batch, so that a large class takes turns with other assignments.
BATCH = 250
# In practice a student watches for their score, and must not wait behind much rescoring.
PRACTICE_BATCH = 40
# Long essays come fewer to a batch, so that it fits in memory.
BATCH_CHARACTERS = 1_000_000
# Newest first, since their authors may be watching, and those that have failed last.
TURN = ("scoring_tries", "-pk")
# The job that examines answers asks for scoring, but may do so a moment before it has ended.
LOOK_AGAIN_FOR_EVIDENCE = timedelta(seconds=3)


def run(job: Job, progress: Progress) -> None:
    assignment = Assignment.objects.select_related("model").get(pk=job.subject_id)
    _give_up_on_repeated_failures(assignment)
    more = near_copies.check_new(assignment)
    if guide := guides.current(assignment):
        with _batch(_needing_feedback(assignment, assignment.practice)) as essays:
            guides.give_feedback(assignment, guide, essays)
        more = more or bool(essays)
    if assignment.model:
        more = _score(assignment, assignment.model) or more
    if more and _is_owed(assignment, feedback=guide is not None):
        jobs.request(job_kinds.SCORE, assignment)


def warm_up(job: Job, progress: Progress) -> None:
    """Load all that the next essay will need, while its author is still writing."""
    assignment = Assignment.objects.select_related("model").get(pk=job.subject_id)
    reading.load_reader(assignment)
    if assignment.model:
        _load(assignment, assignment.model)


def _is_owed(assignment: Assignment, *, feedback: bool) -> bool:
    needs = {"needs_copy_check": True, "needs_feedback": feedback, "needs_score": assignment.model}
    return any(_one_that(assignment, need) for need, able in needs.items() if able)


@CompiledQuery
def _one_that(assignment: Assignment, need: str) -> QuerySet[Essay, Any]:
    return assignment.essays.filter(**{need: True}).values("pk")[:1]


def _in_turn(waiting: QuerySet[Essay], practice: bool) -> QuerySet[Essay, tuple[int, int]]:
    """The ids and lengths of the next essays."""
    first = waiting.order_by(*TURN)[: PRACTICE_BATCH if practice else BATCH].values("pk")
    # In one query, the database would read the text of every waiting essay before it chose.
    return Essay.objects.filter(pk__in=first).order_by(*TURN).values_list("pk", Length("text"))


@CompiledQuery
def _needing_feedback(assignment: Assignment, practice: bool) -> QuerySet[Essay, tuple[int, int]]:
    return _in_turn(assignment.essays.filter(needs_feedback=True), practice)


def _scorable(assignment: Assignment) -> QuerySet[Essay]:
    return assignment.essays.filter(needs_score=True, needs_copy_check=False)


@CompiledQuery
def _needing_scores(assignment: Assignment, practice: bool) -> QuerySet[Essay, tuple[int, int]]:
    return _in_turn(_scorable(assignment), practice)


@CompiledQuery
def _essays(ids: list[int]) -> QuerySet[Essay]:
    return Essay.objects.filter(pk__in=ids).order_by(*TURN)


@contextmanager
def _batch(in_turn: Iterable[tuple[int, int]]) -> Iterator[list[Essay]]:
    """As many of these essays as can be worked on at once.

    A try is counted beforehand, in case it kills the worker. After a failure the batches
    shrink, so that in the end only the essay at fault is given up.
    """
    sizes = dict(in_turn)
    fitting = sum(total <= BATCH_CHARACTERS for total in accumulate(sizes.values()))
    essays = _essays(list(sizes)[: max(1, fitting)])
    if essays and essays[-1].scoring_tries:
        tries = essays[0].scoring_tries
        essays = [essay for essay in essays if essay.scoring_tries == tries]
        essays = essays[: max(1, BATCH // 16**tries)]
    _set_tries(essays, F("scoring_tries") + 1)
    yield essays
    _set_tries(essays, 0)


@transaction.atomic
def _set_tries(essays: Sequence[Essay], tries: int | Combinable) -> None:
    """Not under the assignment's lock, for which a whole class queues at a deadline.

    Passing over rows that another writer holds rules out a deadlock, and at worst miscounts a try.
    """
    Essay.objects.filter(pk__in=_free([essay.pk for essay in essays])).update(scoring_tries=tries)


@CompiledQuery
def _free(ids: list[int]) -> QuerySet[Essay, int]:
    rows = Essay.objects.filter(pk__in=ids).select_for_update(skip_locked=True, no_key=True)
    return rows.values_list("pk", flat=True)


def _give_up_on_repeated_failures(assignment: Assignment) -> None:
    for need in ("needs_feedback", "needs_score"):
        if ids := _failing(assignment, need):
            with locks.locked(assignment) as current:
                failing = _failing.queryset(current, need)
                failing.update(problem=GIVEN_UP, needs_feedback=False, needs_score=False)
                essay_state.refresh(current, ids)


@CompiledQuery
def _failing(assignment: Assignment, need: str) -> QuerySet[Essay, int]:
    failing = assignment.essays.filter(scoring_tries__gte=TRIES_FOR_AN_ESSAY, **{need: True})
    return failing.values_list("pk", flat=True)


def _score(assignment: Assignment, version: ModelVersion) -> bool:
    waiting = _needing_scores(assignment, assignment.practice)
    if waiting and methods.needs_readings(version):
        read = _already_read(assignment, version, _scorable(assignment))
        waiting = list(_in_turn(read, assignment.practice))
    if not waiting:
        return False
    scorer = _load(assignment, version)
    if scorer.key_ and scorer.key_.entailment:
        read = _already_read(assignment, version, _scorable(assignment))
        examined = key_evidence.ready(assignment, scorer.key_, read)
        if not (waiting := list(_in_turn(examined, assignment.practice))):
            jobs.request(job_kinds.SCORE, assignment, delay=LOOK_AGAIN_FOR_EVIDENCE)
            return False
    with _batch(waiting) as essays:
        ids = [essay.pk for essay in essays]
        scored = dict(_assessed(version, ids))
        new = [essay for essay in essays if essay.pk not in scored]
        assessments = _assess(version, scorer, new) if new else []
        _save(assignment, version, ids, assessments)
    return True


@CompiledQuery
def _assessed(version: ModelVersion, ids: list[int]) -> QuerySet[Assessment, tuple[int, int]]:
    return Assessment.objects.filter(model=version, essay__in=ids).values_list("essay", "pk")


def _already_read(
    assignment: Assignment, version: ModelVersion, waiting: QuerySet[Essay]
) -> QuerySet[Essay]:
    """The others wait for the reading jobs: a neural model never scores without the encoder."""
    if version.settings["reader"] != READER_VERSION:
        _replace(assignment)
        raise InputError(f"Essays are now read differently, so {version} is being replaced.")
    read = waiting.filter(IS_READ)
    if waiting.filter(unread=None).exclude(IS_READ).exists():
        reading_queue.follow(assignment)
        if not read.exists() and not reading_queue.can_check_grammar(assignment):
            raise InputError(f"{version} is neural, but {methods.why_not_neural(assignment)}")
    return read


def _replace(assignment: Assignment) -> None:
    training = jobs.latest(job_kinds.TRAIN, assignment)
    if not (training and training.is_open):
        retraining.train_now(assignment)


def _load(assignment: Assignment, version: ModelVersion) -> EssayScorer:
    try:
        return model_files.scorer(version)
    except model_files.UNUSABLE as error:
        retraining.train_now(assignment)
        raise InputError(
            f"The file of {version} is damaged or lost, so a new model is being trained."
        ) from error


def _assess(version: ModelVersion, scorer: EssayScorer, essays: list[Essay]) -> list[Assessment]:
    details = ModelDetail.objects.filter(version=version)
    if (graded_ids := details.values_list("essay_ids", flat=True).first()) is None:
        # It was erased meanwhile, and the next version scores these essays.
        return []
    learned = set(graded_ids)
    trait_keys = {name: key for key, (name, _) in version.settings["traits"].items()}
    point_keys = [key for key, *_ in version.settings.get("key", ())]

    scored = dict(zip(essays, _findings(scorer, essays), strict=True))
    gained = gains.over_earlier_drafts(version, scorer.key_, scored, partial(_findings, scorer))

    def stored(essay: Essay, found: engine.Assessment) -> Assessment:
        return Assessment(
            essay=essay,
            model=version,
            model_number=version.number,
            score=found.score,
            low=found.low,
            high=found.high,
            classic=found.classic,
            doubt=found.doubt,
            held=found.held,
            learned_from=essay.pk in learned,
            traits={
                trait_keys[name]: {"score": trait.score, "low": trait.low, "high": trait.high}
                for name, trait in found.traits.items()
            },
            gains=gained.get(essay.pk, {}),
            flags=[asdict(flag) for flag in found.flags],
            neighbours=[
                {"essay_id": graded_ids[near.index], "cosine": near.cosine, "grade": near.grade}
                for near in found.neighbours
            ],
            neighbour_score=found.neighbour_score,
            explanation=found.explanation,
            classic_explanation=found.classic_explanation,
            key_points={
                k: each.effect for k, each in zip(point_keys, found.key_points, strict=True)
            },
        )

    return [stored(essay, found) for essay, found in scored.items()]


def _findings(scorer: EssayScorer, essays: list[Essay]) -> list[engine.Assessment]:
    texts, authors = [essay.text for essay in essays], [essay.author_key for essay in essays]
    readings = KeptReadings(Essay.objects.filter(pk__in=[essay.pk for essay in essays]))
    evidence = key_evidence.to_score(scorer.key_, essays)
    return scorer.assess(texts, authors=authors, readings=readings, evidence=evidence)


def _save(
    assignment: Assignment, version: ModelVersion, ids: list[int], new: Sequence[Assessment]
) -> None:
    with locks.locked(assignment) as current:
        if current.model_id != version.pk:
            return
        # An essay may have been deleted or released while it was being scored.
        waiting = set(_still_waiting(ids))
        Assessment.objects.bulk_create(
            [assessment for assessment in new if assessment.essay_id in waiting],
            ignore_conflicts=True,
        )
        bulk.save_columns(
            current,
            [
                {"id": essay_id, "assessment_id": pk, "needs_score": False}
                for essay_id, pk in _assessed(version, list(waiting))
            ],
        )
        essay_state.refresh(current, waiting)


@CompiledQuery
def _still_waiting(ids: list[int]) -> QuerySet[Essay, int]:
    waiting = Essay.objects.filter(pk__in=ids, needs_score=True).select_for_update(no_key=True)
    return waiting.values_list("pk", flat=True)
