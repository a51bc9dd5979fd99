"""Finding whom to erase, and what an erasure would take with it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Prefetch, QuerySet

from grading.models import Assignment, Course, Essay, Student, User, written_by
from grading.services.base import coursework
from grading.services.modelling import model_sources
from grading.services.people.courses import with_instructors
from grading.services.privacy import erasure, remnants
from lsa_core.files.names import plain_words

MOST_FOUND = 50


@dataclass(frozen=True)
class Erasable:
    accounts: list[User]
    # Lines of class lists that have no account.
    listed: list[Student]
    courses: list[int]
    has_more_people: bool


@dataclass(frozen=True)
class Loss:
    """An assignment that loses examples which were copied from the essays."""

    assignment: Assignment
    examples: int
    loses_model: bool


@dataclass(frozen=True)
class ErasurePreview:
    essays: int
    shared_essays: int
    losses: list[Loss]
    waiting_uploads: int
    backups: list[str]


def find(search: str) -> Erasable:
    """Case, accents and word order do not matter, which no query does on both databases."""
    words = plain_words(search)

    def matching(rows: Iterable[tuple[Any, ...]]) -> list[int]:
        return [key for key, *texts in rows if _has_all(texts, words)]

    courses = matching(Course.objects.order_by("title", "pk").values_list("pk", "title", "term"))
    if not words:
        return Erasable([], [], courses, False)
    known_by = ("name", "other_names", "profile_name", "external_id", "other_ids", "email")
    accounts = matching(User.objects.values_list("pk", "name", "former_names", "username", "email"))
    accounts += matching(Student.objects.exclude(user=None).values_list("user", *known_by))
    accounts = list(dict.fromkeys(accounts))
    listed = matching(Student.objects.filter(user=None).values_list("pk", *known_by))
    taught = Prefetch("course", with_instructors(Course.objects.all()))
    return Erasable(
        list(User.objects.filter(pk__in=accounts[:MOST_FOUND]).order_by("name", "pk")),
        list(Student.objects.filter(pk__in=listed[:MOST_FOUND]).prefetch_related(taught)),
        courses,
        max(len(accounts), len(listed)) > MOST_FOUND,
    )


def of_students(students: QuerySet[Student]) -> ErasurePreview:
    ids = set(students.values_list("pk", flat=True))
    authors = coursework.authors_of(
        Essay.objects.filter(written_by(students), script=None)
    ).values()
    shared = sum(not ids.issuperset(own) for own in authors)
    return ErasurePreview(
        essays=len(authors) - shared,
        shared_essays=shared,
        losses=_losses(erasure.copies_of(students)),
        waiting_uploads=erasure.waiting_uploads(students).count(),
        backups=[path.name for path in remnants.automatic_backups()],
    )


def of_course(course: Course) -> ErasurePreview:
    elsewhere = erasure.copies_of(course.students.all()).exclude(assignment__course=course)
    return ErasurePreview(
        essays=Essay.objects.filter(assignment__course=course, script=None).count(),
        shared_essays=0,
        losses=_losses(elsewhere),
        waiting_uploads=0,
        backups=[path.name for path in remnants.automatic_backups()],
    )


def _has_all(texts: list[object], words: list[str]) -> bool:
    known = " ".join(plain_words(" ".join(map(str, texts))))
    return all(word in known for word in words)


def _losses(copies: QuerySet[Essay]) -> list[Loss]:
    counts = dict(copies.values_list("assignment").annotate(Count("pk")))
    losses = []
    for assignment in Assignment.objects.filter(pk__in=counts).select_related("course"):
        too_few = model_sources.grades_wanted(assignment, without=copies) > 0
        losses.append(
            Loss(assignment, counts[assignment.pk], bool(assignment.model_id) and too_few)
        )
    return losses
