"""Which answers to show together next."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lsa_core.arrays import Matrix
from lsa_core.grouping import likeness, suggesting
from lsa_core.grouping.answers import (
    MOST_CARDS,
    MOST_TAUGHT,
    MOST_WEIGHED,
    Award,
    Graded,
    Group,
    Key,
    WaitingAnswer,
)
from lsa_core.grouping.suggesting import GroupSuggestion
from lsa_core.scale import Scale
from lsa_core.threads import one_thread


@one_thread()
def next_group(
    waiting: Sequence[WaitingAnswer],
    graded: Sequence[Graded],
    scale: Scale,
    key: Key | None = None,
    *,
    by_ticks: bool = False,
) -> Group | None:
    """Up to twelve different answers with the same suggested grade, or the same ticks.

    It learns afresh from `graded`, which is oldest first. With nothing to go by, as with no key
    and no two different grades, the answers are those most alike in wording.
    """
    identical: defaultdict[str, list[WaitingAnswer]] = defaultdict(list)
    for answer in waiting:
        identical[likeness.wording_of(answer.text)].append(answer)
    if not identical:
        return None
    cards = {own[0].id: own for own in list(identical.values())[:MOST_WEIGHED]}
    weighed = [_as_one(own) for own in cards.values()]
    latest = {(likeness.wording_of(each.text), each.grade): each for each in reversed(graded)}
    taught = list(latest.values())[:MOST_TAUGHT][::-1]

    wants_ticks = by_ticks and key is not None
    table = key.evidence([*cards, *(each.id for each in taught)]) if key else {}
    # While some are still being examined, the others go first.
    if examined := [each for each in weighed if each.id in table]:
        weighed, taught = examined, [each for each in taught if each.id in table]
    else:
        key = None
    cosines = likeness.cosines([each.text for each in taught] + [each.text for each in weighed])
    if key and wants_ticks:
        found = suggesting.ticks_for(weighed, taught, scale, key, table)
    elif wants_ticks:
        found = [GroupSuggestion(None)] * len(weighed)
    else:
        found = suggesting.grades_for(weighed, taught, cosines, scale, key, table)

    to_taught, among = np.hsplit(cosines[len(taught) :], [len(taught)])
    award, chosen = _choose(found, among)
    like = [at for at, each in enumerate(taught) if each.grade == award]
    example = max(like, key=lambda at: to_taught[chosen, at].sum(), default=None)
    return Group(
        [[answer.id for answer in cards[weighed[at].id]] for at in chosen],
        award,
        None if example is None else taught[example].id,
    )


def _as_one(identical: list[WaitingAnswer]) -> WaitingAnswer:
    return replace(identical[0], ruled_out={one for each in identical for one in each.ruled_out})


def _choose(found: Sequence[GroupSuggestion], cosines: Matrix) -> tuple[Award | None, list[int]]:
    """The surest of the commonest suggestion. Doubtful answers so wait until most is known, and
    rare suggestions until they have had every chance to fill a screen."""
    sharing: defaultdict[Award | None, list[int]] = defaultdict(list)
    for at, suggestion in enumerate(found):
        sharing[suggestion.award].append(at)
    award = max(sharing, key=lambda each: len(sharing[each]))
    own = sharing[award]
    if award is not None:
        return award, sorted(own, key=lambda at: -found[at].sureness)[:MOST_CARDS]
    among = cosines[np.ix_(own, own)]
    nearest = np.argsort(-among, axis=1, kind="stable")[:, :MOST_CARDS]
    tightest = np.take_along_axis(among, nearest, axis=1).sum(axis=1).argmax()
    return None, [own[at] for at in nearest[tightest]]
