"""A group's submission, which a platform may repeat for each member, as one essay."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lsa_core.files.found import FoundEssay
from lsa_core.files.names import plain_words

# What the platforms call a group unless it is renamed. Canvas runs the words together.
_GROUP_NAME = re.compile(
    r"(?:.* )?(?:group|team|gruppe|groupe|equipe|grupo|equipo|gruppo|groep|grupp|grupa|skupina)"
    r"(?: .+|[a-z]?)|.*(?:group|team) \d+|(?:group|team)[a-z]+"
)
_PARTICIPANT = re.compile(
    r"part[ie]cipant|teilnehmer|deelnemer|delta[gk]|uczestnik|ucastnik|osallistuja|katilimci"
    r"|участник|учасник|参加者|参与者"
)


def merge(essays: Sequence[FoundEssay], attachments: Sequence[frozenset[str]]) -> list[FoundEssay]:
    """`attachments` are Canvas's ids for each essay's files, which a group's members share."""
    prefixes = _moodle_prefixes([essay for essay in essays if essay.platform == "Moodle"])
    together: defaultdict[object, list[FoundEssay]] = defaultdict(list)
    for essay, files in zip(essays, attachments, strict=True):
        if prefix := prefixes.get(essay.place):
            essay = replace(essay, name=essay.name[len(prefix) + 1 :], team=prefix)
        same_work = (prefix or files, essay.text) if prefix or files else essay.place
        together[same_work].append(essay)
    return [_as_one(members) for members in _without_blind_names(list(together.values()))]


def _without_blind_names(works: list[list[FoundEssay]]) -> list[list[FoundEssay]]:
    """Moodle's blind marking calls everyone "Participant", in the language of the download."""
    given = [e.name for members in works for e in members if e.platform == "Moodle"]
    if len(set(given)) != 1 or len(given[0].split()) > (1 if len(given) < 3 else 3):
        return works
    # One name of one word, alone in its download, may be someone's whole name.
    if len(given) == 1 and not _PARTICIPANT.match(" ".join(plain_words(given[0]))):
        return works
    return [[replace(e, name="") if e.platform == "Moodle" else e for e in w] for w in works]


def _moodle_prefixes(essays: list[FoundEssay]) -> dict[str, str]:
    """By place. Moodle before 4.1 names each member's copy "Group A-Ann Arden"."""
    if not all("-" in essay.name for essay in essays):
        return {}
    starts = {e.place: [e.name[: at.start()] for at in re.finditer("-", e.name)] for e in essays}
    texts = defaultdict(list)
    for essay in essays:
        for start in starts[essay.place]:
            texts[start].append(essay.text)
    prefixes = {
        place: next((start for start in own if len(set(texts[start])) == 1), "")
        for place, own in starts.items()
    }
    # Otherwise these are only people with hyphens in their names.
    in_groups = any(len(texts[start]) > 1 or _names_a_group(start) for start in prefixes.values())
    return prefixes if in_groups else {}


def _as_one(members: list[FoundEssay]) -> FoundEssay:
    first = members[0]
    if len(members) > 1 or first.team:
        return replace(first, partners=tuple(member.person for member in members[1:]))
    if first.platform in ("Canvas", "Moodle") and _names_a_group(first.name):
        # The download does not say who is in it.
        return replace(first, team=first.name)
    return first


def _names_a_group(name: str) -> bool:
    return bool(_GROUP_NAME.fullmatch(" ".join(plain_words(name))))
