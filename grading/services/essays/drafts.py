"""A student's work before it is submitted: what they typed, and a file waiting to be checked.

Each save has a revision, "window:edit", so that a stale window never overwrites a newer draft.
An attempt overtakes a draft that was saved before it. The editor then opens with the attempt, and
offers the draft beside it.
"""

from dataclasses import dataclass
from datetime import datetime

from django.core.files.base import ContentFile, File
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from grading.models import Assignment, Draft, Essay, User, attempts_of
from grading.models.compiled import CompiledQuery
from grading.models.files import delete_files
from grading.services.base import throttle
from grading.services.essays import storing
from lsa_core import InputError, limits
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.documents.reading import file_digest, read_essay
from lsa_core.text.size import check_characters

UPLOADS = throttle.Limit("uploads", most=20, minutes=10)
NO_FILE = {"file": "", "file_name": "", "file_text": "", "file_unread": ""}


@dataclass(frozen=True)
class Version:
    text: str
    revision: str


@dataclass(frozen=True)
class Document:
    """A student's file as it is to be kept, and what was read from it, as in `EssayFile`."""

    file: File
    text: str
    unread: str
    digest: str


class ChangedElsewhere(InputError):
    def __init__(self, theirs: Version) -> None:
        super().__init__("Your draft was changed in another window, so this text is not saved yet.")
        self.theirs = theirs


def of(assignment: Assignment, user: User) -> Draft | None:
    return _drafts.first(assignment, user)


@CompiledQuery
def _drafts(assignment: Assignment, user: User) -> QuerySet[Draft]:
    return assignment.drafts.filter(student__user=user)


def unsubmitted(user: User) -> QuerySet[Draft]:
    """The drafts that are newer than every attempt, and hold something that none does."""
    drafts = Draft.objects.filter(student__user=user).exclude(_overtaken(timezone.now()))
    nothing_new = _has_attempt(text=OuterRef("text"))
    return drafts.exclude(file_name="") | drafts.exclude(text="").exclude(nothing_new)


def current(assignment: Assignment, user: User) -> Version:
    """What the editor opens with: the draft, or else the latest attempt to revise."""
    if draft := _standing_draft.first(assignment, user, timezone.now()):
        return Version(draft.text, draft.revision)
    latest = _latest_attempt.first(assignment, user)
    return Version(latest.text, f"attempt-{latest.pk}:0") if latest else Version("", "blank:0")


@CompiledQuery
def _standing_draft(assignment: Assignment, user: User, now: datetime) -> QuerySet[Draft]:
    own = assignment.drafts.filter(student__in=user.students.values("pk"))
    return own.exclude(_overtaken(now)).only("assignment", "text", "revision")


@CompiledQuery
def _latest_attempt(assignment: Assignment, user: User) -> QuerySet[Essay]:
    own = attempts_of(user.students.all(), [assignment.pk])
    return own.only("assignment", "text").order_by("-attempt")[:1]


def _has_attempt(**such_that: object) -> Q:
    """Selects the drafts whose writer has such an attempt, alone or in a group."""
    essays = Essay.objects.filter(assignment=OuterRef("assignment"), **such_that)
    own, shared = (essays.filter(**{role: OuterRef("student")}) for role in ("student", "partners"))
    return Q(Exists(own)) | Q(Exists(shared))


def _overtaken(now: datetime) -> Q:
    # An upload of the class's work may date an essay in the future, by another time zone's clock.
    return _has_attempt(submitted_at__range=(OuterRef("saved_at"), now))


def save(assignment: Assignment, user: User, mine: Version, *, base: str) -> None:
    """Keep the text, if its window has seen what it replaces. `base` is the revision last seen.

    This works after the assignment closes, so that a deadline never costs anyone their text.
    """
    check_characters(mine.text, "Your draft")
    with transaction.atomic():
        student = storing.student_for(assignment.course_id, user, locked=True)
        theirs = current(assignment, user)
        window, edit = mine.revision.split(":")
        their_window, their_edit = theirs.revision.split(":")
        if window == their_window and int(edit) <= int(their_edit):
            return
        if window != their_window and base != theirs.revision and mine.text != theirs.text:
            raise ChangedElsewhere(theirs)
        Draft.objects.bulk_create(
            [Draft(assignment=assignment, student=student, **vars(mine))],
            update_conflicts=True,
            unique_fields=["assignment", "student"],
            update_fields=["text", "revision", "saved_at"],
        )


def read(user: User, upload: File) -> Document:
    throttle.spend(UPLOADS, user.pk)
    name = printable(upload.name or "")
    # One byte past the limit is enough for the reader to refuse it.
    data = upload.read(limits.ESSAY_BYTES + 1)
    essay = read_essay(name, data)
    return Document(ContentFile(data, name), printable(essay.text), essay.unread, essay.digest)


def document_of(draft: Draft) -> Document:
    with draft.file.open("rb") as stored:
        data = stored.read()
    digest = file_digest(draft.file_name, data)
    return Document(ContentFile(data, draft.file_name), draft.file_text, draft.file_unread, digest)


def attach(assignment: Assignment, user: User, upload: File) -> None:
    """Read a document for its author to check. What they typed stays as it is."""
    document = read(user, upload)
    with transaction.atomic():
        student = storing.student_for(assignment.course_id, user, locked=True)
        typed = current(assignment, user)
        draft, _ = Draft.objects.get_or_create(assignment=assignment, student=student)
        delete_files(Draft, draft)
        draft.text, draft.revision = typed.text, typed.revision
        draft.file, draft.file_name = document.file, document.file.name or ""
        draft.file_text, draft.file_unread = document.text, document.unread
        draft.save()


@transaction.atomic
def detach(draft: Draft, *, into_editor: bool = False) -> None:
    """Drop the file. Its text may take the place of what was typed."""
    revision = f"file-{storing.digest(draft.file.name)[:16]}:0"
    moved = {"text": draft.file_text, "revision": revision, "saved_at": timezone.now()}
    delete_files(Draft, draft)
    Draft.objects.filter(pk=draft.pk).update(**NO_FILE, **(moved if into_editor else {}))


def clear_submitted(assignment: Assignment, user: User) -> None:
    """Remove what has become an attempt, and keep any other work."""
    if draft := of(assignment, user):
        attempts = _digests(assignment, draft.student_id)
        if draft.file_name:
            words, file = storing.digest(draft.file_text), document_of(draft).digest
            if not any(words == text and file in ("", source) for text, source in attempts):
                return
        typed = storing.digest(printable(draft.text))
        if not draft.text.strip() or any(typed == text for text, _ in attempts):
            draft.delete()
        elif draft.file_name:
            detach(draft)


@CompiledQuery
def _digests(assignment: Assignment, student_id: int) -> QuerySet[Essay, tuple[str, str]]:
    return attempts_of([student_id], [assignment.pk]).values_list("digest", "file_digest")
