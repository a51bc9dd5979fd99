"""The answer key and the stored evidence on it, in the form that the engine takes them."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count, QuerySet

from grading.models import Assignment, Essay, PointEvidence
from grading.services.base import job_kinds, jobs
from grading.services.base.answer_keys import Key
from grading.services.modelling import methods, reader
from lsa_core import InputError
from lsa_core.features.answer_key import AnswerKey, KeptEvidence
from lsa_core.key_points.evidence import can_read_meaning

# So many answers at a time keep the reader well within its time.
_ANSWERS_AT_ONCE = 16


def to_learn_from(key: Key | None, method: str, texts: Mapping[int, str]) -> dict[str, Any]:
    """Arguments for `fit` and `pick_essays`, given their essays' texts by id.

    Neither may run the entailment model, so they go by words unless it has read every answer.
    """
    if key is None or method == Assignment.Method.CLASSIC:
        return {}
    points, stamps = [point.wordings for point in key.points], _stamps(key)
    rows = PointEvidence.objects.filter(point__assignment=key.assignment, stamp__in=stamps)
    read = set(rows.filter(neural=True).values_list("stamp", "essay"))
    all_read = all((stamp, pk) in read for stamp in stamps for pk in texts)
    return {
        "key_points": points,
        "scheme": key.scheme,
        "entailment": method == methods.NEURAL and all_read,
        "evidence": _kept(rows, texts),
    }


def to_score(key: AnswerKey | None, essays: list[Essay]) -> KeptEvidence:
    """What a model with this key needs. Evidence is lacking if the key has changed since."""
    if key is None:
        return {}
    texts = {essay.pk: essay.text for essay in essays}
    rows = PointEvidence.objects.filter(essay__in=texts, stamp__in=key.stamps)
    kept = _kept(rows.filter(neural=True) if key.entailment else rows, texts)
    lacking = [text for text in texts.values() if any((s, text) not in kept for s in key.stamps)]
    for start in range(0, len(lacking) if key.entailment else 0, _ANSWERS_AT_ONCE):
        some = lacking[start : start + _ANSWERS_AT_ONCE]
        own = {pair: each for pair, each in kept.items() if pair[1] in some}
        kept |= reader.call(AnswerKey.completed, key, own, some)
    return kept


def is_awaited(key: Key | None, method: str, essays: QuerySet[Essay]) -> bool:
    """Whether a neural model should wait, as some of these essays are still being examined."""
    if key is None or method != methods.NEURAL or not is_being_gathered(key.assignment):
        return False
    return essays.exclude(pk__in=_examined(essays, _stamps(key))).exists()


def is_being_gathered(assignment: Assignment) -> bool:
    kinds = (job_kinds.EXAMINE, job_kinds.EXAMINE_AWAITED)
    return any((job := jobs.latest(kind, assignment)) and job.is_open for kind in kinds)


def ready(assignment: Assignment, key: AnswerKey, waiting: QuerySet[Essay]) -> QuerySet[Essay]:
    """Those that a model which needs the entailment model can score now."""
    can_examine = can_read_meaning(key.language)
    if can_examine and not is_being_gathered(assignment):
        return waiting
    examined = already_examined(key, waiting)
    if not can_examine and not examined.exists():
        raise InputError(
            "The model in use needs the language model that reads key points, which is missing. "
            "Wait for it to be downloaded, or press Train to go by the points' words."
        )
    return examined


def already_examined(key: AnswerKey | None, essays: QuerySet[Essay]) -> QuerySet[Essay]:
    """Those that a model with this key can score without running the entailment model."""
    return essays.filter(pk__in=_examined(essays, key.stamps)) if key and key.entailment else essays


def _stamps(key: Key) -> list[str]:
    points, language = [p.wordings for p in key.points], methods.language_of(key.assignment)
    return AnswerKey.of(points, None, key.assignment.prompt, language, entailment=False).stamps


def _examined(essays: QuerySet[Essay], stamps: list[str]) -> QuerySet[PointEvidence, Any]:
    """The ids of those that the entailment model has read for every point."""
    rows = PointEvidence.objects.filter(essay__in=essays, stamp__in=stamps, neural=True)
    counted = rows.values("essay").annotate(points=Count("stamp", distinct=True))
    return counted.filter(points=len(set(stamps))).values("essay")


def _kept(rows: QuerySet[PointEvidence], texts: Mapping[int, str]) -> dict[tuple[str, str], bytes]:
    found = rows.order_by("neural").values_list("essay", "stamp", "data").iterator()
    return {(stamp, texts[pk]): bytes(data) for pk, stamp, data in found if pk in texts}
