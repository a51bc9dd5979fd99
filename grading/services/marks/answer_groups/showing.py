"""A group as its grader sees it, and the groups that they may undo."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from string import ascii_uppercase
from typing import Any

from django.db.models import Count, Min, Q
from django.db.models.functions import Left

from grading import access
from grading.models import AnswerGroup, Assignment, Essay, Grade, KeyPoint, Tick, User
from grading.services.base import answer_keys
from grading.services.key_points import suggested
from grading.services.marks import anonymity, evidence
from grading.services.marks.answer_groups import deciding
from grading.services.marks.key_points import for_staff

MOST_LISTED, OPENING_CHARACTERS = 100, 160
# To mark more of an answer than this would point to nothing.
MOST_MARKED = 0.8


@dataclass(frozen=True)
class Card:
    number: int
    # Identical answers, of which the first is shown.
    essays: list[Essay]
    # For `highlighting.marked`: the hidden names, and the sentences that make a point.
    stretches: list[dict[str, Any]]
    # The points that it seems to make or contradict, by number. None until all are looked for.
    ticks: list[tuple[int, KeyPoint, str]] | None
    # Its ticks are left out, since they would come to another grade than the group is offered.
    is_doubtful: bool = False

    @property
    def hold_reasons(self) -> list[str]:
        held = (essay for essay in self.essays if essay.held)
        return list(dict.fromkeys(why for essay in held for why in evidence.hold_reasons(essay)))

    @property
    def letter(self) -> str:
        return ascii_uppercase[self.number]


@dataclass(frozen=True)
class EarlierGroup:
    id: int
    by: User
    when: datetime
    graded: int
    # The grade that its answers shared, on the scale as it was, if that is still the scale.
    value: float | None
    # How one of its answers opens, to know the group by. Empty while names are hidden.
    opening: str


def cards(group: AnswerGroup, key: answer_keys.Key | None) -> list[Card]:
    members = dict(group.members.values_list("essay", "card"))
    essays = group.assignment.essays.filter(groupings__group=group)
    essays = essays.select_related("student", "assessment").defer("assessment__neighbours")
    identical: defaultdict[int, list[Essay]] = defaultdict(list)
    for essay in anonymity.with_authors(essays.order_by("pk")):
        identical[members[essay.pk]].append(essay)
    firsts = [own[0].pk for own in identical.values()]
    found = suggested.of_essays(key, firsts) if key and group.suggested is not None else {}
    return [
        _card(group, number, own, found.get(own[0].pk)) for number, own in sorted(identical.items())
    ]


def example(group: AnswerGroup, viewer: User) -> Essay | None:
    """A like answer that has the suggested grade, while it still has."""
    if group.example_id is None:
        return None
    essays = group.assignment.essays.exclude(access.kept_from(viewer)).select_related("grade")
    return essays.filter(pk=group.example_id, grade__value=group.suggested, blind=False).first()


def before_undoing(group: AnswerGroup) -> tuple[Grade | None, dict[int, Grade | None]]:
    """What was decided of a group that is shown again: its grade, and its exceptions' by card."""
    members = list(group.redoes.members.select_related("grade")) if group.redoes else []
    return deciding.shared_grade(members), {one.card: one.grade for one in members if one.taken_out}


def earlier(assignment: Assignment, viewer: User, meaning: str) -> list[EarlierGroup]:
    seen = ~Q(members__essay__in=list(access.own_essay_ids(viewer, assignment.pk)))
    shared = Q(members__taken_out=False)
    groups = list(
        deciding.undoable(assignment, viewer)
        .select_related("by")
        .annotate(
            graded=Count("members__grade"),
            value=Min("members__grade__value", filter=shared & seen),
            first=Min("members__essay", filter=shared & seen),
        )[:MOST_LISTED]
    )
    firsts = assignment.essays.filter(pk__in=[group.first for group in groups if group.first])
    openings = firsts.values_list("pk", Left("text", OPENING_CHARACTERS))
    known = {} if assignment.hide_names else dict(openings)
    return [
        EarlierGroup(
            group.pk,
            group.by,
            group.closed_at or group.shown_at,
            group.graded,
            group.value if group.meaning == meaning else None,
            known.get(group.first, ""),
        )
        for group in groups
    ]


def _card(
    group: AnswerGroup, number: int, essays: list[Essay], found: suggested.Suggested | None
) -> Card:
    text, stretches = essays[0].text, anonymity.hidden_names(essays[0])
    if not (found and found.is_complete):
        return Card(number, essays, stretches, None)
    shared = group.suggested if isinstance(group.suggested, list | tuple) else None
    # The suggested grade also learns from wording and plain grades, so it can differ from the
    # total of the suggested ticks.
    if shared is None and found.key.sets_grade and found.total != group.suggested:
        return Card(number, essays, stretches, None, is_doubtful=True)
    ticks = []
    for at, point in enumerate(found.key.points):
        finding = found.findings[point.key]
        tick = for_staff.as_offered(point, finding.status.value)
        # The group has learned from the last grade, which the stored ticks may not have yet.
        if shared and shared[at] != (tick == Tick.MADE):
            tick = Tick.MADE if shared[at] else Tick.MISSING
        if tick != Tick.MISSING:
            ticks.append((at + 1, point, tick.value))
        if tick == Tick.MADE and finding.end - finding.start < MOST_MARKED * len(text):
            kind = "warning" if point.is_misconception else "success"
            place = {"start": finding.start, "end": finding.end}
            stretches.append({**place, "kind": kind, "message": point.text})
    return Card(number, essays, stretches, ticks)
