"""Making two lines of a class list one person."""

from django.db import transaction
from django.db.models import Count, Q

from grading.models import Assignment, Course, Essay, Signature, Student, written_by
from grading.services.base import grade_return, locks, namesakes
from grading.services.essays import groups
from grading.services.modelling import retraining
from grading.services.people import class_lists, matching
from lsa_core import InputError
from lsa_core.files.roster import Roster


def likely_pairs(course: Course) -> list[tuple[Student, Student]]:
    """Lines with no account, each beside the one account that has their name or address."""
    accounts = list(course.students.filter(Student.UNTIED).select_related("user"))
    if not accounts:
        return []
    lines = list(course.students.filter(user=None))
    roster, people = Roster(map(matching.person_of, lines)), list(map(matching.person_of, accounts))
    return [
        (lines[match.index], account)
        for account, match in zip(accounts, roster.match_all(people), strict=True)
        # A school's list often has another address than the one that a student signs up with.
        if match and (match.sure or roster.named(account.name) == {match.index})
    ]


@transaction.atomic
def join(line: Student, other: Student) -> Student:
    """Make two lines one person. An account among them then sees the essays of both."""
    # An essay handed in meanwhile, to any assignment, would be deleted with its line.
    locks.lock_whole_courses([line.course_id])
    pair = Student.objects.filter(pk__in=(line.pk, other.pk), course=line.course_id)
    both = {student.pk: student for student in pair.select_for_update(no_key=True)}
    if len(both) != 2:
        raise InputError("Choose two different lines of this class list.")
    line, other = both[line.pk], both[other.pk]
    if line.user_id and other.user_id:
        raise InputError("Both lines have an account, and two accounts cannot be joined.")
    # A trained model knows its graded essays by their student. If that student went, the model
    # would take their next draft for a copy of someone else's.
    graded = pair.annotate(n=Count("essays", filter=Q(essays__grade__isnull=False)))
    counts = dict(graded.values_list("pk", "n"))
    gone, kept = sorted((line, other), key=lambda one: (counts[one.pk], bool(one.user_id)))
    involved = {
        *Essay.objects.filter(written_by([gone.pk])).values_list("assignment", flat=True),
        *gone.adjustments.values_list("assignment", flat=True),
    }
    for assignment in Assignment.objects.filter(pk__in=involved).order_by("pk"):
        _move_work(assignment, gone, kept)
    Signature.objects.filter(student=gone).update(student=kept)
    gone.drafts.exclude(assignment__in=kept.drafts.values("assignment")).update(student=kept)
    Essay.objects.filter(original_author=gone).update(original_author=kept)
    Essay.objects.filter(submitted_by=gone).update(submitted_by=kept)
    # The instructor's list knows better than an upload, and that than what was typed at sign-up.
    _merge(kept, *sorted((line, other), key=lambda one: (one.position is None, one.is_untied)))
    gone.delete()
    kept.save()
    # The line may have gained the account by which a platform knows them.
    released = Essay.objects.filter(written_by([kept.pk]), release__isnull=False)
    for assignment in Assignment.objects.filter(pk__in=released.values("assignment")):
        grade_return.request(assignment)
    namesakes.tell_apart(kept.course_id)
    kept.refresh_from_db()
    return kept


def _merge(kept: Student, trusted: Student, rest: Student) -> None:
    ids = [*matching.person_of(trusted).ids, *matching.person_of(rest).ids]
    names = [*trusted.other_names, *rest.other_names, trusted.name, rest.name]
    kept.position = rest.position if trusted.position is None else trusted.position
    class_lists.rename(kept, trusted.name or rest.name, also=names)
    matching.set_ids(kept, ids)
    for column in ("email", "groups", "user_id"):
        setattr(kept, column, getattr(trusted, column) or getattr(rest, column))
    kept.profile_name = ""


def _move_work(assignment: Assignment, gone: Student, kept: Student) -> None:
    adjusted = assignment.adjustments.filter(student__in=(gone, kept))
    if len(adjusted) > 1:
        raise InputError(f"Both lines have an adjustment for {assignment}. Clear one first.")
    adjusted.update(student=kept)
    groups.transfer(assignment, gone.pk, kept.pk)
    retraining.retrain_for_new_authors(assignment)
