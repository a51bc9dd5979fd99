"""What is found in a teacher's files."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from lsa_core.files.people import Id, Person


@dataclass(frozen=True)
class FoundEssay:
    """One attempt by one student. A row of grades with no essay beside it has no `text`."""

    id: str
    name: str
    text: str
    place: str
    grade: float | None = None
    second_grade: float | None = None
    traits: dict[str, float] = field(default_factory=dict)
    email: str = ""
    group: str = ""
    late: bool = False
    # A platform's local time in ISO form, or an attempt's number: later attempts sort after.
    attempt: str = ""
    files: tuple[str, ...] = ()
    platform: str = ""
    # The id is only a row's number or a file's name, and no student is known by it.
    anonymous: bool = False
    # Why a student's work could not be read.
    failure: str = ""
    # What of its files could not be read, if only some was. It then needs a person.
    unread: str = ""
    # Tells a corrected file from the same one again; nothing for plain text.
    file_digest: str = ""
    # Its row's number among the rows of all the tables, or 0 if it has no row.
    position: int = 0
    # Each id that came with it, and whose id that is.
    ids: tuple[Id, ...] = ()
    # For a group's work: the group's name, and the other members if the files tell.
    team: str = ""
    partners: tuple[Person, ...] = ()

    @property
    def person(self) -> Person:
        """What it says of its author. For a loose document that is only its file's name."""
        if self.name or self.ids or self.email or not self.files:
            return Person(self.name, self.ids, self.email)
        return Person(label="/".join(PurePosixPath(self.place).with_suffix("").parts[-2:]))


@dataclass(frozen=True)
class Problem:
    """A row or file that cannot be used as it is, with whose it is if that is known."""

    place: str
    message: str
    id: str = ""
    position: int = 0

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


@dataclass
class Batch:
    """`notes` tell of choices that were made, such as two files read as one essay."""

    essays: list[FoundEssay] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Whether a table has grades, even if no scale was given to read them by.
    has_grades: bool = False
