"""Taking an import back."""

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from grading.models import Assignment, Comment, Essay, Grade, Import, Student
from grading.services.base import bulk, coursework, essay_state, locks, namesakes
from grading.services.essays import attempts, storing
from grading.services.modelling import retraining, versions
from lsa_core import InputError
from lsa_core.progress import Progress


def later_grades(source: Import) -> int:
    """How many grades and comments were given to its essays since, which would go with them."""
    comments = Comment.objects.filter(essay__source=source)
    in_force = Grade.objects.filter(essay__source=source, retracted_at=None)
    return in_force.exclude(source=source).count() + comments.count()


def check(source: Import, with_later_grades: bool) -> None:
    shown = Q(source=source, release__isnull=False) | Q(release__grade__source=source)
    showing = Essay.objects.filter(shown, assignment__in=_graded_parts(source.target))
    if released := showing.values(whole=Coalesce("script", "pk")).distinct().count():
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
    with locks.locked_with_course(source.target) as assignment:
        if not Import.objects.filter(pk=source.pk, state=Import.State.UNDOING).exists():
            return
        check(source, with_later_grades=True)
        given = Grade.objects.filter(Q(source=source) | Q(essay__source=source))
        taught = [part.pk for part in _graded_parts(assignment) if _has_learned(part, given)]
        regraded = source.grades.exclude(essay__source=source)
        regraded_ids = list(regraded.values_list(Coalesce("essay__script", "essay"), flat=True))
        regraded.filter(retracted_at=None).update(retracted_at=timezone.now())
        added = source.essays.filter(script=None)
        authors = [pk for own in coursework.authors_of(added).values() for pk in own]
        storing.remove(assignment, added.values_list("pk", flat=True))
        attempts.renumber(assignment, authors)
        essay_state.refresh(assignment, regraded_ids)
        for ids in bulk.chunks(source.new_student_ids):
            Student.objects.filter(Student.UNUSED, pk__in=ids).delete()
        namesakes.tell_apart(assignment.course_id)
        for part in _graded_parts(assignment):
            if part.pk in taught:
                # A model must not go on scoring from grades that were taken back.
                versions.retire(part)
            retraining.retrain_after_pause(part)
        Import.objects.filter(pk=source.pk).update(state=Import.State.UNDONE)


def _graded_parts(assignment: Assignment) -> list[Assignment]:
    return list(assignment.questions.all()) if assignment.is_exam else [assignment]


def _has_learned(assignment: Assignment, given: QuerySet[Grade]) -> bool:
    own, model = given.filter(essay__assignment=assignment), assignment.model
    return model is not None and own.filter(created_at__lte=model.inputs_read_at).exists()
