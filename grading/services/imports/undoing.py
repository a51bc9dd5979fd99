"""Taking an import back."""

from django.db.models import Q
from django.utils import timezone

from grading.models import Comment, Essay, Grade, Import, Student
from grading.services.base import bulk, coursework, essay_state, locks, namesakes
from grading.services.essays import attempts, storing
from grading.services.modelling import versions
from lsa_core import InputError
from lsa_core.progress import Progress


def later_grades(source: Import) -> int:
    """How many grades and comments were given to its essays since, which would go with them."""
    comments = Comment.objects.filter(essay__source=source)
    in_force = Grade.objects.filter(essay__source=source, retracted_at=None)
    return in_force.exclude(source=source).count() + comments.count()


def check(source: Import, with_later_grades: bool) -> None:
    shown = Q(source=source, release__isnull=False) | Q(release__grade__source=source)
    if released := Essay.objects.filter(shown, assignment=source.assignment).count():
        raise InputError(
            f"Marks from this import have been released ({released:,}). Withdraw them first."
        )
    if not with_later_grades and (lost := later_grades(source)):
        raise InputError(
            f"Grades and comments given to these essays since the import ({lost:,}) would be "
            "deleted with them. Confirm that to undo it."
        )


def undo(source: Import, progress: Progress) -> None:
    progress("Removing the essays", 0)
    with locks.locked_with_course(source.assignment) as assignment:
        if not Import.objects.filter(pk=source.pk, state=Import.State.UNDOING).exists():
            return
        check(source, with_later_grades=True)
        given = Grade.objects.filter(Q(source=source) | Q(essay__source=source))
        model = assignment.model
        taught = model is not None and given.filter(created_at__lte=model.inputs_read_at).exists()
        regraded = source.grades.exclude(essay__source=source)
        regraded_ids = list(regraded.values_list("essay", flat=True))
        regraded.filter(retracted_at=None).update(retracted_at=timezone.now())
        authors = [pk for own in coursework.authors_of(source.essays.all()).values() for pk in own]
        storing.remove(assignment, source.essays.values_list("pk", flat=True))
        attempts.renumber(assignment, authors)
        essay_state.refresh(assignment, regraded_ids)
        for ids in bulk.chunks(source.new_student_ids):
            Student.objects.filter(Student.UNUSED, pk__in=ids).delete()
        namesakes.tell_apart(assignment.course_id)
        if taught:
            # A model must not go on scoring from grades that were taken back.
            versions.retire(assignment)
        versions.retrain_after_pause(assignment)
        Import.objects.filter(pk=source.pk).update(state=Import.State.UNDONE)
