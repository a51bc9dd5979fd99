"""What a file or a class list says about a person."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self


class IdIssuer(StrEnum):
    """Who gave out an id. Canvas's 1002 and the school's 1002 are two people."""

    SCHOOL = "school"
    LOGIN = "login"
    CANVAS = "Canvas"
    BRIGHTSPACE = "Brightspace"
    # These are given out afresh for each assignment.
    MOODLE = "Moodle"
    CANVAS_ANONYMOUS = "Canvas anonymous"
    COUNTER = "row"
    # Whatever id an essay came with, which is how a later table of grades refers to it.
    ESSAY = "essay"


_LASTING = (IdIssuer.SCHOOL, IdIssuer.LOGIN, IdIssuer.CANVAS, IdIssuer.BRIGHTSPACE)


class Id(NamedTuple):
    source: str
    value: str

    def __str__(self) -> str:
        return self.value

    @property
    def lasts(self) -> bool:
        """Whether it means the same person in every assignment."""
        return self.source in _LASTING

    def within(self, assignment: object) -> "Id":
        return self if self.lasts else Id(f"{self.source}@{assignment}", self.value)


@dataclass(frozen=True)
class Person:
    """The first id is the one to show. A `label`, such as a file's name, stands in for a name
    and may have other words in it."""

    name: str = ""
    ids: tuple[Id, ...] = ()
    email: str = ""
    other_names: tuple[str, ...] = ()
    label: str = ""

    @property
    def id(self) -> str:
        return self.ids[0].value if self.ids else ""

    def within(self, assignment: object) -> Self:
        return replace(self, ids=tuple(each.within(assignment) for each in self.ids))

    def __str__(self) -> str:
        return self.name or self.id or self.email or self.label
