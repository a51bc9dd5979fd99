"""What grouping is given, and what it gives back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from lsa_core.key_points.evidence import Evidence
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.prior import Prior

MOST_CARDS = 12
# So many different answers are weighed for a group, and so many of the latest grades teach. More
# would gain little, and a class of any size takes about as long as one of this size.
MOST_WEIGHED, MOST_TAUGHT = 300, 300

# What a group is given: a grade, or whether each key point is made.
Award = float | tuple[bool, ...]


@dataclass(frozen=True)
class WaitingAnswer:
    id: int
    text: str
    # What was given to the groups that a person took it out of.
    ruled_out: Collection[Award] = ()


@dataclass(frozen=True)
class Graded:
    id: int
    text: str
    grade: float
    ticks: Sequence[bool | None] | None = None
    # A total of ticks says nothing more than they do, as of a point that was added since.
    is_total: bool = False


@dataclass(frozen=True)
class Key:
    scheme: Scheme
    # From ids to the evidence on each point, for those that have been examined.
    evidence: Callable[[list[int]], Mapping[int, Sequence[Evidence]]]
    # If not, the points are a checklist, and only hint at the grade.
    sets_grade: bool = True
    prior: Prior | None = None


@dataclass(frozen=True)
class Group:
    # The ids of each set of identical answers, the surest first.
    cards: list[list[int]]
    # None if the answers are only worded alike.
    suggested: Award | None
    # The graded answer that is most like them, of those with the suggested grade.
    example: int | None = None
