"""The one matcher of people, for uploads, class lists and gradebooks.

An email outranks a whole name, which outranks a number. A number counts only within its own
source. Whatever is contradicted, or agrees only in part, is a guess for a person to check.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import filterfalse
from typing import NamedTuple, TypeVar

from lsa_core.files import names
from lsa_core.files.names import Likeness, name_key, plain_words
from lsa_core.files.people import Id, Person, Source

_Key = TypeVar("_Key")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A shorter number is as likely a draft, a date or a place in a list as a student's id.
SHORTEST_ID = 3
# A word that more share tells nobody apart, and would make matching quadratic.
MOST_BEARERS = 50


class Evidence(IntEnum):
    GUESS = 0
    NAME = 1
    # An email or an id, with no name against it.
    ID = 2


class Match(NamedTuple):
    index: int  # type: ignore[assignment]
    evidence: Evidence

    @property
    def sure(self) -> bool:
        return self.evidence > Evidence.GUESS


class Roster:
    """Known people. What fits two of them equally matches neither."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._people = list(people)
        self._by_id: defaultdict[Id, set[int]] = defaultdict(set)
        self._by_lasting_value: defaultdict[str, set[int]] = defaultdict(set)
        self._by_email: defaultdict[str, set[int]] = defaultdict(set)
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        self._by_spelling: defaultdict[str, set[int]] = defaultdict(set)
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._initials: defaultdict[int, list[set[str]]] = defaultdict(list)
        for index, person in enumerate(self._people):
            for each in _ids(person):
                self._by_id[each].add(index)
                if each.lasts:
                    self._by_lasting_value[each.value].add(index)
            for email in _emails(person):
                self._by_email[email].add(index)
            for name in filter(plain_words, (person.name, *person.other_names)):
                self._by_name[name_key(name)].add(index)
                self._initials[index].append({word[0] for word in plain_words(name)})
                for spelling in names.run_together(name):
                    self._by_spelling[spelling].add(index)
                for word in plain_words(name):
                    self._by_word[word].add(index)

    def match_all(self, people: Sequence[Person]) -> list[Match | None]:
        """Match different people. Of two who fit one entry, only the better evidence keeps it."""
        if any(map(self._has_anothers_place, people)):
            # The list has been renumbered, so none of its numbers means what it did.
            people = [replace(one, ids=tuple(filterfalse(_is_place, one.ids))) for one in people]
        matches = [self.match(person) for person in people]
        claims = Counter(match for match in matches if match)

        def stands(person: Person, match: Match) -> bool:
            # Two files may both be named after one student.
            if person.label and match.sure:
                return True
            rivals = (Match(match.index, level) for level in Evidence if level >= match.evidence)
            return sum(claims[rival] for rival in rivals) == 1

        pairs = zip(people, matches, strict=True)
        return [match if match and stands(person, match) else None for person, match in pairs]

    def match(self, person: Person) -> Match | None:
        if not self._people:
            return None
        if person.label:
            # A file's own name comes before its folder's.
            own = self._in_label(person.label.rpartition("/")[2])
            return own if own and own.sure else self._in_label(person.label)
        named, numbered = self.named(person.name), _all(self._by_id, _ids(person))
        mailed = _all(self._by_email, _emails(person))
        if mailed:
            # Brothers and sisters may share a parent's address.
            index = _only(mailed & named or mailed & numbered or mailed)
            doubtful = index not in named and (
                bool(named) or (index is not None and self._other_id(index, person, numbered))
            )
            return _match(index, Evidence.GUESS if doubtful else Evidence.ID)
        if named & numbered:
            return _match(_only(named & numbered), Evidence.ID)
        elsewhere = _all(self._by_lasting_value, (i.value for i in _ids(person) if i.lasts))
        if named:
            return self._by_whole_name(person, named, numbered, elsewhere)
        if numbered and (match := self._by_number(person, numbered)):
            return match
        return self._by_parts(person, elsewhere)

    def named(self, name: str) -> set[int]:
        """Everyone whose whole name this is, in any order of its parts or run together."""
        if whole := self._by_name.get(name_key(name)):
            return whole
        spelled = _all(self._by_spelling, names.run_together(name))
        return {index for index in spelled if self._likeness(index, name) is Likeness.SAME}

    def _has_anothers_place(self, person: Person) -> bool:
        holders = _all(self._by_id, filter(_is_place, person.ids))
        return bool(holders and (named := self.named(person.name)) and not named & holders)

    def _by_whole_name(
        self, person: Person, named: set[int], numbered: set[int], elsewhere: set[int]
    ) -> Match | None:
        if len(named) > MOST_BEARERS:
            return None
        holder = _only(numbered)
        if holder is not None and self._likeness(holder, person.name) is Likeness.UNKNOWN:
            # Their blind download came first, under a number alone.
            return Match(holder, Evidence.GUESS)
        # The same name and the same number, though from two sources, are no accident.
        if len(named) == 1 and named <= elsewhere and not self._other_email(min(named), person):
            return Match(min(named), Evidence.ID)
        possible = {
            index
            for index in named
            if not (self._other_id(index, person, numbered) or self._other_email(index, person))
        }
        # "Mark" may also be Mark Lee.
        unique = len(named | self._by_word.get(name_key(person.name), set())) == 1
        evidence = Evidence.NAME if unique and possible else Evidence.GUESS
        return _match(_only(named & elsewhere or possible or named), evidence)

    def _by_number(self, person: Person, numbered: set[int]) -> Match | None:
        if (index := _only(numbered)) is None:
            return None
        alike = self._likeness(index, person.name)
        is_long = len(person.id) >= SHORTEST_ID
        agrees = alike is Likeness.UNKNOWN or (alike is Likeness.SHORTENED and is_long)
        if agrees and not self._other_email(index, person):
            return Match(index, Evidence.ID)
        # They may have changed their name, or go by another.
        return Match(index, Evidence.GUESS) if is_long else None

    def _by_parts(self, person: Person, elsewhere: set[int]) -> Match | None:
        """A name that is shortened, or an id of another source that no name contradicts."""
        index = _only(elsewhere)
        if index is not None and self._likeness(index, person.name) >= Likeness.UNKNOWN:
            # Unlike a number, a username is the same in every system of a school.
            shared = _values(person) & _values(self._people[index])
            is_username = any(value[0].isalpha() for value in shared)
            sure = is_username and not self._other_email(index, person)
            return Match(index, Evidence.ID if sure else Evidence.GUESS)
        words = plain_words(person.name)
        # A shortened name keeps its words' initials, which are far quicker to compare.
        initials = {word[0] for word in words}
        shortened = {
            index
            for index in self._bearers(words)
            if any(initials <= own or own <= initials for own in self._initials[index])
            and self._likeness(index, person.name) is Likeness.SHORTENED
        }
        return _match(_only(shortened), Evidence.GUESS)

    def _in_label(self, label: str) -> Match | None:
        """The one person in a label such as "Doe, Jane", "1001" or "Essay 2 - jane_doe"."""
        whole = Person(label, (Id(Source.SCHOOL, label),) * (len(label) >= SHORTEST_ID))
        if self.named(label):
            return self.match(Person(label))
        if known := _all(self._by_id, _ids(whole)) | _all(self._by_email, _emails(whole)):
            return _match(_only(known), Evidence.ID)
        words = plain_words(_CAMEL_CASE.sub(" ", label))
        tokens = [
            t for t in re.split(r"[\s_/()\[\],-]+", label.casefold()) if len(t) >= SHORTEST_ID
        ]
        by_id = _all(self._by_lasting_value, tokens) | _all(self._by_email, tokens)
        by_name = self._spelled_in(words)
        if by_id or by_name:
            index = _only(by_id & by_name if by_id and by_name else by_id | by_name)
            # "Essay 101 - Bo" may be by someone who is not listed, and not by student 101.
            sure = index is not None and index in by_name and _is_whole(self._people[index].name)
            return _match(index, Evidence.NAME if sure else Evidence.GUESS)
        shared = Counter(self._bearers(words))
        most = max(shared.values(), default=0)
        return _match(_only({i for i, count in shared.items() if count == most}), Evidence.GUESS)

    def _spelled_in(self, words: list[str]) -> set[int]:
        """Those with the longest whole name: "Ann Lee Smith" is not by Ann Lee."""
        found = {
            (start, end): named
            for start in range(len(words))
            for end in range(start + 1, min(start + names.LONGEST_NAME_WORDS, len(words)) + 1)
            if "".join(words[start:end]) in self._by_spelling
            and (named := self.named(" ".join(words[start:end])))
        }
        return {
            index
            for run, named in found.items()
            if not any(
                other != run and other[0] <= run[0] and run[1] <= other[1] for other in found
            )
            for index in named
        }

    def _bearers(self, words: list[str]) -> Iterator[int]:
        """Each person, once for each of these words that is in their name."""
        for word in set(words):
            bearers = self._by_word.get(word, set())
            if len(word) > 1 and not word.isdigit() and len(bearers) <= MOST_BEARERS:
                yield from bearers

    def _likeness(self, index: int, name: str) -> Likeness:
        known = self._people[index]
        return max(names.likeness(each, name) for each in (known.name, *known.other_names))

    def _other_email(self, index: int, person: Person) -> bool:
        ours, theirs = _emails(self._people[index]), _emails(person)
        return bool(ours and theirs and not ours & theirs)

    def _other_id(self, index: int, person: Person, numbered: set[int]) -> bool:
        """Whether one source numbers them differently. That says nothing if the number was
        someone else's, since the list has then been renumbered."""
        ours, theirs = (
            {(each.source, each.value.isdigit()) for each in _ids(one)}
            for one in (self._people[index], person)
        )
        renumbered = bool(numbered) and all(i.source == Source.SCHOOL for i in person.ids)
        return bool(ours & theirs) and index not in numbered and not renumbered


def _ids(person: Person) -> list[Id]:
    return [Id(each.source, each.value.casefold()) for each in person.ids if "@" not in each.value]


def _is_place(number: Id) -> bool:
    """Whether it may be only a place in a list."""
    return number.source == Source.SCHOOL and bool(re.fullmatch(r"[1-9]\d{0,2}", number.value))


def _values(person: Person) -> set[str]:
    return {each.value for each in _ids(person) if each.lasts}


def _emails(person: Person) -> set[str]:
    written = (person.email, *(each.value for each in person.ids))
    return {address.casefold() for address in written if "@" in address}


def _is_whole(name: str) -> bool:
    """One word may be a first name, or any word at all. A Chinese name is one word."""
    return len(plain_words(name)) > 1 or (len(name) > 1 and name >= "\u3400")


def _all(index: dict[_Key, set[int]], keys: Iterable[_Key]) -> set[int]:
    """Not to be changed: copying a name's bearers for each of them would be quadratic."""
    found = [index[key] for key in keys if key in index]
    return found[0] if len(found) == 1 else set[int]().union(*found)


def _only(indices: set[int]) -> int | None:
    return min(indices) if len(indices) == 1 else None


def _match(index: int | None, evidence: Evidence) -> Match | None:
    return None if index is None else Match(index, evidence)
