"""The scoring job: check new essays for copies, give them feedback, and score them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import accumulate

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.functions import Length

from grading.models import Assessment, Assignment, Essay, Job, ModelDetail, ModelVersion
from grading.services.base import bulk, essay_state, job_kinds, jobs, locks
from grading.services.modelling import (
    guides,
    methods,
    model_files,
    near_copies,
    reading,
    reading_queue,
    versions,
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
# Long essays come fewer to a batch, so that it fits in memory.
BATCH_CHARACTERS = 1_000_000


def run(job: Job, progress: Progress) -> None:
    assignment = Assignment.objects.select_related("model").get(pk=job.subject_id)
    _give_up_on_repeated_failures(assignment)
    more = near_copies.check_new(assignment)
    if guide := guides.current(assignment):
        with _batch(assignment.essays.filter(needs_feedback=True)) as essays:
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
    return any(
        assignment.essays.filter(**{need: True}).exists() for need, able in needs.items() if able
    )


@contextmanager
def _batch(waiting: QuerySet[Essay]) -> Iterator[list[Essay]]:
    """The next essays to work on, newest first, since their authors may be watching.

    A try is counted beforehand, in case it kills the worker. After a failure the batches
    shrink, so that in the end only the essay at fault is given up.
    """
    in_turn = waiting.order_by("scoring_tries", "-pk")
    sizes = dict(in_turn.values_list("pk", Length("text"))[:BATCH])
    fitting = sum(total <= BATCH_CHARACTERS for total in accumulate(sizes.values()))
    essays = list(in_turn.filter(pk__in=list(sizes)[: max(1, fitting)]))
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
    rows = Essay.objects.filter(pk__in=[essay.pk for essay in essays])
    free = rows.select_for_update(skip_locked=True, no_key=True).values("pk")
    Essay.objects.filter(pk__in=free).update(scoring_tries=tries)


def _give_up_on_repeated_failures(assignment: Assignment) -> None:
    for need in ("needs_feedback", "needs_score"):
        failing = assignment.essays.filter(scoring_tries__gte=TRIES_FOR_AN_ESSAY, **{need: True})
        if ids := list(failing.values_list("pk", flat=True)):
            with locks.locked(assignment) as current:
                failing.update(problem=GIVEN_UP, needs_feedback=False, needs_score=False)
                essay_state.refresh(current, ids)


def _score(assignment: Assignment, version: ModelVersion) -> bool:
    waiting = assignment.essays.filter(needs_score=True, needs_copy_check=False)
    if not waiting.exists():
        return False
    if methods.needs_readings(version):
        waiting = _already_read(assignment, version, waiting)
        if not waiting.exists():
            return False
    scorer = _load(assignment, version)
    with _batch(waiting) as essays:
        known = Assessment.objects.filter(model=version, essay__in=essays)
        scored = set(known.values_list("essay", flat=True))
        new = [essay for essay in essays if essay.pk not in scored]
        assessments = _assess(version, scorer, new) if new else []
        _save(assignment, version, [essay.pk for essay in essays], assessments)
    return True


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
        versions.train_now(assignment)


def _load(assignment: Assignment, version: ModelVersion) -> EssayScorer:
    try:
        return model_files.scorer(version)
    except model_files.UNUSABLE as error:
        versions.train_now(assignment)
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
            traits={trait_keys[name]: asdict(trait) for name, trait in found.traits.items()},
            flags=[asdict(flag) for flag in found.flags],
            neighbours=[
                {"essay_id": graded_ids[near.index], "cosine": near.cosine, "grade": near.grade}
                for near in found.neighbours
            ],
            neighbour_score=found.neighbour_score,
            explanation=found.explanation,
            classic_explanation=found.classic_explanation,
        )

    texts, authors = [essay.text for essay in essays], [essay.author_key for essay in essays]
    readings = KeptReadings(Essay.objects.filter(pk__in=[essay.pk for essay in essays]))
    return list(map(stored, essays, scorer.assess(texts, authors=authors, readings=readings)))


def _save(
    assignment: Assignment, version: ModelVersion, ids: list[int], new: Sequence[Assessment]
) -> None:
    with locks.locked(assignment) as current:
        if current.model_id != version.pk:
            return
        # An essay may have been deleted or released while it was being scored.
        still_waiting = current.essays.filter(pk__in=ids, needs_score=True).select_for_update()
        waiting = set(still_waiting.values_list("pk", flat=True))
        Assessment.objects.bulk_create(
            [assessment for assessment in new if assessment.essay_id in waiting],
            ignore_conflicts=True,
        )
        made = Assessment.objects.filter(model=version, essay__in=waiting)
        bulk.save_columns(
            current,
            [
                {"id": essay_id, "assessment_id": pk, "needs_score": False}
                for essay_id, pk in made.values_list("essay", "pk")
            ],
        )
        essay_state.refresh(current, waiting)
