"""Making, changing and copying an exam. The rest of a question's settings are an assignment's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from grading.models import Assignment, Course, User
from grading.services.assignments import duplication, editing, exam_settings, rescaling
from grading.services.base import essay_state, exam_parts, locks
from grading.services.base.digests import digest_of
from grading.services.exams import scripts
from grading.services.marks import graders
from lsa_core import InputError
from lsa_core.scale import Scale

MOST_QUESTIONS = 50
# An exam's `prompt` is its instructions.
FIELDS = (
    *("title", "prompt", "is_open", "due_at", "accepts_late", "attempts"),
    *("hide_names", "blind_assistants"),
)


@dataclass(frozen=True)
class EditedQuestion:
    """`id` is None for a new one."""

    prompt: str
    scale: Scale
    id: int | None = None


def create(
    course: Course, fields: Mapping[str, Any], questions: Sequence[EditedQuestion]
) -> Assignment:
    """`fields` are among FIELDS. Its questions are then `exam.questions.all()`, in order."""
    with transaction.atomic():
        exam = _new_exam(course, fields)
        change(exam, {}, questions)
    exam.refresh_from_db()
    return exam


def version_of(exam: Assignment) -> str:
    """What an editor passes back as `last_seen`, to learn if the exam changed meanwhile."""
    asked = [(question.pk, question.prompt, question.scale) for question in exam.questions.all()]
    return digest_of((editing.version_of(exam), asked))[:16]


def change(
    exam: Assignment,
    fields: Mapping[str, Any],
    questions: Sequence[EditedQuestion] | None = None,
    removed: Collection[int] = (),
    *,
    last_seen: str = "",
) -> None:
    """Save all of it or none. `questions` has, in order, every one that stays or is new.

    One goes, with its answers and grades, only if it is named in `removed`.
    """
    with locks.locked(exam) as current:
        if last_seen and last_seen != version_of(current):
            raise editing.ChangedMeanwhile(
                "The exam was changed after you read it, so your changes are not saved."
            )
        if questions is None and removed:
            staying = current.questions.exclude(pk__in=removed)
            questions = [EditedQuestion(one.prompt, one.scale, one.pk) for one in staying]
        if questions is not None:
            _save_questions(current, questions, removed)
        editing.change(current, editing.Settings(fields))


def give_to(question: Assignment, grader: User | None) -> None:
    """Its queue, and the answers that come later, go to one member of staff, or to anyone."""
    with locks.locked(question) as current:
        if grader and not graders.staff(current).filter(user=grader).exists():
            raise InputError("Only this course's instructors and assistants can grade a question.")
        Assignment.objects.filter(pk=current.pk).update(grader=grader)
        graders.share_queue(current, [grader] if grader else [])


def copy(
    source: Assignment, course: Course, *, title: str, by: User, with_essays: bool = True
) -> Assignment:
    """As for an assignment, the copy is closed and has no due date."""
    with transaction.atomic():
        fields = {name: getattr(source, name) for name in FIELDS}
        exam = _new_exam(course, fields | {"title": title, "is_open": False, "due_at": None})
        for question in source.questions.all():
            made = duplication.copy(question, course, title=title, by=by, with_essays=with_essays)
            Assignment.objects.filter(pk=made.pk).update(exam=exam, position=question.position)
        exam_settings.follow(exam)
    return exam


def _new_exam(course: Course, fields: Mapping[str, Any]) -> Assignment:
    own = {"attempts": 1, "is_open": False, **fields, "is_exam": True, "proofreading": False}
    return editing.create(course, editing.Settings(own))


def _save_questions(
    exam: Assignment, wanted: Sequence[EditedQuestion], removed: Collection[int]
) -> None:
    stored = exam.questions.in_bulk()
    kept = [question.id for question in wanted if question.id]
    if sorted([*kept, *removed]) != sorted(stored):
        raise InputError("Each of the exam's questions must be listed once, or else be removed.")
    if len(wanted) > MOST_QUESTIONS:
        raise InputError(f"An exam has at most {MOST_QUESTIONS} questions.")
    exam_settings.total_scale([question.scale for question in wanted])
    added = [_add(exam, question) for question in wanted if not question.id]
    for pk in removed:
        editing.delete(stored[pk])
    for question in wanted:
        if question.id:
            _reword(stored[question.id], question)
    new_ids = (question.pk for question in added)
    for position, question in enumerate(wanted, start=1):
        exam.questions.filter(pk=question.id or next(new_ids)).update(position=position)
    if added or kept != sorted(kept, key=lambda pk: stored[pk].position):
        exam_parts.rewrite_scripts(exam)
    if added:
        essay_state.refresh(exam)


def _add(exam: Assignment, question: EditedQuestion) -> Assignment:
    exam_settings.check_questions_can_change(exam)
    # An exam's answers are graded for content, so errors of spelling should not fill the feedback.
    own = {"exam": exam, "prompt": question.prompt, "scale": question.scale, "proofreading": False}
    # It comes last for now, so that the others keep their numbers in any refusal.
    last = exam_settings.inherited(exam, exam.questions.count() + 1)
    made = editing.create(exam.course, editing.Settings(own | last))
    scripts.add_blank_answers(made)
    return made


def _reword(stored: Assignment, wanted: EditedQuestion) -> None:
    if (stored.prompt, stored.scale) != (wanted.prompt, wanted.scale):
        fields = {"prompt": wanted.prompt, "scale": wanted.scale}
        try:
            editing.change(stored, editing.Settings(fields))
        except rescaling.ChoiceNeeded:
            raise InputError(
                f"Question {stored.position} has grades already. Change its marks in its own "
                "settings, where you can choose what becomes of them."
            ) from None
