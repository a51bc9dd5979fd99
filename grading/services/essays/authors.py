"""Changing who wrote an essay. Its grades, comments and scores go with it."""

from collections.abc import Sequence

from grading.models import Assignment, Essay, Fingerprint, Student, User
from grading.services.base import job_kinds, jobs, locks, namesakes
from grading.services.essays import groups
from grading.services.modelling import retraining
from lsa_core import InputError
from lsa_core.files.names import likeness


def check_changeable(essay: Essay) -> None:
    if essay.student_id is None:
        raise InputError("An example from another class has no author here.")
    if essay.script_id:
        raise InputError("This is one answer of an exam. Change whose the whole attempt is.")
    if essay.assignment.hide_names:
        raise InputError("Names are hidden. Show them under Settings to change an essay's author.")


def change(essay: Essay, students: Sequence[Student], *, by: User) -> None:
    """Give the essay to one student, or to several as a group's."""
    with locks.locked_with_course(essay.assignment) as assignment:
        essay = locks.present(assignment.essays.defer("text"), essay)
        check_changeable(essay)
        before, after = essay.authors(), _as_stored(assignment, students)
        if assignment.is_exam and len(after) > 1:
            raise InputError("An exam is written by one student. Choose one.")
        answers = list(essay.answers.select_related("assignment").defer("text"))
        if essay.student not in after and any(one.requests.exists() for one in (essay, *answers)):
            # What they wrote in asking must not be shown to someone else.
            raise InputError(f"{essay.student} has asked for a review of it, so it stays theirs.")
        if set(before) == set(after):
            return
        for part in (essay, *answers):
            groups.set_authors(part.assignment, part, [student.pk for student in after], by)
        left = [student for student in before if student not in after]
        # An upload's "Untitled" or "The Owls" is no student, once its essay is someone's.
        emptied = Student.objects.filter(Student.UNUSED, pk__in=[student.pk for student in left])
        unused = set(emptied.values_list("pk", flat=True))
        _move_signatures(essay, left, [one for one in after if one not in before], after, unused)
        if len(after) == 1:
            Essay.objects.filter(pk=essay.pk).update(group_name="")
        elif len(before) == 1 and unused:
            # The upload took the group's name for a student's.
            Essay.objects.filter(pk=essay.pk, group_name="").update(group_name=before[0].name)
        for written in answers or [essay]:
            _look_for_copies_again(written.assignment, written)
            retraining.retrain_for_new_authors(written.assignment)
        Student.objects.filter(pk__in=unused).delete()
        namesakes.tell_apart(assignment.course_id)


def _look_for_copies_again(assignment: Assignment, essay: Essay) -> None:
    """With a new author, it may count as a copy of its former author's other drafts."""
    Fingerprint.objects.filter(essay=essay).delete()
    if Essay.objects.filter(pk=essay.pk, problem="").update(needs_copy_check=True):
        jobs.request(job_kinds.SCORE, assignment)


def _as_stored(assignment: Assignment, students: Sequence[Student]) -> list[Student]:
    if not students:
        raise InputError("Choose at least one student.")
    keys = list(dict.fromkeys(student.pk for student in students))
    listed = Student.objects.filter(course=assignment.course_id).in_bulk(keys)
    if len(listed) < len(keys):
        raise InputError("One of the chosen students is not on this course's class list.")
    return [listed[pk] for pk in keys]


def _move_signatures(
    essay: Essay, left: list[Student], came: list[Student], now: list[Student], unused: set[int]
) -> None:
    """The same upload again must find the essay with its new author. The name and id on it find
    their later essays too, unless they are plainly the former author's own."""
    for signature in essay.signatures.filter(student__in=left).select_related("student"):
        former, heir = signature.student, (came or now)[0]
        fits = likeness(signature.name, heir.name) >= likeness(signature.name, former.name)
        signature.identifies = len(came) == len(now) == 1 and (fits or former.pk in unused)
        signature.student = heir
        signature.save()
