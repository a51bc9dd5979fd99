"""Which answers may come in a group, and what is left for the marking page."""

from dataclasses import dataclass
from statistics import median

from django.db.models import Count, Q, QuerySet

from grading import access
from grading.models import (
    Assignment,
    Essay,
    Grade,
    GroupedAnswer,
    State,
    User,
    on_another_screen,
)
from grading.services.base import answer_keys, essay_state
from grading.services.marks import dashboard
from lsa_core.grouping.answers import MOST_CARDS

# Twelve longer answers could not be read on one screen.
MOST_WORDS = 300
# Groups are offered where the usual answer has at most so many words, going by the first few.
USUAL_WORDS, SAMPLE = 120, 51
# Longer ones, with no key and outside an exam, are short essays, which are mostly read one by one.
LEADING_WORDS = 60
MOST_TAKINGS_OUT = 2


@dataclass(frozen=True)
class Left:
    """The answers that still need a person, as one grader finds them."""

    in_groups: int
    singly: int
    on_other_screens: int
    # Another grader's share, or the viewer's own work.
    for_others: int
    done: int

    @property
    def total(self) -> int:
        return self.in_groups + self.singly + self.on_other_screens + self.for_others + self.done


@dataclass(frozen=True)
class GroupsOffer:
    answers: int
    has_begun: bool
    # Whether groups are offered as the next step, and not merely as another way to grade.
    comes_first: bool = True


def answers(assignment: Assignment, user: User) -> QuerySet[Essay]:
    """An answer needs a look of its own if it is a near copy, blank or not read whole, is drawn for
    a blind check, has a request or half a grade, or has twice fitted no group."""
    plain = dashboard.queue(assignment, user).filter(
        state__in=(State.SCORED, State.WAITING, State.HELD),
        problem="",
        counts=True,
        blind=False,
        read_in_part=False,
        word_count__lte=MOST_WORDS,
    )
    unfinished = Grade.objects.filter(
        essay__assignment=assignment, carried=Grade.Carried.UNFINISHED
    )
    misfits = (
        taken_out(assignment)
        .values("essay")
        .annotate(times=Count("pk"), for_good=Count("pk", filter=Q(group__given__isnull=True)))
        .filter(Q(times__gte=MOST_TAKINGS_OUT) | Q(for_good__gt=0))
    )
    blank = Q(word_count=0, text__regex=r"^\s*$")
    apart = Q(pk__in=unfinished.values("essay")) | Q(pk__in=misfits.values("essay")) | blank
    copies = dashboard.near_copies(assignment).order_by()
    apart |= Q(pk__in=copies.values("first")) | Q(pk__in=copies.values("second"))
    return plain.exclude(apart).order_by("pk")


def taken_out(assignment: Assignment) -> QuerySet[GroupedAnswer]:
    members = GroupedAnswer.objects.filter(group__assignment=assignment, group__undone=False)
    return members.filter(taken_out=True, grade=None).order_by()


def left(assignment: Assignment, user: User) -> Left:
    counts = dashboard.state_counts(assignment, user)
    in_groups, own = answers(assignment, user).count(), dashboard.queue(assignment, user).count()
    to_review = assignment.essays.filter(listed=True, state__in=essay_state.TO_REVIEW)
    shown = to_review.filter(on_another_screen(assignment, user)).exclude(access.kept_from(user))
    elsewhere = shown.count()
    return Left(
        in_groups=in_groups,
        singly=own - in_groups,
        on_other_screens=elsewhere,
        for_others=counts.to_review - own - elsewhere,
        done=counts.total - counts.to_review - counts.by_state[State.EXCUSED],
    )


def offer(assignment: Assignment, user: User) -> GroupsOffer | None:
    """For a hub: where answers are short and fill more than a screen, or groups have begun."""
    if assignment.answer_groups.filter(closed_at__isnull=False, undone=False).exists():
        return GroupsOffer(answers(assignment, user).count(), has_begun=True)
    listed = assignment.essays.filter(listed=True)
    lengths = list(listed.values_list("word_count", flat=True)[:SAMPLE])
    if len(lengths) <= MOST_CARDS or median(lengths) > USUAL_WORDS:
        return None
    count = answers(assignment, user).count()
    comes_first = median(lengths) <= LEADING_WORDS or assignment.exam_id is not None
    comes_first = comes_first or answer_keys.of(assignment) is not None
    return GroupsOffer(count, has_begun=False, comes_first=comes_first) if count else None
