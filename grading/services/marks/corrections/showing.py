"""Which of an essay's corrections staff see, and which its author does."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import regex

from grading.models import Assignment, Essay, Release
from grading.services.marks import anonymity
from grading.services.marks.corrections.dismissals import Dismissed
from grading.services.marks.result_parts import Check
from lsa_core import InputError
from lsa_core.proofreading.correction import Correction
from lsa_core.text.words import words

_BY_THOROUGHNESS = (Check.PENDING, Check.IMPOSSIBLE, Check.SPELLING, Check.COMPLETE)
_QUOTED = regex.compile("“(.+?)”")
_CAPITALISED = regex.compile(r"\p{Lu}[\p{L}\p{M}]+")


@dataclass(frozen=True)
class Checked:
    check: Check
    corrections: list[Correction]


def check_of(essay: Essay) -> Check:
    stored = getattr(essay, "proofreading", None)
    return Check(stored.extent) if stored else Check.PENDING


def found_in(essay: Essay) -> list[Correction]:
    """Dismissed or not. Students lose those that touch a hidden name too: no teacher saw them."""
    stored = getattr(essay, "proofreading", None)
    found = stored.corrections if stored and essay.assignment.proofreading else []
    hidden = anonymity.hidden_names(essay) if found else []
    if not (found and (hidden or essay.assignment.hide_names)):
        return found
    covered = {at for each in hidden for at in range(each["start"], each["end"])}
    names = anonymity.own_names(essay)
    hidden_words = {
        word
        for each in hidden
        for word in words(essay.text[each["start"] : each["end"]])
        if names.has_part(word)
    }

    def gives_a_name_away(correction: Correction) -> bool:
        suggested = _CAPITALISED.findall(" ".join(correction.suggestions))
        quoted = words(" ".join(_QUOTED.findall(correction.message)))
        return (
            not covered.isdisjoint(range(correction.start, correction.end))
            or any(map(names.has_part, suggested))
            or not hidden_words.isdisjoint(quoted)
        )

    return [correction for correction in found if not gives_a_name_away(correction)]


def undismissed(essay: Essay, dismissed: Dismissed) -> list[Correction]:
    return [
        each
        for each in found_in(essay)
        if not (dismissed.everywhere(essay, each) or dismissed.singly(essay, each))
    ]


def at(essay: Essay, start: int, kind: str) -> Correction:
    """The one that staff mean, by where it starts in the text as it is shown to them."""
    shown = anonymity.position_shown(essay)
    for correction in found_in(essay):
        if (shown(correction.start), correction.kind) == (start, kind):
            return correction
    raise InputError("That correction is no longer there: the essay has been checked again.")


def for_author(essay: Essay, dismissed: Dismissed) -> Checked | None:
    """Outside practice, only those that went with the release. Dismissing takes one back at once,
    but nothing short of another release adds one."""
    assignment, release = essay.assignment, essay.release
    if not assignment.proofreading:
        return None
    if assignment.practice:
        return Checked(check_of(essay), undismissed(essay, dismissed))
    if release is None or not release.proofread:
        return None
    # They see only what both checks found, so the lesser is all that can be claimed.
    check = min(Check(release.proofread), check_of(essay), key=_BY_THOROUGHNESS.index)
    return Checked(check, released(release, undismissed(essay, dismissed)))


def released(release: Release, corrections: Iterable[Correction]) -> list[Correction]:
    given = set(map(tuple, release.corrections))
    return [each for each in corrections if _key(each) in given]


def to_release(assignment: Assignment, essay_ids: list[int]) -> dict[int, dict[str, Any]]:
    """By essay that has been checked: the fields in which a release records its corrections."""
    if not assignment.proofreading:
        return {}
    checked = assignment.essays.filter(pk__in=essay_ids, proofreading__isnull=False)
    checked = checked.select_related("proofreading")
    dismissed = Dismissed(assignment)
    return {
        essay.pk: {
            "proofread": check_of(essay),
            "corrections": list(map(_key, undismissed(essay, dismissed))),
        }
        for essay in (anonymity.with_authors(checked) if assignment.hide_names else checked)
    }


def _key(correction: Correction) -> tuple[int, int, str]:
    return correction.start, correction.end, correction.kind
