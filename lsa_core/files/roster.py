"""The one matcher of people, for uploads, class lists and gradebooks.

An email outranks a whole name, which outranks a number. A number counts only within its own
source. Whatever is contradicted, or agrees only in part, is a guess for a person to check.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import filterfalse
from typing import NamedTuple

from lsa_core.files.directory import MOST_BEARERS, Directory, emails_of, holders, ids_of
from lsa_core.files.names import Likeness, name_key, plain_words
from lsa_core.files.people import Id, IdIssuer, Person

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A shorter number is as likely a draft, a date or a place in a list as a student's id.
SHORTEST_ID = 3


class Evidence(IntEnum):
    GUESS = 0
    NAME = 1
    # An email or an id, with no name against it.
    ID = 2


class RosterMatch(NamedTuple):
    index: int  # type: ignore[assignment]
    evidence: Evidence

    @property
    def sure(self) -> bool:
        return self.evidence > Evidence.GUESS


class Roster:
    """Known people. What fits two of them equally matches neither."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._known = Directory(people)

    def match_all(self, people: Sequence[Person]) -> list[RosterMatch | None]:
        """Match different people. Of two who fit one entry, only the better evidence keeps it."""
        if any(map(self._has_anothers_place, people)):
            # The list has been renumbered, so none of its numbers means what it did.
            people = [replace(one, ids=tuple(filterfalse(_is_place, one.ids))) for one in people]
        matches = [self.match(person) for person in people]
        claims = Counter(match for match in matches if match)

        def stands(person: Person, match: RosterMatch) -> bool:
            # Two files may both be named after one student.
            if person.label and match.sure:
                return True
            rivals = (
                RosterMatch(match.index, level) for level in Evidence if level >= match.evidence
            )
            return sum(claims[rival] for rival in rivals) == 1

        pairs = zip(people, matches, strict=True)
        return [match if match and stands(person, match) else None for person, match in pairs]

    def match(self, person: Person) -> RosterMatch | None:
        if not self._known.people:
            return None
        if person.label:
            # A file's own name comes before its folder's.
            own = self._in_label(person.label.rpartition("/")[2])
            return own if own and own.sure else self._in_label(person.label)
        named, numbered = self.named(person.name), holders(self._known.by_id, ids_of(person))
        mailed = holders(self._known.by_email, emails_of(person))
        if mailed:
            # Brothers and sisters may share a parent's address.
            index = _only(mailed & named or mailed & numbered or mailed)
            doubtful = index not in named and (
                bool(named) or (index is not None and self._other_id(index, person, numbered))
            )
            return _match(index, Evidence.GUESS if doubtful else Evidence.ID)
        if named & numbered:
            return _match(_only(named & numbered), Evidence.ID)
        elsewhere = holders(
            self._known.by_lasting_value, (i.value for i in ids_of(person) if i.lasts)
        )
        if named:
            return self._by_whole_name(person, named, numbered, elsewhere)
        if numbered and (match := self._by_number(person, numbered)):
            return match
        return self._by_parts(person, elsewhere)

    def named(self, name: str) -> set[int]:
        return self._known.named(name)

    def _has_anothers_place(self, person: Person) -> bool:
        former = holders(self._known.by_id, filter(_is_place, person.ids))
        return bool(former and (named := self.named(person.name)) and not named & former)

    def _by_whole_name(
        self, person: Person, named: set[int], numbered: set[int], elsewhere: set[int]
    ) -> RosterMatch | None:
        if len(named) > MOST_BEARERS:
            return None
        holder = _only(numbered)
        if holder is not None and self._known.likeness(holder, person.name) is Likeness.UNKNOWN:
            # Their blind download came first, under a number alone.
            return RosterMatch(holder, Evidence.GUESS)
        # The same name and the same number, though from two sources, are no accident.
        if len(named) == 1 and named <= elsewhere and not self._other_email(min(named), person):
            return RosterMatch(min(named), Evidence.ID)
        possible = {
            index
            for index in named
            if not (self._other_id(index, person, numbered) or self._other_email(index, person))
        }
        # "Mark" may also be Mark Lee.
        unique = len(named | self._known.by_word.get(name_key(person.name), set())) == 1
        evidence = Evidence.NAME if unique and possible else Evidence.GUESS
        return _match(_only(named & elsewhere or possible or named), evidence)

    def _by_number(self, person: Person, numbered: set[int]) -> RosterMatch | None:
        if (index := _only(numbered)) is None:
            return None
        alike = self._known.likeness(index, person.name)
        is_own = not all(map(_is_place, person.ids))
        agrees = alike is Likeness.UNKNOWN or (alike is Likeness.SHORTENED and is_own)
        if agrees and not self._other_email(index, person):
            return RosterMatch(index, Evidence.ID)
        # They may have changed their name, or go by another.
        return RosterMatch(index, Evidence.GUESS) if is_own else None

    def _by_parts(self, person: Person, elsewhere: set[int]) -> RosterMatch | None:
        """A name that is shortened, or an id of another source that no name contradicts."""
        index = _only(elsewhere)
        if index is not None and self._known.likeness(index, person.name) >= Likeness.UNKNOWN:
            # Unlike a number, a username is the same in every system of a school.
            shared = _values(person) & _values(self._known.people[index])
            is_username = any(value[0].isalpha() for value in shared)
            sure = is_username and not self._other_email(index, person)
            return RosterMatch(index, Evidence.ID if sure else Evidence.GUESS)
        words = plain_words(person.name)
        # A shortened name keeps its words' initials, which are far quicker to compare.
        initials = {word[0] for word in words}
        shortened = {
            index
            for index in self._known.bearers(words)
            if any(initials <= own or own <= initials for own in self._known.initials[index])
            and self._known.likeness(index, person.name) is Likeness.SHORTENED
        }
        return _match(_only(shortened), Evidence.GUESS)

    def _in_label(self, label: str) -> RosterMatch | None:
        """The one person in a label such as "Doe, Jane", "1001" or "Essay 2 - jane_doe"."""
        whole = Person(label, (Id(IdIssuer.SCHOOL, label),) * (len(label) >= SHORTEST_ID))
        if self.named(label):
            return self.match(Person(label))
        if known := holders(self._known.by_id, ids_of(whole)) | holders(
            self._known.by_email, emails_of(whole)
        ):
            return _match(_only(known), Evidence.ID)
        words = plain_words(_CAMEL_CASE.sub(" ", label))
        tokens = [
            t for t in re.split(r"[\s_/()\[\],-]+", label.casefold()) if len(t) >= SHORTEST_ID
        ]
        by_id = holders(self._known.by_lasting_value, tokens) | holders(
            self._known.by_email, tokens
        )
        by_name = self._known.spelled_in(words)
        if by_id or by_name:
            index = _only(by_id & by_name if by_id and by_name else by_id | by_name)
            # "Essay 101 - Bo" may be by someone who is not listed, and not by student 101.
            sure = (
                index is not None and index in by_name and _is_whole(self._known.people[index].name)
            )
            return _match(index, Evidence.NAME if sure else Evidence.GUESS)
        shared = Counter(self._known.bearers(words))
        most = max(shared.values(), default=0)
        return _match(_only({i for i, count in shared.items() if count == most}), Evidence.GUESS)

    def _other_email(self, index: int, person: Person) -> bool:
        ours, theirs = emails_of(self._known.people[index]), emails_of(person)
        return bool(ours and theirs and not ours & theirs)

    def _other_id(self, index: int, person: Person, numbered: set[int]) -> bool:
        """Whether one source numbers them differently. That says nothing if the number was
        someone else's, since the list has then been renumbered."""
        ours, theirs = (
            {(each.source, each.value.isdigit()) for each in ids_of(one)}
            for one in (self._known.people[index], person)
        )
        renumbered = bool(numbered) and all(i.source == IdIssuer.SCHOOL for i in person.ids)
        return bool(ours & theirs) and index not in numbered and not renumbered


def _is_place(number: Id) -> bool:
    """Whether it may be only a place in a list."""
    return number.source == IdIssuer.SCHOOL and bool(re.fullmatch(r"[1-9]\d{0,2}", number.value))


def _values(person: Person) -> set[str]:
    return {each.value for each in ids_of(person) if each.lasts}


def _is_whole(name: str) -> bool:
    """One word may be a first name, or any word at all. A Chinese name is one word."""
    return len(plain_words(name)) > 1 or (len(name) > 1 and name >= "\u3400")


def _only(indices: set[int]) -> int | None:
    return min(indices) if len(indices) == 1 else None


def _match(index: int | None, evidence: Evidence) -> RosterMatch | None:
    return None if index is None else RosterMatch(index, evidence)
