"""Staff set aside a correction, a word or a kind of error, and can bring it back."""

import hashlib
from typing import Any

from django.db.models import QuerySet

from grading.models import Assignment, Dismissal, Essay, Student
from grading.models.compiled import CompiledQuery
from grading.models.dismissals import LONGEST_WORD
from grading.services.base import locks
from grading.services.marks import anonymity
from lsa_core import InputError
from lsa_core.proofreading.correction import Correction, Kind
from lsa_core.text.words import words

# A correction is known again in a later attempt by this many words on each side of it.
_WORDS_AROUND = 2
_CHARACTERS_AROUND = 80


class Dismissed:
    """All that is dismissed in an assignment, read once."""

    def __init__(self, assignment: Assignment) -> None:
        self._words: dict[str, int] = {}
        self._kinds: dict[str, int] = {}
        self._by_essay: dict[int, dict[str, int]] = {}
        self._by_student: dict[int, dict[str, int]] = {}
        for pk, essay, student, place, word, kind in _dismissals(assignment):
            if essay:
                self._by_essay.setdefault(essay, {})[place] = pk
            elif word:
                self._words[word] = pk
            else:
                self._kinds[kind] = pk
            if student:
                self._by_student.setdefault(student, {})[place] = pk

    def singly(self, essay: Essay, correction: Correction) -> int | None:
        """The id of its dismissal, in this essay or in another attempt by the same student."""
        places = self._by_student.get(essay.student_id or 0, {}) | self._by_essay.get(essay.pk, {})
        return places.get(_place(essay.text, correction)) if places else None

    def everywhere(self, essay: Essay, correction: Correction) -> int | None:
        """The id of the dismissal of its kind or its word."""
        word = word_of(essay.text, correction) if self._words else ""
        return self._kinds.get(correction.kind) or self._words.get(word)


@CompiledQuery
def _dismissals(assignment: Assignment) -> QuerySet[Dismissal, Any]:
    columns = ("pk", "essay", "essay__student", "place", "word", "kind")
    return assignment.dismissals.values_list(*columns)


def word_of(text: str, correction: Correction) -> str:
    """The word that a correction is on. Nothing if it is on several, or on a sign."""
    return _one_word(text[correction.start : correction.end])


def dismiss(essay: Essay, correction: Correction) -> Dismissal:
    with locks.locked(essay.assignment) as assignment:
        present = locks.present(assignment.essays.all(), essay)
        place = _place(present.text, correction)
        return assignment.dismissals.get_or_create(
            essay=present, place=place, kind=correction.kind
        )[0]


def dismiss_word(assignment: Assignment, typed: str) -> Dismissal:
    if not (word := _one_word(typed)):
        raise InputError(f"Give one word, of at most {LONGEST_WORD} letters.")
    with locks.locked(assignment) as current:
        return current.dismissals.get_or_create(word=word)[0]


def dismiss_kind(assignment: Assignment, kind: Kind) -> Dismissal:
    with locks.locked(assignment) as current:
        return current.dismissals.get_or_create(essay=None, kind=kind)[0]


def restore(dismissals: QuerySet[Dismissal]) -> None:
    dismissals.delete()


def for_all_essays(assignment: Assignment) -> QuerySet[Dismissal]:
    return assignment.dismissals.filter(essay=None)


def copy(source: Assignment, made: Assignment) -> None:
    """The words and kinds, but no word that is the name of someone in the old course."""
    names = anonymity.everyone_in(source.course)
    Dismissal.objects.bulk_create(
        Dismissal(assignment=made, word=each.word, kind=each.kind)
        for each in for_all_essays(source)
        if not names.has_part(each.word)
    )


def forget_names(students: QuerySet[Student]) -> None:
    """A name that was taken for a misspelling, and dismissed, goes with its owner."""
    names = anonymity.names_of(students)
    listed = Dismissal.objects.filter(assignment__course__in=students.values("course"))
    listed.filter(pk__in=[each.pk for each in listed if names.has_part(each.word)]).delete()


def _one_word(text: str) -> str:
    found = words(text)
    return found[0] if len(found) == 1 and len(found[0]) <= LONGEST_WORD else ""


def _place(text: str, correction: Correction) -> str:
    start, end = correction.start, correction.end
    before = words(text[max(start - _CHARACTERS_AROUND, 0) : start])[-_WORDS_AROUND:]
    after = words(text[end : end + _CHARACTERS_AROUND])[:_WORDS_AROUND]
    there = " ".join([correction.kind, *before, text[start:end], *after])
    return hashlib.sha256(there.encode()).hexdigest()
