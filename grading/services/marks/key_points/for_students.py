"""The key points as a student has them: from a release, or in practice if the key is shared."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from django.db.models import Prefetch, prefetch_related_objects

from grading.models import AnswerKey, Assignment, Essay, PointPassage, Tick
from grading.services.base import answer_keys
from grading.services.base.answer_keys import Key, Ticks
from grading.services.essays import allowances
from grading.services.key_points import suggested
from grading.services.key_points.suggested import Suggested
from grading.services.marks.result_parts import Explanation, ShownPoint

Copy = list[dict[str, Any]]


def kept_back(essays: Iterable[Essay]) -> set[int]:
    """The ids of those whose released points wait, since they would give the key away to someone
    who can still hand in. An instructor who shares the key allows that."""
    with_points = [essay for essay in essays if essay.release and essay.release.key_points]
    if not with_points:
        return set()
    keys = AnswerKey.objects.filter(assignment__in={essay.assignment_id for essay in with_points})
    shared = set(keys.filter(shared=True).values_list("assignment", flat=True))
    secret = [essay for essay in with_points if essay.assignment_id not in shared]
    wholes = {essay.assignment.whole for essay in secret}
    still_open = {
        whole
        for whole in wholes
        if allowances.is_open_to_newcomers(whole) or any(allowances.able_to_hand_in(whole))
    }
    return {essay.pk for essay in secret if essay.assignment.whole in still_open}


def of(essay: Essay, waiting: Container[int]) -> tuple[list[ShownPoint], bool]:
    """The essay must be as one of its authors has it, and `waiting` come from `kept_back`. Also
    whether they are still being looked for."""
    if essay.pk in waiting:
        return [], False
    copy = essay.release.key_points if essay.release else []
    key = None if copy or not essay.assignment.practice else answer_keys.of(essay.assignment)
    if key and key.is_shared and not essay.problem:
        if not (found := suggested.of(key, essay.pk)).is_complete:
            return [], True
        copy = _copy(key, {}, found, trusted=True)
    passages = _passages(essay.assignment) if copy else {}
    return [_shown(essay, passages, **each) for each in copy], False


def withheld_keys(assignment: Assignment) -> list[Key]:
    """Its own, or its questions', whose points only a release would show."""
    parts = assignment.questions if assignment.is_exam else [assignment]
    return [key for key in map(answer_keys.of, parts) if key and not key.is_shared]


def copies(assignment: Assignment, essays: Sequence[Essay]) -> dict[int, Copy]:
    """By essay: what a release would keep now."""
    if (key := answer_keys.of(assignment)) is None:
        return {}
    found, made = suggested.of_essays(key, (essay.pk for essay in essays)), {}
    for essay in essays:
        ticks, own = essay.grade.ticks if essay.grade else {}, found[essay.pk]
        # Suggested ticks that come to another mark would only start an argument.
        fits = not key.sets_grade or key.total(own.ticks | ticks) == essay.mark
        made[essay.pk] = _copy(key, ticks, own, trusted=fits and not essay.held)
    return made


def _copy(key: Key, ticks: Ticks, found: Suggested, *, trusted: bool) -> Copy:
    copy = []
    for point in key.points:
        finding = found.findings.get(point.key)
        automatic = trusted and finding is not None and point.key not in ticks
        status = finding.status.value if finding and automatic else ticks.get(point.key)
        if point.is_misconception and status != Tick.MADE:
            continue
        shows_it = finding and finding.status == status != Tick.MISSING
        counts_up_to = key.stored.cap if point.capped and not point.is_misconception else None
        copy.append(
            {
                "point_id": point.pk,
                "span": [finding.start, finding.end] if finding and shows_it else [0, 0],
                "text": point.text,
                "misconception": point.is_misconception,
                "worth": key.worth_on_scale(point),
                "cap": counts_up_to,
                "status": status,
                "automatic": automatic,
                "by_words": bool(automatic and finding and not finding.neural),
            }
        )
    return copy


def _shown(
    essay: Essay, passages: dict[int, Explanation], point_id: int, span: list[int], **fields: Any
) -> ShownPoint:
    is_learned = fields["status"] == Tick.MADE and not fields["misconception"]
    explanation = None if is_learned else passages.get(point_id)
    return ShownPoint(**fields, sentence=essay.text[slice(*span)], explanation=explanation)


def _passages(assignment: Assignment) -> dict[int, Explanation]:
    """By point: the closest in the readings that students may read now. A class's sheets share
    one query."""
    readable = PointPassage.objects.filter(
        reading__staff_only=False, reading__assignments=assignment
    )
    ranked = readable.select_related("reading").defer("reading__text").order_by("closeness")
    prefetch_related_objects([assignment], Prefetch("point_passages", ranked))
    return {
        one.point_id: Explanation(one.reading_id, one.reading.title, one.section, one.text)
        for one in assignment.point_passages.all()
    }
