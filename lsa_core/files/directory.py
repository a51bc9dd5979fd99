"""People, looked up by each thing that is known of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from lsa_core.files import names
from lsa_core.files.names import Likeness, name_key, plain_words
from lsa_core.files.people import Id, Person

_Key = TypeVar("_Key")
# A word that more share tells nobody apart, and would make matching quadratic.
MOST_BEARERS = 50


class Directory:
    """Each look-up gives indices into `people`."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self.by_id: defaultdict[Id, set[int]] = defaultdict(set)
        self.by_lasting_value: defaultdict[str, set[int]] = defaultdict(set)
        self.by_email: defaultdict[str, set[int]] = defaultdict(set)
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        self._by_spelling: defaultdict[str, set[int]] = defaultdict(set)
        self.by_word: defaultdict[str, set[int]] = defaultdict(set)
        self.initials: defaultdict[int, list[set[str]]] = defaultdict(list)
        for index, person in enumerate(self.people):
            for each in ids_of(person):
                self.by_id[each].add(index)
                if each.lasts:
                    self.by_lasting_value[each.value].add(index)
            for email in emails_of(person):
                self.by_email[email].add(index)
            for name in filter(plain_words, (person.name, *person.other_names)):
                self._by_name[name_key(name)].add(index)
                self.initials[index].append({word[0] for word in plain_words(name)})
                for spelling in names.run_together(name):
                    self._by_spelling[spelling].add(index)
                for word in plain_words(name):
                    self.by_word[word].add(index)

    def named(self, name: str) -> set[int]:
        """Everyone whose whole name this is, in any order of its parts or run together."""
        if whole := self._by_name.get(name_key(name)):
            return whole
        spelled = holders(self._by_spelling, names.run_together(name))
        return {index for index in spelled if self.likeness(index, name) is Likeness.SAME}

    def spelled_in(self, words: list[str]) -> set[int]:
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

    def bearers(self, words: list[str]) -> Iterator[int]:
        """Each person, once for each of these words that is in their name."""
        for word in set(words):
            bearers = self.by_word.get(word, set())
            if len(word) > 1 and not word.isdigit() and len(bearers) <= MOST_BEARERS:
                yield from bearers

    def likeness(self, index: int, name: str) -> Likeness:
        known = self.people[index]
        return max(names.likeness(each, name) for each in (known.name, *known.other_names))


def ids_of(person: Person) -> list[Id]:
    return [Id(each.source, each.value.casefold()) for each in person.ids if "@" not in each.value]


def emails_of(person: Person) -> set[str]:
    written = (person.email, *(each.value for each in person.ids))
    return {address.casefold() for address in written if "@" in address}


def holders(index: dict[_Key, set[int]], keys: Iterable[_Key]) -> set[int]:
    """Not to be changed: copying a name's bearers for each of them would be quadratic."""
    found = [index[key] for key in keys if key in index]
    return found[0] if len(found) == 1 else set[int]().union(*found)
