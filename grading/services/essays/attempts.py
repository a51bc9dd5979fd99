"""The order of a student's attempts, and staff's choice among them."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from grading.models import Assignment, Essay, written_by
from grading.services.base import bulk, coursework, essay_state, locks
from grading.services.essays import same_answers
from lsa_core import InputError


def next_number(last: Counter[int], author_ids: list[int]) -> int:
    """Number a new essay after every attempt of each of its authors, and note it in `last`."""
    number = 1 + max((last[pk] for pk in author_ids), default=0)
    for pk in author_ids:
        last[pk] = number
    return number


def renumber(assignment: Assignment, student_ids: Iterable[int]) -> None:
    """Number these students' attempts at a locked assignment by when they were handed in."""
    # A group's essay has one number, which must suit its other members' attempts too.
    grouped = coursework.authors_of(assignment.essays.filter(partners__isnull=False).distinct())
    authors: dict[int, list[int]] = {}
    order: set[tuple[datetime, int, int]] = set()
    for ids in bulk.chunks({*student_ids, *(pk for own in grouped.values() for pk in own)}):
        essays = assignment.essays.filter(written_by(ids))
        authors |= coursework.authors_of(essays)
        order.update(essays.values_list("submitted_at", "attempt", "pk"))
    last: Counter[int] = Counter()
    rows = [{"id": pk, "attempt": next_number(last, authors[pk])} for *_, pk in sorted(order)]
    bulk.save_columns(assignment, rows)
    if assignment.is_exam:
        of_script = Essay.objects.filter(pk=OuterRef("script")).values("attempt")
        for ids in bulk.chunks(authors):
            Essay.objects.filter(script__in=ids).update(attempt=Subquery(of_script))
    essay_state.refresh(assignment, authors)


def choose(essay: Essay) -> None:
    """Make this attempt the one that counts, for each of its authors.

    Choosing the latest, where it would count anyway, lets later ones count again. An answer to an
    exam brings its whole script with it.
    """
    essay = essay.script or essay
    with locks.locked(essay.assignment) as assignment:
        essay = locks.present(assignment.essays.defer("text"), essay)
        if not essay.student_id:
            raise InputError("An example has no other attempts.")
        choose_all(assignment, [essay.pk])


def choose_all(locked: Assignment, essay_ids: Collection[int]) -> None:
    """As `choose`, for essays of different students."""
    for ids in bulk.chunks(essay_ids):
        if locked.is_exam:
            same_answers.carry_marking_to(ids)
        chosen = locked.essays.filter(pk__in=ids)
        writers = coursework.authors_of(chosen)
        author_ids = {pk for own in writers.values() for pk in own}
        authors = coursework.authors_of(locked.essays.filter(written_by(author_ids)))
        # An essay that others share keeps what was decided about it for their sake.
        theirs_alone = [pk for pk, own in authors.items() if author_ids.issuperset(own)]
        locked.essays.filter(pk__in=theirs_alone).update(chosen_at=None, passed_over=True)
        works = coursework.of_students(locked, author_ids)
        needed = [
            pk
            for pk, own in writers.items()
            if any({works[one].counting_id, works[one].latest_id} != {pk} for one in own)
        ]
        chosen.update(chosen_at=None, passed_over=False)
        chosen.filter(pk__in=needed).update(chosen_at=timezone.now())
        essay_state.refresh(locked, ids)
