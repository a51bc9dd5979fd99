"""The key points as a student has them: from a release, or in practice if the key is shared."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, prefetch_related_objects

from grading.models import Assignment, Essay, PointPassage, Tick
from grading.services.base import answer_keys
from grading.services.base.answer_keys import Key, Ticks
from grading.services.key_points import suggested
from grading.services.key_points.suggested import Suggested
from grading.services.marks.result_parts import Explanation, ShownPoint

Copy = list[dict[str, Any]]


def of(essay: Essay) -> tuple[list[ShownPoint], bool]:
    """The essay must be as one of its authors has it. Also whether they are still to come."""
    copy = essay.release.key_points if essay.release else []
    key = None if copy or not essay.assignment.practice else answer_keys.of(essay.assignment)
    if key and key.is_shared and not essay.problem:
        if not (found := suggested.of(key, essay.pk)).is_complete:
            return [], True
        copy = _copy(key, {}, found, trusted=True)
    passages = _passages(essay.assignment) if copy else {}
    return [_shown(essay, passages, **each) for each in copy], False


def are_withheld(assignment: Assignment) -> bool:
    """Whether it, or any of an exam's questions, has points that only a release would show."""
    parts = assignment.questions if assignment.is_exam else [assignment]
    return any(key and not key.is_shared for key in map(answer_keys.of, parts))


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
                "worth": abs(point.worth) if key.sets_grade else None,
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
