"""What releasing an essay now would give each of its authors."""

from collections.abc import Iterable
from dataclasses import dataclass

from grading.models import Assignment, Essay
from grading.services.base import coursework
from grading.services.base.coursework import Coursework
from lsa_core.scale import Scale


@dataclass(frozen=True)
class Offer:
    work: Coursework
    earned: float
    penalty: float

    @property
    def value(self) -> float:
        scale = self.work.assignment.scale
        return float(scale.snap(self.earned - self.penalty)) if self.penalty else self.earned


def to(work: Coursework, essay: Essay) -> Offer | None:
    """Its grade or else its usable score, whether or not that may be released yet."""
    return None if essay.mark is None else Offer(work, essay.mark, work.penalty_on(essay.pk))


def for_essays(assignment: Assignment, essays: Iterable[Essay]) -> dict[int, list[Offer]]:
    by_id = {essay.pk: essay for essay in essays}
    return {
        pk: [offer for work in coursework.recipients(pk, authors) if (offer := to(work, by_id[pk]))]
        for pk, authors in coursework.behind(assignment, by_id).items()
    }


def for_essay(essay: Essay) -> list[Offer]:
    return for_essays(essay.assignment, [essay]).get(essay.pk, [])


def in_words(offers: list[Offer], scale: Scale) -> str:
    """As a button or receipt names them: "6", "5 (6 less a penalty)", or for a group "6 and 5"."""
    values = sorted({offer.value for offer in offers}, reverse=True)
    given = " and ".join(scale.label(value) for value in values)
    if not offers or values[0] == offers[0].earned:
        return given
    return f"{given} ({scale.label(offers[0].earned)} less a penalty)"
