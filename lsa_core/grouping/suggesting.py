"""What to suggest for each waiting answer, and how sure that is."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.grouping import grade_chances
from lsa_core.grouping.answers import Award, Graded, Key, WaitingAnswer
from lsa_core.grouping.likeness import wording_of
from lsa_core.key_points.evidence import Evidence
from lsa_core.key_points.judging import Judge
from lsa_core.scale import Scale

# On a longer scale, only grades that a person has given or that the points add up to are offered.
MOST_LEVELS = 7

Table = Mapping[int, Sequence[Evidence]]


@dataclass(frozen=True)
class GroupSuggestion:
    award: Award | None
    sureness: float = 0


def grades_for(
    waiting: Sequence[WaitingAnswer],
    graded: Sequence[Graded],
    cosines: Matrix,
    scale: Scale,
    key: Key | None,
    table: Table,
) -> list[GroupSuggestion]:
    """`cosines` are between the graded answers and then the waiting ones."""
    everyone: list[Graded | WaitingAnswer] = [*graded, *waiting]
    grades = scale.snap([each.grade for each in graded])
    levels = np.unique(grades)
    beliefs = grade_chances.from_wording([each.text for each in everyone], cosines, len(graded))
    if key:
        beliefs = grade_chances.with_key(beliefs, key, [table[each.id] for each in everyone], scale)
    if key and key.sets_grade:
        levels = np.union1d(levels, _totals(key, scale))
    if len(levels) < 2:
        return [GroupSuggestion(None)] * len(waiting)
    chances = grade_chances.grade_chances(beliefs, grades, levels, scale)
    known = {wording_of(each.text): grade for each, grade in zip(graded, grades, strict=True)}
    found = []
    for answer, own in zip(waiting, chances, strict=True):
        own = own + (levels == known.get(wording_of(answer.text)))
        own *= [level not in answer.ruled_out for level in levels.tolist()]
        best = own.argmax()
        found.append(GroupSuggestion(float(levels[best]) if own.any() else None, own[best]))
    return found


def ticks_for(
    waiting: Sequence[WaitingAnswer], graded: Sequence[Graded], scale: Scale, key: Key, table: Table
) -> list[GroupSuggestion]:
    evidence, unknown = [table[each.id] for each in graded], [None] * len(waiting)
    others = [table[each.id] for each in waiting]
    ticks = [each.ticks for each in graded]
    grades = [each.grade if key.sets_grade and not each.is_total else None for each in graded]
    judge = Judge(key.scheme, scale, key.prior)
    judge.fit([*evidence, *others], [*ticks, *unknown], [*grades, *unknown])
    known = {wording_of(each.text): each.ticks for each in graded if each.ticks}
    found = []
    for answer, chances in zip(waiting, judge.probabilities(others), strict=True):
        if same := known.get(wording_of(answer.text)):
            chances = np.array([c if t is None else t for c, t in zip(chances, same, strict=True)])
        found.append(_likeliest_ticks(chances.astype(float), answer.ruled_out))
    return found


def _likeliest_ticks(chances: Vector, ruled_out: Collection[Award]) -> GroupSuggestion:
    """If a person has rejected them, the least sure tick is taken to be the wrong one."""
    made = chances >= 0.5
    flips = np.eye(len(made), dtype=bool)[np.argsort(abs(chances - 0.5))]
    for ticks in (made, *(made ^ flips)):
        if (award := tuple(ticks.tolist())) not in ruled_out:
            return GroupSuggestion(award, float(np.where(ticks, chances, 1 - chances).prod()))
    return GroupSuggestion(None)


def _totals(key: Key, scale: Scale) -> Vector:
    """The grades for making no point, then the one worth most, then the next as well, and so on."""
    if len(scale.points) <= MOST_LEVELS:
        return scale.points
    worths = np.array(key.scheme.worths)
    ranks = np.argsort(np.argsort(-worths))
    made = ((ranks < count) & (worths > 0) for count in range(len(worths) + 1))
    return np.array([key.scheme.total(each.tolist(), scale) for each in made])
