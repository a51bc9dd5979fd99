"""Changing who shares an essay. Each function works inside a locked assignment."""

from collections.abc import Collection, Sequence

from django.db.models import Q
from django.utils import timezone

from grading.models import Assignment, Essay, NearCopy, Release, User, written_by
from grading.services.base import coursework, essay_state, grade_return
from grading.services.essays import attempts, revisions


def set_authors(assignment: Assignment, essay: Essay, author_ids: Sequence[int], by: User) -> None:
    """Give an essay of the class, with its grades, to one student or to several.

    Those who stay keep the mark that they were shown. Nobody else sees one until it is released.
    """
    before = _authors(assignment, Q(pk=essay.pk))[essay.pk]
    leaving = [pk for pk in before if pk not in author_ids]
    _name_recipients(essay.pk, before[0])
    Release.objects.filter(essay=essay, partner__in=leaving, withdrawn_at=None).update(
        withdrawn_at=timezone.now(), withdrawn_by=by
    )
    _write(essay.pk, author_ids)
    Essay.objects.filter(pk=essay.pk).update(chosen_at=None, passed_over=False)
    _settle(assignment, {*before, *author_ids})
    # A revision keeps its date while any of those who were invited to write it stays.
    if leaving == before or not Essay.objects.filter(pk=essay.pk, is_revision=True).exists():
        revisions.date_again(assignment, [essay.pk])


def transfer(assignment: Assignment, gone_id: int, kept_id: int) -> None:
    """Two lines of the class list are one person: one takes over the other's essays and marks."""
    for essay_id, before in _authors(assignment, written_by([gone_id])).items():
        _name_recipients(essay_id, before[0])
        Release.objects.filter(essay=essay_id, partner=gone_id).update(partner=kept_id)
        _write(essay_id, [kept_id if pk == gone_id else pk for pk in before])
    _settle(assignment, {kept_id})
    # One line's essay may answer an invitation on the other's.
    first_drafts = assignment.essays.filter(written_by([kept_id]), is_revision=False)
    revisions.date_again(assignment, first_drafts.values_list("pk", flat=True))


def leave(assignment: Assignment, student_ids: Collection[int]) -> None:
    """Before students are erased: their groups' essays stay with the other members, unchanged.

    An essay with no other member is left as it is.
    """
    for essay_id, before in _authors(assignment, written_by(student_ids)).items():
        if staying := [pk for pk in before if pk not in student_ids]:
            _name_recipients(essay_id, before[0])
            Release.objects.filter(essay=essay_id, partner__in=student_ids).delete()
            _write(essay_id, staying)
            essay_state.refresh(assignment, [essay_id])


def _authors(assignment: Assignment, which: Q) -> dict[int, list[int]]:
    return coursework.authors_of(assignment.essays.filter(which))


def _name_recipients(essay_id: int, student_id: int) -> None:
    """A release with no partner follows the essay's student, who is about to change."""
    Release.objects.filter(essay=essay_id, partner=None).update(partner=student_id)


def _write(essay_id: int, author_ids: Sequence[int]) -> None:
    first, *partners = dict.fromkeys(author_ids)
    # The key told one student's requests apart, and could clash with another's.
    Essay.objects.filter(pk=essay_id).exclude(student=first).update(
        student=first, submission_key=""
    )
    Essay(pk=essay_id).partners.set(partners)
    Release.objects.filter(essay=essay_id, partner=first).update(partner=None)


def _settle(assignment: Assignment, student_ids: set[int]) -> None:
    """Number their attempts anew, and drop what now looks like copying from oneself."""
    authors = _authors(assignment, written_by(student_ids))
    pairs = NearCopy.objects.filter(first__in=authors, second__in=authors)
    own = [pair.pk for pair in pairs if set(authors[pair.first_id]) & set(authors[pair.second_id])]
    pairs.filter(pk__in=own).delete()
    attempts.renumber(assignment, student_ids)
    grade_return.request(assignment)
