"""A student's work before it is submitted: what they typed, and a file waiting to be checked.

Each save has a revision, "window:edit", so that a stale window never overwrites a newer draft.
"""

from dataclasses import dataclass

from django.core.files.base import ContentFile, File
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from grading.models import Assignment, Draft, Essay, Student, User
from grading.models.files import delete_files
from grading.services.base import throttle
from grading.services.essays import storing
from lsa_core import InputError, limits
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.documents.reading import read_essay_text

UPLOADS = throttle.Limit("uploads", most=20, minutes=10)
NO_FILE = {"file": "", "file_name": "", "file_text": ""}


@dataclass(frozen=True)
class Version:
    text: str
    revision: str


class ChangedElsewhere(InputError):
    def __init__(self, theirs: Version) -> None:
        super().__init__("Your draft was changed in another window, so this text is not saved yet.")
        self.theirs = theirs


def of(assignment: Assignment, user: User) -> Draft | None:
    return assignment.drafts.filter(student__user=user).first()


def unsubmitted(user: User) -> QuerySet[Draft]:
    """The drafts that hold something that no attempt does."""
    own = Essay.objects.filter(assignment=OuterRef("assignment"), student=OuterRef("student"))
    nothing_new = Exists(own.filter(text=OuterRef("text")))
    drafts = Draft.objects.filter(student__user=user)
    return drafts.exclude(file_name="") | drafts.exclude(text="").exclude(nothing_new)


def current(assignment: Assignment, user: User) -> Version:
    """What the editor opens with: the draft, or else the latest attempt to revise."""
    if draft := of(assignment, user):
        return Version(draft.text, draft.revision)
    own = assignment.essays.filter(student__in=user.students.values("pk"))
    latest = own.order_by("attempt").last()
    return Version(latest.text, f"attempt-{latest.pk}:0") if latest else Version("", "blank:0")


def save(assignment: Assignment, user: User, mine: Version, *, base: str) -> None:
    """Keep the text, if its window has seen what it replaces. `base` is the revision last seen.

    This works after the assignment closes, so that a deadline never costs anyone their text.
    """
    with transaction.atomic():
        student = _locked_student(assignment, user)
        theirs = current(assignment, user)
        window, edit = mine.revision.split(":")
        their_window, their_edit = theirs.revision.split(":")
        if window == their_window and int(edit) <= int(their_edit):
            return
        if window != their_window and base != theirs.revision and mine.text != theirs.text:
            raise ChangedElsewhere(theirs)
        Draft.objects.update_or_create(
            assignment=assignment,
            student=student,
            defaults={"text": mine.text, "revision": mine.revision},
        )


def read(user: User, upload: File) -> tuple[File, str]:
    """A student's document as it is to be kept, and its text."""
    throttle.spend(UPLOADS, user.pk)
    name = printable(upload.name or "")
    # One byte past the limit is enough for the reader to refuse it.
    data = upload.read(limits.ESSAY_BYTES + 1)
    return ContentFile(data, name), printable(read_essay_text(name, data))


def attach(assignment: Assignment, user: User, upload: File) -> None:
    """Read a document for its author to check. What they typed stays as it is."""
    document, text = read(user, upload)
    with transaction.atomic():
        student = _locked_student(assignment, user)
        typed = current(assignment, user)
        draft, _ = Draft.objects.get_or_create(
            assignment=assignment,
            student=student,
            defaults={"text": typed.text, "revision": typed.revision},
        )
        delete_files(Draft, draft)
        draft.file, draft.file_name, draft.file_text = document, document.name or "", text
        draft.save(update_fields=[*NO_FILE, "saved_at"])


@transaction.atomic
def detach(draft: Draft, *, into_editor: bool = False) -> None:
    """Drop the file. Its text may take the place of what was typed."""
    moved = {"text": draft.file_text, "revision": f"file-{storing.digest(draft.file.name)[:16]}:0"}
    delete_files(Draft, draft)
    Draft.objects.filter(pk=draft.pk).update(**NO_FILE, **(moved if into_editor else {}))


def clear_submitted(assignment: Assignment, user: User) -> None:
    """Remove what has become an attempt, and keep any other work."""
    if draft := of(assignment, user):
        attempts = assignment.essays.filter(student=draft.student_id)
        submitted = set(attempts.values_list("digest", flat=True))
        if draft.file_name and storing.digest(draft.file_text) not in submitted:
            return
        if not draft.text.strip() or storing.digest(printable(draft.text)) in submitted:
            draft.delete()
        elif draft.file_name:
            detach(draft)


def _locked_student(assignment: Assignment, user: User) -> Student:
    student = storing.student_for(assignment.course_id, user)
    return Student.objects.select_for_update(no_key=True).get(pk=student.pk)
