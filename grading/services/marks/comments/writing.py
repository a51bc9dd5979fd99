"""Staff add, change and delete comments. Places are in the essay's own text: see `places`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

from django.utils import timezone

from grading import access
from grading.models import Assignment, Comment, Essay, Role, SavedComment, User
from grading.models.comments import LONGEST_COMMENT
from grading.services.base import locks
from grading.services.essays import same_answers
from grading.services.marks.comments import places, released
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable

MOST_ON_AN_ESSAY = 500
OWN_ESSAY = "This is your own essay, so someone else must comment on it."
_CHANGEABLE = ("start", "end", "text", "saved", "adapted", "changed_at")


@dataclass(frozen=True)
class CommentEntry:
    """With a `saved` comment and no `text`, it takes that one's words."""

    start: int
    end: int
    text: str = ""
    saved: SavedComment | None = None
    key: str = field(default_factory=lambda: uuid4().hex)


def put(essay: Essay, entry: CommentEntry, *, by: User, was: str = "") -> Comment:
    """Add a comment, or change the one with this key. Sent twice, it is stored once.

    `was` is the wording that is being replaced, to learn if another got there first.
    """
    with locks.locked(essay.assignment) as assignment:
        essay = locks.present(assignment.essays.all(), essay)
        check_not_own(assignment, [essay.pk], by)
        places.check(essay.text, entry.start, entry.end)
        text, saved = wording(assignment, entry.text, entry.saved)
        if comment := essay.comments.filter(key=entry.key).first():
            _check_may_change(assignment, comment, by)
            if was and comment.text not in (was, text):
                raise InputError(
                    f"This comment was changed meanwhile, to “{comment.text}”. "
                    "Save yours again to replace that."
                )
        elif essay.comments.count() >= MOST_ON_AN_ESSAY:
            raise InputError(f"An essay can have {MOST_ON_AN_ESSAY} comments. Delete one first.")
        else:
            comment = Comment(essay=essay, key=entry.key, by=by)
        if saved and saved.pk != comment.saved_id:
            comment.saved, comment.adapted = saved, text != saved.text
        elif comment.saved and text != comment.text:
            comment.adapted = text != comment.saved.text
        comment.start, comment.end, comment.text = entry.start, entry.end, text
        comment.changed_at = timezone.now()
        comment.save()
        copies = same_answers.copies_of(comment)
        if essay.script_id:
            copies.update(**{name: getattr(comment, name) for name in _CHANGEABLE})
        released.compare(assignment, list(copies.values_list("essay", flat=True)))
    return comment


def remove(essay: Essay, key: str, *, by: User) -> None:
    """It is no error if the comment has gone already."""
    with locks.locked(essay.assignment) as assignment:
        if comment := Comment.objects.filter(essay=essay, key=key).first():
            check_not_own(assignment, [essay.pk], by)
            _check_may_change(assignment, comment, by)
            copies = same_answers.copies_of(comment)
            essay_ids = list(copies.values_list("essay", flat=True))
            copies.delete()
            released.compare(assignment, essay_ids)


def may_change(comment: Comment, user: User, role: Role | None) -> bool:
    return role == Role.INSTRUCTOR or comment.by_id == user.pk


def cleaned(text: str) -> str:
    if not (text := printable(text)):
        raise InputError("A comment needs some words.")
    if len(text) > LONGEST_COMMENT:
        raise InputError(
            f"A comment can have {LONGEST_COMMENT:,} characters, and this one has {len(text):,}."
        )
    return text


def wording(
    assignment: Assignment, text: str, saved: SavedComment | None
) -> tuple[str, SavedComment | None]:
    """The words stand even if the saved comment has just been deleted."""
    text = cleaned(text or (saved.text if saved else ""))
    in_bank = SavedComment.objects.filter(course=assignment.course_id)
    return text, saved and in_bank.filter(pk=saved.pk).first()


def check_not_own(assignment: Assignment, essay_ids: Sequence[int], by: User) -> None:
    if assignment.essays.filter(access.own_work(by), pk__in=essay_ids).exists():
        raise InputError(OWN_ESSAY)


def _check_may_change(assignment: Assignment, comment: Comment, by: User) -> None:
    if not may_change(comment, by, access.role_in(assignment.course_id, by)):
        raise InputError("Only an instructor can change someone else's comment.")
