"""The job that turns kept evidence, and people's ticks and grades, into suggested ticks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from grading.models import Assignment, Job, PointEvidence, SuggestedTicks
from grading.services.base import answer_keys, locks
from grading.services.base.answer_keys import Key
from grading.services.key_points import checking, suggested
from lsa_core.arrays import even_sample
from lsa_core.key_points.evidence import Evidence
from lsa_core.progress import Progress

# So many answers' evidence is in memory at once, besides those that teach.
AT_ONCE = 500

# By answer: its evidence on each point, in the key's order.
Table = dict[int, list[Evidence]]
Findings = dict[str, list[Any]]


def run(job: Job, progress: Progress) -> None:
    if key := answer_keys.of(Assignment.objects.get(pk=job.subject_id)):
        for found in _findings(key):
            _save(key, found)


def _findings(key: Key) -> Iterator[dict[int, Findings]]:
    """By answer, some at a time. It needs no encoder, and leaves out any that lacks evidence."""
    # Imported here so that the web server, which also uses this module, stays light.
    from lsa_core.key_points.judging import MOST_TAUGHT, Judge

    answers = checking.answers(key.assignment).order_by("pk")
    ids = list(answers.values_list("pk", flat=True))
    decided = _decisions(key)
    ungraded = [pk for pk in ids if pk not in decided]
    known = evidence(key, [*_some(list(decided), MOST_TAUGHT), *_some(ungraded, AT_ONCE)])
    if not known:
        return
    ticks, grades = zip(*(decided.get(pk, (None, None)) for pk in known), strict=True)
    judge = Judge(key.scheme, key.assignment.scale).fit(list(known.values()), ticks, grades)
    for at in range(0, len(ids), AT_ONCE):
        some = ids[at : at + AT_ONCE]
        table = {pk: known[pk] for pk in some if pk in known}
        table |= evidence(key, [pk for pk in some if pk not in known])
        checked = judge.check(list(table.values())) if table else []
        yield {
            pk: {p.key: suggested.to_store(p, f) for p, f in zip(key.points, row, strict=True)}
            for pk, row in zip(table, checked, strict=True)
        }


def _decisions(key: Key) -> dict[int, tuple[list[bool | None], float | None]]:
    """By answer: a person's ticks, and their grade where it says more than the ticks do."""
    teaching = checking.answers(key.assignment).filter(grade__teaches=True).order_by("pk")
    decided = {}
    for pk, ticks, value, by_points in teaching.values_list(
        "pk", "grade__ticks", "grade__value", "grade__by_points"
    ):
        made = key.made_so_far(ticks)
        grade = value if key.sets_grade and not by_points else None
        if grade is not None or any(each is not None for each in made):
            decided[pk] = made, grade
    return decided


def _some(ids: list[int], most: int) -> list[int]:
    return [ids[at] for at in even_sample(len(ids), most)]


def evidence(key: Key, essay_ids: Iterable[int]) -> Table:
    """Of those answers that have it for every point."""
    now = checking.stamps(key)
    rows = PointEvidence.objects.filter(essay__in=essay_ids, point__in=key.points).order_by("essay")
    kept: defaultdict[int, dict[int, Evidence]] = defaultdict(dict)
    for essay_id, point_id, then, data in rows.values_list("essay", "point", "stamp", "data"):
        if then == now[point_id]:
            kept[essay_id][point_id] = bytes(data)
    complete = {pk: own for pk, own in kept.items() if len(own) == len(key.points)}
    return {pk: [own[point.pk] for point in key.points] for pk, own in complete.items()}


def _save(key: Key, found: dict[int, Findings]) -> None:
    with locks.locked(key.assignment) as current:
        if not current.has_key_points:
            return
        present = current.essays.filter(pk__in=found)
        rows = []
        for pk, grade_id, before in present.values_list("pk", "grade", "suggested_ticks__findings"):
            findings = found[pk]
            # A student sees the ticks of a shared key. Once their answer is graded those must not
            # move, or they would give away a grade that is not yet released.
            if grade_id and before and key.is_shared:
                kept = (p.key for p in key.points if suggested.is_current(p, before.get(p.key, [])))
                findings |= {at: before[at] for at in kept}
            if findings != before:
                rows.append(SuggestedTicks(essay_id=pk, assignment=current, findings=findings))
        SuggestedTicks.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["essay"], update_fields=["findings"]
        )
