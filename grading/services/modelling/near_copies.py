"""Near copies among a class's essays."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet

from grading.models import Assignment, DomainText, Essay, Fingerprint, NearCopy
from grading.models.compiled import CompiledQuery
from grading.services.base import answer_keys, bulk, coursework, essay_state, locks
from lsa_core.screening.copies import fingerprint, near_copies

BATCH = 2000
# When a whole class hands in one text, a few partners for each say so as well as all would.
PARTNERS = 3


def check_new(assignment: Assignment) -> bool:
    """Compare unchecked essays with their classmates'. Returns whether there were any."""
    rows = _unchecked(assignment)
    if not rows:
        return False
    new = [(pk, fingerprint(text)) for pk, text in rows]
    ids, prints = zip(*new, *_checked(assignment), strict=True)
    found = near_copies([bytes(data) for data in prints], range(len(new)), _given(assignment))

    authors = coursework.authors_of(assignment.essays.all()) if found else {}
    pairs = []
    partners: Counter[int] = Counter()
    for one, other, share in sorted(found, key=lambda pair: -pair[2]):
        strangers = _are_strangers(authors, ids[one], ids[other])
        if strangers and min(partners[one], partners[other]) < PARTNERS:
            partners.update((one, other))
            first, second = sorted((ids[one], ids[other]))
            pairs.append(NearCopy(first_id=first, second_id=second, share=share))
    _save(assignment, dict(new), pairs)
    return True


def check_again(assignment: Assignment) -> None:
    """Two essays are no longer copies if what they share has become the key's own words."""
    pairs = list(NearCopy.objects.filter(first__assignment=assignment))
    if not pairs:
        return
    suspects = {pk for pair in pairs for pk in (pair.first_id, pair.second_id)}
    prints = dict(_checked(assignment))
    ids = list(prints)
    places = [at for at, pk in enumerate(ids) if pk in suspects]
    found = near_copies(list(map(bytes, prints.values())), places, _given(assignment))
    authors = coursework.authors_of(assignment.essays.all())
    alike = [(ids[one], ids[other]) for one, other, _ in found]
    # Only an essay's closest few copies are found, so a stored pair may be missing from `alike`.
    # It is cleared only once one of the two is a copy of nobody's.
    copying = {pk for pair in alike if _are_strangers(authors, *pair) for pk in pair}
    cleared = [pair.pk for pair in pairs if not {pair.first_id, pair.second_id} <= copying]
    with locks.locked(assignment) as current:
        for some in bulk.chunks(cleared):
            NearCopy.objects.filter(pk__in=some).delete()
        essay_state.refresh(current, suspects)


def _are_strangers(authors: dict[int, list[int]], one: int, other: int) -> bool:
    """Nobody copies from themselves, nor from their own group."""
    return set(authors.get(one, ())).isdisjoint(authors.get(other, ()))


def _given(assignment: Assignment) -> list[str]:
    """Words that anyone may use."""
    key = answer_keys.of(assignment)
    return [assignment.prompt, *_domain_texts(assignment), *(key.texts if key else ())]


@CompiledQuery
def _unchecked(assignment: Assignment) -> QuerySet[Essay, tuple[int, str]]:
    newest = assignment.essays.filter(needs_copy_check=True).order_by("-pk")[:BATCH]
    return newest.values_list("pk", "text")


@CompiledQuery
def _checked(assignment: Assignment) -> QuerySet[Fingerprint, Any]:
    return Fingerprint.objects.filter(essay__assignment=assignment).values_list("essay", "data")


@CompiledQuery
def _domain_texts(assignment: Assignment) -> QuerySet[DomainText, str]:
    return assignment.domain_texts.values_list("text", flat=True)


def _save(assignment: Assignment, prints: dict[int, bytes], pairs: list[NearCopy]) -> None:
    paired = {pk for pair in pairs for pk in (pair.first_id, pair.second_id)}
    with locks.locked(assignment) as current:
        involved = current.essays.filter(pk__in=paired | set(prints))
        present = set(involved.values_list("pk", flat=True))
        Fingerprint.objects.bulk_create(
            [Fingerprint(essay_id=pk, data=data) for pk, data in prints.items() if pk in present],
            ignore_conflicts=True,
        )
        NearCopy.objects.bulk_create(
            [pair for pair in pairs if {pair.first_id, pair.second_id} <= present],
            ignore_conflicts=True,
        )
        current.essays.filter(pk__in=prints).update(needs_copy_check=False)
        essay_state.refresh(current, paired & present)
