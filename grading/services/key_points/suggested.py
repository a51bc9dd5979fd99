"""Each answer's suggested ticks, and their total. None of it is a person's decision.

Whatever shows them to staff must ask `suggestions.hides_ticks`, and tell `suggestions.note_shown`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from grading.models import KeyPoint, SuggestedTicks
from grading.services.base import bulk
from grading.services.base.answer_keys import Key
from lsa_core.key_points.points import Finding, Objection, PointStatus


@dataclass(frozen=True)
class Suggested:
    key: Key
    # By point's key. One that is new or reworded has none until it has been looked for.
    findings: Mapping[str, Finding]

    @property
    def ticks(self) -> dict[str, str]:
        return {at: finding.status.value for at, finding in self.findings.items()}

    @property
    def is_complete(self) -> bool:
        return len(self.findings) == len(self.key.points)

    @property
    def total(self) -> float | None:
        """None while any point is unchecked."""
        return self.key.total(self.ticks)

    @property
    def probabilities(self) -> list[float]:
        """That each point is made, in the key's order. Only for one that is complete."""
        return [self.findings[point.key].probability for point in self.key.points]

    @property
    def sureness(self) -> float:
        """The chance that every tick is right about its marks."""
        if not self.is_complete:
            return 0
        return float(np.prod([max(chance, 1 - chance) for chance in self.probabilities]))

    @property
    def by_words(self) -> bool:
        """Some point was sought by its words alone, for good or until the encoder gets to it."""
        return not all(finding.neural for finding in self.findings.values())


def of(key: Key, essay_id: int) -> Suggested:
    return of_essays(key, [essay_id])[essay_id]


def of_essays(key: Key, essay_ids: Iterable[int]) -> dict[int, Suggested]:
    """One for each of them, which is empty for an answer that has not been checked."""
    found: dict[int, Suggested] = {}
    for ids in bulk.chunks(essay_ids):
        rows = SuggestedTicks.objects.filter(essay__in=ids).values_list("essay", "findings")
        stored = dict(rows)
        found |= {pk: from_stored(key, stored.get(pk, {})) for pk in ids}
    return found


def from_stored(key: Key, findings: Mapping[str, list[Any]]) -> Suggested:
    current = {}
    for point in key.points:
        if is_current(point, stored := findings.get(point.key, [])):
            _, status, chance, start, end, neural, objection = stored
            objection = objection and Objection(objection)
            current[point.key] = Finding(PointStatus(status), chance, start, end, neural, objection)
    return Suggested(key, current)


def is_current(point: KeyPoint, stored: list[Any]) -> bool:
    return stored[:1] == [point.version]


def to_store(point: KeyPoint, finding: Finding) -> list[Any]:
    place = finding.start, finding.end
    chance = round(finding.probability, 3)
    return [point.version, finding.status, chance, *place, finding.neural, finding.objection]
