"""Giving a group its grade, and undoing that."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils import timezone

from grading import access
from grading.models import AnswerGroup, Assignment, Grade, GroupedAnswer, Role, User
from grading.services.base import answer_keys, locks
from grading.services.marks import grades
from grading.services.marks.answer_groups import dealing
from lsa_core import InputError

GONE = "That group was no longer open, so nothing was saved."
CHANGED = "The scale, rubric or key points changed while that group was open, so nothing was saved."


@dataclass(frozen=True)
class GroupDecision:
    """`entry` is for every card but the exceptions, which are named by their cards' numbers."""

    entry: grades.Entry
    taken_out: Collection[int] = ()
    own_grades: Mapping[int, float] = field(default_factory=dict)

    def entry_for(self, card: int) -> grades.Entry | None:
        if card in self.own_grades:
            return grades.Entry(self.own_grades[card])
        return None if card in self.taken_out else self.entry


@dataclass(frozen=True)
class GroupOutcome:
    """Which way the answers went."""

    together: int
    # The grade that those were given.
    value: float | None
    own_grades: int
    taken_out: int
    # The ids of those that were to have a grade, and could no longer take it.
    passed_over: list[int]


@dataclass(frozen=True)
class Undone:
    taken_back: int
    # Someone has since changed, confirmed or released their grades.
    kept: int


def open_group(assignment: Assignment, group_id: int, user: User) -> AnswerGroup:
    """One that has its grade already is returned too, so that a repeat is no error."""
    group = assignment.answer_groups.filter(pk=group_id, by=user, undone=False).first()
    if group is None:
        raise InputError(GONE)
    if group.meaning != dealing.meaning(assignment, answer_keys.of(assignment)):
        raise InputError(CHANGED)
    return group


def give(group: AnswerGroup, decision: GroupDecision, *, by: User) -> GroupOutcome:
    """It replaces no grade. Sent twice, as by a double click, it is recorded once."""
    with locks.locked(group.assignment) as assignment:
        group, key = open_group(assignment, group.pk, by), answer_keys.of(assignment)
        members = list(group.members.select_related("grade"))
        if group.closed_at:
            _check_is_a_repeat(members, decision)
            return _outcome(members, decision)
        entries = {one.essay_id: decision.entry_for(one.card) for one in members}
        free = dealing.free_among(assignment, by, entries, group.suggested)
        chosen = {pk: entry for pk, entry in entries.items() if entry and pk in free}
        given = grades.give_together(assignment, chosen, by=by)
        for member in members:
            member.grade = given.get(member.essay_id)
            member.taken_out = entries[member.essay_id] is not decision.entry
        GroupedAnswer.objects.bulk_update(members, ["grade", "taken_out"], batch_size=200)
        if grade := shared_grade(members):
            group.given = key.made(grade.ticks) if key and group.by_ticks else grade.value
        group.closed_at = timezone.now()
        group.save(update_fields=["given", "closed_at"])
    return _outcome(members, decision)


def undoable(assignment: Assignment, user: User) -> QuerySet[AnswerGroup]:
    """The latest first. An instructor may undo anyone's."""
    closed = assignment.answer_groups.filter(closed_at__isnull=False, undone=False)
    if access.role_in(assignment.course_id, user) != Role.INSTRUCTOR:
        closed = closed.filter(by=user)
    return closed.order_by("-closed_at", "-pk")


def undo(assignment: Assignment, group_id: int, *, by: User) -> Undone:
    """Take back a group's grades, and put its answers on this grader's screen again."""
    with locks.locked(assignment) as current:
        if (group := undoable(current, by).filter(pk=group_id).first()) is None:
            raise InputError("That group has been undone already, or is not yours to undo.")
        given = Grade.objects.filter(pk__in=group.members.values("grade"))
        taken_back = grades.retract_untouched(current, given, by=by)
        kept = group.members.filter(grade__isnull=False, essay__grade__isnull=False).count()
        # If none of its grades could be taken back, the group is left just as it was.
        if taken_back or not kept:
            group.undone = True
            group.save(update_fields=["undone"])
            same = ("by_ticks", "blind", "meaning", "suggested", "example_id")
            members = dict(group.members.values_list("essay", "card"))
            if group.blind == dealing.is_blind(current, by):
                fields = {name: getattr(group, name) for name in same}
                dealing.put_on_screen(current, by, members, redoes=group, **fields)
    return Undone(taken_back, kept)


def shared_grade(members: Collection[GroupedAnswer]) -> Grade | None:
    return next((one.grade for one in members if one.grade and not one.taken_out), None)


def _check_is_a_repeat(members: list[GroupedAnswer], decision: GroupDecision) -> None:
    for member in members:
        entry, grade = decision.entry_for(member.card), member.grade
        is_same = member.taken_out == (entry is not decision.entry)
        if entry and grade:
            is_same &= entry.value in (None, grade.value) and entry.comment.strip() == grade.comment
            is_same &= (entry.traits, entry.ticks) == (grade.traits, grade.ticks)
        if not is_same:
            raise InputError(
                "You graded that group in another window, so this was not saved. "
                "Undo it to grade it again."
            )


def _outcome(members: list[GroupedAnswer], decision: GroupDecision) -> GroupOutcome:
    decided = [one for one in members if decision.entry_for(one.card)]
    grade = shared_grade(members)
    return GroupOutcome(
        together=sum(not one.taken_out for one in decided if one.grade),
        value=grade.value if grade else None,
        own_grades=sum(one.taken_out for one in decided if one.grade),
        taken_out=len(members) - len(decided),
        passed_over=[one.essay_id for one in decided if not one.grade],
    )
