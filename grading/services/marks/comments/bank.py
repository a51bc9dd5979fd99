"""A course's saved comments: keeping them, finding them, and carrying them to another course."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from grading import access
from grading.models import (
    Assignment,
    Comment,
    Course,
    Essay,
    Grade,
    Role,
    SavedComment,
    Student,
    Trait,
    User,
    written_by,
)
from grading.services.base import locks
from grading.services.marks import anonymity
from grading.services.marks.comments import released, writing
from grading.services.marks.names_in_text import Names
from lsa_core import InputError
from lsa_core.files.names import plain_words

MOST_SAVED = 1000


def of(assignment: Assignment, user: User) -> QuerySet[SavedComment]:
    """Those most used in this assignment come first. Each has `uses_here` and `uses_in_all`."""
    return (
        access.saved_comments_usable_by(user)
        .filter(course=assignment.course_id)
        .select_related("criterion")
        .annotate(
            uses_here=Count("uses", filter=Q(uses__essay__assignment=assignment)),
            uses_in_all=Count("uses"),
        )
        .order_by("-uses_here", "-uses_in_all", "pk")
    )


def found(assignment: Assignment, user: User, search: str) -> list[SavedComment]:
    """Those with all of these letters, whatever their case or accents."""
    sought = plain_words(search)

    def has_them(saved: SavedComment) -> bool:
        known = " ".join(plain_words(f"{saved.text} {saved.criterion or ''}"))
        return all(word in known for word in sought)

    listed = list(filter(has_them, of(assignment, user)))
    graded = _graded(assignment.course_id, user).values_list("grade__comment")
    here = Count("pk", filter=Q(assignment=assignment))
    counts = {text: both for text, *both in graded.annotate(here=here, in_all=Count("pk"))}
    for saved in listed:
        on_these, on_any = counts.get(saved.text, (0, 0))
        saved.uses_here += on_these  # type: ignore[attr-defined]
        saved.uses_in_all += on_any  # type: ignore[attr-defined]
    return listed


def uses(saved: SavedComment, viewer: User) -> QuerySet[Comment]:
    return saved.uses.filter(essay__in=access.essays_staffed_by(viewer))


def given_with_grades(saved: SavedComment, viewer: User) -> QuerySet[Essay]:
    """Those whose grade has it, word for word, as its comment: a group's, for one."""
    return _graded(saved.course_id, viewer).filter(grade__comment=saved.text)


def save(
    course: Course, text: str, *, by: User, criterion: Trait | None = None, shared: bool = True
) -> SavedComment:
    """Saved twice, it is there once. Comments with these very words become its uses."""
    text = writing.cleaned(text)
    _check_criterion(course.pk, criterion)
    with transaction.atomic():
        locks.lock_course(course.pk)
        if saved := access.saved_comments_usable_by(by).filter(course=course, text=text).first():
            return saved
        _check_room(course)
        saved = course.saved_comments.create(
            text=text, owner=by, criterion=criterion, shared=shared
        )
        same = Comment.objects.filter(essay__assignment__course=course, text=text, saved=None)
        (same if shared else same.filter(by=by)).update(saved=saved, adapted=False)
    return saved


def change(
    saved: SavedComment,
    *,
    text: str,
    criterion: Trait | None,
    shared: bool,
    by: User,
    reword_in: Sequence[Assignment] = (),
) -> int:
    """Its uses in the assignments of `reword_in` take the new words. Returns how many did.

    One that was adapted to its essay stays as it is, and an assistant rewords only their own.
    """
    text = writing.cleaned(text)
    _check_criterion(saved.course_id, criterion)
    role = _check_may_change(saved, by)
    if saved.shared and not shared and saved.owner_id != by.pk:
        raise InputError("Only the person who saved a comment can stop sharing it.")
    reworded = 0
    with transaction.atomic():
        locks.lock_course(saved.course_id)
        row = SavedComment.objects.filter(pk=saved.pk)
        was = row.values_list("text", flat=True).first()
        if not row.update(text=text, criterion=criterion, shared=shared):
            raise InputError("This saved comment has been deleted.")
        theirs = saved.uses.filter(adapted=False).exclude(text=text)
        theirs = theirs.exclude(essay__in=Essay.objects.filter(access.own_work(by)))
        # Only the words are mended, so these stay the same grades, and their group can be undone.
        grades = Grade.objects.filter(comment=was, retracted_at=None).exclude(comment=text)
        grades = grades.filter(essay__in=_graded(saved.course_id, by))
        if role != Role.INSTRUCTOR:
            theirs, grades = theirs.filter(by=by), grades.filter(by=by)
        for assignment in sorted(reword_in, key=lambda each: each.pk):
            with locks.locked(assignment) as current:
                here = theirs.filter(essay__assignment=current)
                essay_ids = set(here.values_list("essay", flat=True))
                reworded += here.update(text=text, changed_at=timezone.now())
                given = grades.filter(essay__assignment=current)
                graded_ids = set(given.values_list("essay", flat=True))
                given.update(comment=text)
                reworded += len(graded_ids)
                released.compare(current, essay_ids | graded_ids)
    saved.refresh_from_db()
    return reworded


def delete(saved: SavedComment, *, by: User) -> None:
    """Its uses stay on their essays, but it is suggested no more."""
    _check_may_change(saved, by)
    with transaction.atomic():
        locks.lock_whole_courses([saved.course_id])
        Comment.objects.filter(saved=saved).update(teaches=False)
        SavedComment.objects.filter(pk=saved.pk).delete()


def may_change(saved: SavedComment, user: User, role: Role | None) -> bool:
    return saved.owner_id == user.pk or (saved.shared and role == Role.INSTRUCTOR)


def copy(source: Course, assignment: Assignment, *, by: User) -> int:
    """Bring those that the assignment's course lacks, with no student's name. Returns how many."""
    course, usable = assignment.course, access.saved_comments_usable_by(by)
    if source.pk == course.pk:
        return 0
    everyone = anonymity.everyone_in(source)
    # Any of the course's criteria will do, but this assignment's are tried first.
    traits = [*assignment.traits.all(), *Trait.objects.filter(assignment__course=course)]
    with transaction.atomic():
        locks.lock_course(course.pk)
        present = set(usable.filter(course=course).values_list("text", flat=True))
        copies = []
        for saved in usable.filter(course=source).select_related("criterion"):
            if (text := _unnamed(saved, everyone, source.students.all())) not in present:
                present.add(text)
                kept = {"criterion": saved.criterion_among(traits), "shared": saved.shared}
                copies.append(SavedComment(course=course, text=text, owner=by, **kept))
        copies = copies[: max(MOST_SAVED - course.saved_comments.count(), 0)]
        return len(SavedComment.objects.bulk_create(copies))


def forget_names(students: QuerySet[Student]) -> None:
    """Before their essays are erased: a comment that was saved from one may address its author."""
    names = anonymity.names_of(students)
    for saved in SavedComment.objects.filter(course__in=students.values("course")):
        if (text := _unnamed(saved, names, students)) != saved.text:
            SavedComment.objects.filter(pk=saved.pk).update(text=text)


def _graded(course_id: int, viewer: User) -> QuerySet[Essay]:
    essays = access.essays_staffed_by(viewer).exclude(access.own_work(viewer))
    return essays.filter(assignment__course=course_id, grade__comment__gt="").order_by()


def _unnamed(saved: SavedComment, names: Names, students: QuerySet[Student]) -> str:
    """A first name alone is taken for a student's only if the comment is on their work."""
    text, spans = saved.text, list(names.whole(saved.text))
    if any(names.single(text, ())):
        commented = Essay.objects.filter(written_by(students), comments__saved=saved)
        authors = students.filter(Q(essays__in=commented) | Q(group_essays__in=commented))
        spans += anonymity.names_of(authors).single(text, ())
    return anonymity.without(text, spans)


def _check_room(course: Course) -> None:
    if course.saved_comments.count() >= MOST_SAVED:
        raise InputError(f"A course can have {MOST_SAVED:,} saved comments. Delete some first.")


def _check_criterion(course_id: int, criterion: Trait | None) -> None:
    if criterion and criterion.assignment.course_id != course_id:
        raise InputError("That criterion is in no rubric of this course.")


def _check_may_change(saved: SavedComment, by: User) -> Role | None:
    role = access.role_in(saved.course_id, by)
    if not may_change(saved, by, role):
        raise InputError("Only an instructor can change a comment that someone else saved.")
    return role
