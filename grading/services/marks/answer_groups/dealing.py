"""Dealing each grader their next group, which is then kept from the others."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from grading.models import AnswerGroup, Assignment, GroupedAnswer, User
from grading.services.base import answer_keys, bulk, locks
from grading.services.key_points import judging
from grading.services.marks import suggestions
from grading.services.marks.answer_groups import waiting
from grading.services.modelling import model_sources
from lsa_core.grouping.answers import MOST_TAUGHT, Award, Graded, Group, Key, WaitingAnswer

# More points can be ticked in so many ways that the groups would be small.
FEW_POINTS = 4
# A try at dealing fails if a colleague, asking at the same moment, takes all the same answers.
TRIES = 5


def deal(assignment: Assignment, user: User, by_ticks: bool | None = None) -> AnswerGroup | None:
    """The group that this grader has open, or else a new one. None if no answer is left for one.

    Unless told, it groups as their last group did.
    """
    key, blind = answer_keys.of(assignment), is_blind(assignment, user)
    if by_ticks is None:
        by_ticks = _usually_by_ticks(assignment, user, key)
    terms: dict[str, Any] = {
        "by_ticks": by_ticks and key is not None and key.sets_grade,
        "blind": blind,
        "meaning": meaning(assignment, key),
    }
    if group := _still_open(assignment, user, terms):
        return group
    for _ in range(TRIES):
        # No lock is held while the engine thinks.
        if (found := _next(assignment, user, key, **terms)) is None:
            break
        members = {pk: card for card, ids in enumerate(found.cards) for pk in ids}
        with locks.locked(assignment) as current:
            example = current.essays.filter(pk=found.example or 0).only("pk").first()
            group = _still_open(current, user, terms) or put_on_screen(
                current, user, members, suggested=found.suggested, example=example, **terms
            )
        if group:
            return group
    return None


def put_on_screen(
    assignment: Assignment, user: User, members: dict[int, int], **fields: Any
) -> AnswerGroup | None:
    """Of a locked assignment. `members` has each answer's card; those no longer free are left."""
    if not (free := free_among(assignment, user, members, fields["suggested"])):
        return None
    _open(assignment, user).delete()
    group = AnswerGroup.objects.create(assignment=assignment, by=user, **fields)
    rows = (GroupedAnswer(group=group, essay_id=pk, card=members[pk]) for pk in sorted(free))
    GroupedAnswer.objects.bulk_create(rows, batch_size=500)
    if group.suggested is not None:
        suggestions.note_shown(user, free)
    return group


def put_back(assignment: Assignment, user: User) -> None:
    """Let colleagues have the group that this grader has open."""
    with locks.locked(assignment) as current:
        _open(current, user).delete()


def free_among(
    assignment: Assignment, user: User, essay_ids: Iterable[int], suggested: Award | None
) -> set[int]:
    """Those that may be in a group with this suggestion. A held answer is never offered one."""
    free = waiting.answers(assignment, user).values_list("pk", flat=True)
    if suggested is not None:
        free = free.filter(held=False)
    return {pk for ids in bulk.chunks(essay_ids) for pk in free.filter(pk__in=ids)}


def is_blind(assignment: Assignment, user: User) -> bool:
    """Whether this grader may see no suggestion, not even through which answers share a group."""
    return user.marks_blind or suggestions.is_kept_blind(assignment, user)


def meaning(assignment: Assignment, key: answer_keys.Key | None) -> str:
    """Changes whenever the same grade or ticks would come to mean something else."""
    points = key and [key.meaning, [(point.pk, point.version) for point in key.points]]
    described = json.dumps(
        [model_sources.model_settings(assignment)["scales"], points], sort_keys=True
    )
    return hashlib.sha256(described.encode()).hexdigest()


def _open(assignment: Assignment, user: User) -> QuerySet[AnswerGroup]:
    return assignment.answer_groups.filter(by=user, closed_at=None)


def _usually_by_ticks(assignment: Assignment, user: User, key: answer_keys.Key | None) -> bool:
    if key is None:
        return False
    last = assignment.answer_groups.filter(by=user).last()
    if last and last.meaning == meaning(assignment, key):
        return last.by_ticks
    return len(key.points) <= FEW_POINTS


def _still_open(assignment: Assignment, user: User, terms: dict[str, Any]) -> AnswerGroup | None:
    """This grader's open group, less any answers that are no longer free.

    It never gains one, so a page that was drawn earlier cannot grade an answer unseen.
    """
    if not _open(assignment, user).exists():
        return None
    with locks.locked(assignment) as current:
        if group := _open(current, user).filter(**terms).first():
            ids = set(group.members.values_list("essay", flat=True))
            if free := free_among(current, user, ids, group.suggested):
                group.members.filter(essay__in=ids - free).delete()
                group.shown_at = timezone.now()
                group.save(update_fields=["shown_at"])
                return group
        _open(current, user).delete()
    return None


def _next(
    assignment: Assignment,
    user: User,
    key: answer_keys.Key | None,
    *,
    by_ticks: bool,
    blind: bool,
    meaning: str,
) -> Group | None:
    # Imported here so that the web server starts without scipy.
    from lsa_core.grouping.groups import next_group

    ruled_out: defaultdict[int, list[Award]] = defaultdict(list)
    rejected = waiting.taken_out(assignment).filter(group__meaning=meaning)
    for pk, given in rejected.values_list("essay", "group__given"):
        if given is not None:
            ruled_out[pk].append(tuple(given) if isinstance(given, list) else given)
    rows = list(waiting.answers(assignment, user).values_list("pk", "text", "held"))
    # Held answers come last, in groups of their own.
    only_held = all(held for _, _, held in rows)
    answers = [
        WaitingAnswer(pk, text, ruled_out.get(pk, ()))
        for pk, text, held in rows
        if held == only_held
    ]
    if blind or only_held:
        return next_group(answers, [], assignment.scale)
    points = Key(key.scheme, partial(judging.evidence, key), key.sets_grade) if key else None
    graded = _graded(assignment, key)
    return next_group(answers, graded, assignment.scale, points, by_ticks=by_ticks)


def _graded(assignment: Assignment, key: answer_keys.Key | None) -> list[Graded]:
    teaching = assignment.essays.filter(grade__teaches=True, problem="")
    short = teaching.filter(word_count__lte=waiting.MOST_WORDS).order_by("-grade")
    # Identical answers teach as one, so more are read than will teach.
    rows = short.values_list("pk", "text", "grade__value", "grade__ticks", "grade__by_points")
    return [
        Graded(pk, text, value, key.made_so_far(ticks) if key else None, is_total=by_points)
        for pk, text, value, ticks, by_points in list(rows[: 4 * MOST_TAUGHT])[::-1]
    ]
