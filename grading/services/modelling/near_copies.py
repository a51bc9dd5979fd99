"""Near copies among a class's essays."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet

from grading.models import Assignment, DomainText, Essay, Fingerprint, NearCopy
from grading.models.compiled import CompiledQuery
from grading.services.base import coursework, essay_state, locks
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
    given = [assignment.prompt, *_domain_texts(assignment)]
    found = near_copies([bytes(data) for data in prints], range(len(new)), given)

    authors = coursework.authors_of(assignment.essays.all()) if found else {}
    pairs = []
    partners: Counter[int] = Counter()
    for one, other, share in sorted(found, key=lambda pair: -pair[2]):
        # Nobody copies from themselves, nor from their own group.
        strangers = set(authors.get(ids[one], ())).isdisjoint(authors.get(ids[other], ()))
        if strangers and min(partners[one], partners[other]) < PARTNERS:
            partners.update((one, other))
            first, second = sorted((ids[one], ids[other]))
            pairs.append(NearCopy(first_id=first, second_id=second, share=share))
    _save(assignment, dict(new), pairs)
    return True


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
