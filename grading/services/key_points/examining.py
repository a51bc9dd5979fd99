"""The jobs that gather the evidence on each point in each answer, where it is not kept already.

Many are first read by their words, which is quick and tells which are likeliest. The encoder then
reads them in the order that they are wanted. Each batch is saved as it is done.
"""

import time
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from django.db.models.functions import Left

from grading.models import Assignment, Job, KeyPoint, PointEvidence
from grading.services.base import answer_keys, job_kinds, jobs, locks
from grading.services.base.answer_keys import Key
from grading.services.base.child_process import ChildFailed
from grading.services.key_points import checking, in_the_reader, key_changes
from grading.services.key_points.in_the_reader import Setting
from grading.services.modelling import methods, reader, reading, reading_queue
from lsa_core import InputError
from lsa_core.key_points.judging import Judge
from lsa_core.neural.catalog import ModelsMissing
from lsa_core.progress import Progress

# An answer's id, and a point.
Pair = tuple[int, KeyPoint]

# About a second or two of work, with the encoder or on words.
BATCH = 256
# A job then makes way for other work, and its successor goes on.
SECONDS_FOR_A_JOB = 6
# More answers than this that kill the reader mean that the fault is not theirs.
MOST_FAILURES = 3
BACKGROUND_ANSWERS, BACKGROUND_CHARACTERS = 512, 1_000_000


def run(job: Job, progress: Progress) -> None:
    assignment = reading.detect_language(Assignment.objects.get(pk=job.subject_id))
    if (key := answer_keys.of(assignment)) is None:
        return
    awaited = job.kind == job_kinds.EXAMINE_AWAITED.name
    neural = checking.can_use_the_model(assignment)
    try:
        failed = _examine_some(key, awaited=awaited, neural=neural)
    except ModelsMissing:
        # The model's files are damaged. `downloading.Keeper` mends them, and another job follows.
        failed = _examine_some(key, awaited=awaited, neural=False)
    finally:
        answer_keys.follow_grades(assignment)
        if methods.needs_readings(assignment.model):
            jobs.request(job_kinds.SCORE, assignment)
    if not awaited:
        key_changes.follow(key)
    if failed:
        raise InputError("Some answers could not be checked for key points. Tick those by hand.")


def _examine_some(key: Key, *, awaited: bool, neural: bool) -> list[Pair]:
    """Asks for another job if any are left. Returns those whose answer kills the reader."""
    lacking, by_words = _owed(key)
    words_first = neural and not awaited and len(lacking) > BATCH
    if awaited:
        newest = sorted({pk for pk, _ in lacking})[-reading_queue.FEW :]
        pairs = [pair for pair in lacking if pair[0] in newest]
    else:
        pairs = lacking + (_in_turn(key, by_words) if neural and not words_first else [])
    if not pairs and not awaited:
        return []
    prompt, language = key.assignment.prompt, methods.language_of(key.assignment)
    background = () if neural else _background(key)
    setting = Setting(prompt, language, neural and not words_first, background)
    done, failed = _examine(key, setting, pairs)
    owed = len(lacking) + len(by_words) * neural
    if (done and words_first) or (done + len(failed) < owed and (done or awaited)):
        answer_keys.follow(key.assignment)
    return failed


def _owed(key: Key) -> tuple[list[Pair], list[Pair]]:
    """The pairs with no evidence, and those with evidence from words alone."""
    now = checking.stamps(key)
    rows = PointEvidence.objects.filter(point__in=key.points)
    kept = {
        (essay_id, point_id): neural
        for essay_id, point_id, then, neural in rows.values_list(
            "essay", "point", "stamp", "neural"
        )
        if then == now[point_id]
    }
    ids = checking.answers(key.assignment).order_by("-counts", "pk").values_list("pk", flat=True)
    pairs = [((pk, point), kept.get((pk, point.pk))) for pk in ids for point in key.points]
    return [p for p, neural in pairs if neural is None], [p for p, n in pairs if n is False]


def _in_turn(key: Key, pairs: list[Pair]) -> list[Pair]:
    """A new point in the ticked answers, likeliest first. Then the ungraded, and last the rest."""
    if not pairs:
        return []
    essays = key.assignment.essays
    graded = dict(essays.filter(grade__isnull=False).values_list("pk", "grade__ticks"))
    awaiting = essays.filter(key.awaiting_ticks)
    kept = PointEvidence.objects.filter(essay__in=awaiting, neural=False)
    now = checking.stamps(key)
    chances: dict[Pair, float] = {}
    for point in key.points:
        rows = kept.filter(point=point, stamp=now[point.pk])
        rows = rows.exclude(essay__grade__ticks__has_key=point.key)
        if own := dict(rows.values_list("essay", "data")):
            found = Judge().probabilities([[bytes(data)] for data in own.values()])[:, 0]
            chances |= {(pk, point): chance for pk, chance in zip(own, found, strict=True)}
    return sorted(pairs, key=lambda pair: (-chances.get(pair, -1), pair[0] in graded))


def _examine(key: Key, setting: Setting, pairs: list[Pair]) -> tuple[int, list[Pair]]:
    """Returns how many were done in the time, and those that failed."""
    batches = deque(pairs[at : at + BATCH] for at in range(0, len(pairs), BATCH))
    done, failed, until = 0, [], time.monotonic() + SECONDS_FOR_A_JOB
    while batches and (not done or time.monotonic() < until):
        batch = batches.popleft()
        try:
            _save(key, list(_evidence(key, setting, batch)))
            done += len(batch)
        except (ChildFailed, MemoryError):
            if len(ids := list(dict.fromkeys(pk for pk, _ in batch))) > 1:
                batches.extendleft([pair for pair in batch if pair[0] == pk] for pk in ids[::-1])
                continue
            failed += batch
            if len({pk for pk, _ in failed}) > MOST_FAILURES:
                raise
    return done, failed


def _background(key: Key) -> tuple[str, ...]:
    """It takes in more answers only when they have doubled, so that its space is seldom rebuilt."""
    answers = checking.answers(key.assignment).order_by("pk")
    count = min(2 ** answers.count().bit_length() // 2, BACKGROUND_ANSWERS)
    share = Left("text", BACKGROUND_CHARACTERS // 5)
    readings = key.assignment.domain_texts.values_list(share, flat=True)[:3]
    texts = [*key.texts, *readings, *answers.values_list("text", flat=True)[:count]]
    fitting = sum(total <= BACKGROUND_CHARACTERS for total in accumulate(map(len, texts)))
    return tuple(texts[:fitting])


def _evidence(key: Key, setting: Setting, batch: Sequence[Pair]) -> Iterator[PointEvidence]:
    essays = key.assignment.essays.filter(pk__in={pk for pk, _ in batch})
    texts = dict(essays.values_list("pk", "text"))
    by_point: defaultdict[KeyPoint, list[int]] = defaultdict(list)
    for pk, point in batch:
        if pk in texts:
            by_point[point].append(pk)
    work = [(point.wordings, [texts[pk] for pk in ids]) for point, ids in by_point.items()]
    found, now = reader.call(in_the_reader.examine, setting, work), checking.stamps(key)
    for (point, ids), evidence in zip(by_point.items(), found, strict=True):
        for pk, data in zip(ids, evidence, strict=True):
            yield PointEvidence(
                essay_id=pk, point=point, stamp=now[point.pk], neural=setting.neural, data=data
            )


def _save(key: Key, rows: Collection[PointEvidence]) -> None:
    with locks.locked(key.assignment) as current:
        # An answer may have been erased meanwhile, or a point deleted or reworded.
        essays = current.essays.filter(pk__in={row.essay_id for row in rows})
        present = set(essays.values_list("pk", flat=True))
        now = checking.stamps(latest) if (latest := answer_keys.of(current)) else {}
        PointEvidence.objects.bulk_create(
            [row for row in rows if row.essay_id in present and row.stamp == now.get(row.point_id)],
            update_conflicts=True,
            unique_fields=["essay", "point"],
            update_fields=["stamp", "neural", "data"],
        )
