"""The reading jobs: each takes a few essays from the queue, and keeps what it finds in them."""

import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Left

from grading.models import Assignment, Essay, Job, Proofreading, Reading, Unread
from grading.models.compiled import CompiledQuery
from grading.services.base import essay_state, job_kinds, jobs, locks
from grading.services.modelling import (
    encoders,
    kept_readings,
    methods,
    reader,
    reading_queue,
    retraining,
    versions,
)
from lsa_core.neural.catalog import ModelsMissing
from lsa_core.progress import Progress
from lsa_core.proofreading import proofreader
from lsa_core.proofreading import reading as engine
from lsa_core.proofreading.correction import Correction
from lsa_core.text.language import SAMPLE_CHARACTERS, SAMPLE_TEXTS
from lsa_core.version import READER_VERSION

# A job reads for a second or two at most, so that other work gets its turn between them.
BATCH, BATCH_WORDS = 32, 8000
# Fewer characters than this say too little of their language.
SHORTEST_SAMPLE = 100
SECONDS_FOR_OTHER_WORKERS = 0.25


@dataclass(frozen=True)
class EssayFindings:
    extent: Proofreading.Extent
    corrections: Sequence[Correction] = ()
    reading: engine.Reading | None = None


def run(job: Job, progress: Progress) -> None:
    _read_some(job, detect_language(Assignment.objects.get(pk=job.subject_id)))


def help_to_read(job: Job, assignment: Assignment) -> None:
    """For a job that cannot go on until the assignment's essays are read."""
    if not assignment.unread.exists():
        reading_queue.follow(assignment)
    if not _read_some(job, assignment):
        time.sleep(SECONDS_FOR_OTHER_WORKERS)


def detect_language(assignment: Assignment) -> Assignment:
    """The language is the class's: one short answer could pass for almost any."""
    if assignment.language:
        return assignment
    language = _language_of(tuple(_first_essays(assignment)), assignment.prompt)
    if language == methods.language_of(assignment):
        return assignment
    with locks.locked(assignment) as current:
        current.detected_language = language
        current.save(update_fields=["detected_language"])
        reading_queue.follow(current)
        retraining.follow_method(current)
    return current


@CompiledQuery
def _first_essays(assignment: Assignment) -> QuerySet[Essay, tuple[int, str]]:
    return assignment.essays.order_by("pk")[:SAMPLE_TEXTS].values_list("pk", "digest")


@lru_cache(maxsize=8)
def _language_of(ids_and_digests: tuple[tuple[int, str], ...], prompt: str) -> str:
    """Every reading job asks, and once a class has its first essays the answer stays the same."""
    essays = Essay.objects.filter(pk__in=[pk for pk, _ in ids_and_digests]).order_by("pk")
    texts = list(essays.values_list(Left("text", SAMPLE_CHARACTERS), flat=True))
    if sum(map(len, texts)) < SHORTEST_SAMPLE:
        texts.append(prompt)
    return reader.language_of(texts) if sum(map(len, texts)) >= SHORTEST_SAMPLE else "en"


def load_reader(assignment: Assignment) -> bool:
    """Returns whether it has the encoder."""
    language = methods.language_of(assignment)
    encoder = language == "en" and encoders.is_here()
    try:
        reader.load(language, encoder=encoder)
    except ModelsMissing:
        encoders.report_damage()
        return False
    _known_words(assignment.pk, reading_queue.inputs_digest(assignment))
    return encoder


def _read_some(job: Job, assignment: Assignment) -> bool:
    """Returns whether it found any to read."""
    if job.tries > 1:
        # Put back the essays that an earlier try of this job took and never finished.
        Unread.objects.filter(job=job).update(job=None)
    if not _some_untaken(assignment, _takes_awaited(job, assignment)):
        return False
    # Before any essay is taken, so that a reader which cannot start is not held against them.
    encoder = load_reader(assignment)
    if not encoder and reading_queue.can_check_grammar(assignment):
        # Another machine has the encoder, and the sweep asks again.
        return False
    _give_up_on_repeated_failures(job, assignment)
    essays = _take(job, assignment)
    _call_other_workers(job, assignment)
    digest = reading_queue.inputs_digest(assignment)
    found = _proofread(essays, methods.language_of(assignment), encoder=encoder)
    _save(assignment, digest, dict(zip(essays, found, strict=True)))
    return bool(essays)


def _untaken(assignment: Assignment, awaited: bool) -> QuerySet[Unread]:
    running = assignment.jobs.filter(state=Job.State.RUNNING)
    return assignment.unread.filter(awaited=awaited).exclude(job__in=running)


@CompiledQuery
def _some_untaken(assignment: Assignment, awaited: bool) -> QuerySet[Unread]:
    """Enough to tell whether there are more than a quick job takes."""
    return _untaken(assignment, awaited)[: reading_queue.FEW + 1]


def _is_quick(job: Job) -> bool:
    return job.kind == job_kinds.READ_AWAITED.name


def _takes_awaited(job: Job, assignment: Assignment) -> bool:
    """Whether this job reads essays that someone waits for. A long job first ends any upload."""
    return _is_quick(job) or not _some_untaken(assignment, False)


def _in_turn(assignment: Assignment, awaited: bool, most: int) -> QuerySet[Unread, Any]:
    free = _untaken(assignment, awaited).select_for_update(skip_locked=True, of=["self"])
    return free.order_by("tries", "-pk")[:most].values_list("pk", "tries", "essay__word_count")


@CompiledQuery
def _few_awaited(assignment: Assignment) -> QuerySet[Unread, Any]:
    return _in_turn(assignment, True, reading_queue.FEW)


@transaction.atomic
def _take(job: Job, assignment: Assignment) -> list[Essay]:
    """The newest first. A try is counted beforehand, in case it kills the worker."""
    if _is_quick(job):
        rows = _few_awaited(assignment)
    else:
        rows = list(_in_turn(assignment, _takes_awaited(job, assignment), BATCH))
    totals = accumulate(words for _, _, words in rows)
    # After a failure they go one by one, so that only the essay at fault is given up.
    ids = [
        pk
        for place, ((pk, tries, _), total) in enumerate(zip(rows, totals, strict=True))
        if place == 0 or (not tries and total <= BATCH_WORDS)
    ]
    Unread.objects.filter(pk__in=ids).update(job=job, tries=F("tries") + 1)
    return list(Essay.objects.filter(pk__in=ids).only("text", "digest", "word_count"))


def _call_other_workers(job: Job, assignment: Assignment) -> None:
    """Each job asks for the next as it starts, so that every idle worker joins in."""
    if awaited := _some_untaken(assignment, True):
        jobs.request(job_kinds.READ_AWAITED, assignment)
    if len(awaited) > reading_queue.FEW or _some_untaken(assignment, False):
        jobs.request(job_kinds.READ, assignment)


def _proofread(essays: Sequence[Essay], language: str, *, encoder: bool) -> list[EssayFindings]:
    texts = {essay.digest: essay.text for essay in essays}
    readings = _readings(texts, encoder=encoder) if language == "en" else {}
    found = {
        digest: EssayFindings(Proofreading.Extent.COMPLETE, reading.corrections, reading)
        for digest, reading in readings.items()
    }
    if rest := [digest for digest in texts if digest not in found]:
        misspelt = reader.check_spelling([texts[digest] for digest in rest], language) or []
        for digest, corrections in zip(rest, misspelt, strict=False):
            found[digest] = EssayFindings(Proofreading.Extent.SPELLING, corrections)
    return [
        found.get(essay.digest, EssayFindings(Proofreading.Extent.IMPOSSIBLE)) for essay in essays
    ]


def _readings(texts: dict[str, str], *, encoder: bool) -> dict[str, engine.Reading]:
    """By digest. A text that was read before, as in last term's course, is not read again."""
    readings = {}
    for digest in texts:
        if kept := kept_readings.current().filter(digest=digest).first():
            readings[digest] = engine.Reading.from_bytes(bytes(kept.data))
    if encoder and (new := [digest for digest in texts if digest not in readings]):
        readings.update(zip(new, reader.read([texts[digest] for digest in new]), strict=True))
    return readings


def _save(assignment: Assignment, digest: str, found: dict[Essay, EssayFindings]) -> None:
    known = _known_words(assignment.pk, digest)
    proofreadings = [
        Proofreading(
            essay=essay,
            assignment=assignment,
            extent=each.extent if essay.word_count else Proofreading.Extent.IMPOSSIBLE,
            language=methods.language_of(assignment),
            inputs_digest=digest,
            found=list(map(astuple, proofreader.shown(essay.text, each.corrections, known))),
        )
        for essay, each in found.items()
    ]
    readings = [
        Reading(
            essay=essay,
            digest=essay.digest,
            reader_version=READER_VERSION,
            data=each.reading.to_bytes(),
        )
        for essay, each in found.items()
        if each.reading
    ]
    with locks.locked(assignment) as current:
        # An essay may have been deleted meanwhile, or read by a job that took over from this one.
        places = current.unread.filter(pk__in=[essay.pk for essay in found])
        waiting = set(places.values_list("pk", flat=True))
        _put(Proofreading, [row for row in proofreadings if row.essay_id in waiting])
        _put(Reading, [row for row in readings if row.essay_id in waiting])
        places.delete()
        only_spelt = any(row.extent == Proofreading.Extent.SPELLING for row in proofreadings)
        if digest != reading_queue.inputs_digest(current) or (
            only_spelt and reading_queue.can_check_grammar(current)
        ):
            reading_queue.follow(current)
        if readings and methods.needs_readings(current.model):
            jobs.request(job_kinds.SCORE, current)


def _put(table: type[Proofreading] | type[Reading], rows: list) -> None:
    columns = [field.name for field in table._meta.concrete_fields if not field.primary_key]
    table.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["essay"], update_fields=columns
    )


def _give_up_on_repeated_failures(job: Job, assignment: Assignment) -> None:
    if essays := _failing(assignment, _takes_awaited(job, assignment)):
        with locks.locked(assignment) as current:
            if reading_queue.scores_by_readings(current):
                ids = [essay.pk for essay in essays]
                unscorable = reading_queue.lacking_readings(current).filter(pk__in=ids)
                unscorable.update(problem=versions.GIVEN_UP, needs_score=False)
                essay_state.refresh(current, ids)
            nothing = dict.fromkeys(essays, EssayFindings(Proofreading.Extent.IMPOSSIBLE))
            _save(current, reading_queue.inputs_digest(current), nothing)


@CompiledQuery
def _failing(assignment: Assignment, awaited: bool) -> QuerySet[Essay]:
    places = _untaken(assignment, awaited).filter(tries__gte=versions.TRIES_FOR_AN_ESSAY)
    return assignment.essays.filter(unread__in=places)


@lru_cache(maxsize=8)
def _known_words(assignment_id: int, inputs_digest: str) -> frozenset[str]:
    assignment = Assignment.objects.get(pk=assignment_id)
    texts = assignment.domain_texts.values_list("text", flat=True)
    return proofreader.known_words([assignment.prompt, *texts])
