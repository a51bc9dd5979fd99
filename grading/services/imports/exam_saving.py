"""Storing a confirmed import of an exam's answers, and a new exam, in one transaction."""

from collections import defaultdict

from django.db import transaction
from django.utils import timezone

from grading.models import Assignment, Essay, Grade, Import
from grading.services.base import bulk, locks, namesakes
from grading.services.essays import attempts
from grading.services.exams import scripts, setting
from grading.services.imports import exam_columns, exam_planning, saving
from grading.services.imports.exam_planning import ScriptRow
from grading.services.marks import grades
from lsa_core.progress import Progress


def store(source: Import, progress: Progress) -> None:
    progress("Saving the answers", 0)
    with transaction.atomic():
        locks.lock_course(source.target.course_id)
        with locks.locked(source.assignment or _new_exam(source)) as exam:
            saving.claim(source, exam)
            plan = exam_planning.plan(source)
            plan.check(source.skip_problems)
            rows = plan.usable
            source.outcome = plan.counts
            source.new_student_ids = saving.add_students(rows)
            namesakes.tell_apart(exam.course_id)
            _keep_counting(exam, rows)
            saving.add_signatures(rows, _add_scripts(source, exam, rows))
            _add_grades(source, plan.arrangement.questions, rows)
            saving.finish(source)


def _new_exam(source: Import) -> Assignment:
    """The import is then like any other into an exam, with each column's question chosen."""
    arrangement = exam_columns.arrange(source)
    wanted = [setting.EditedQuestion(part.prompt, part.scale) for part in arrangement.used]
    exam = setting.create(source.target.course, {"title": arrangement.title}, wanted)
    ids = iter(exam.questions.values_list("pk", flat=True))
    chosen = source.exam_choices.setdefault("questions", {})
    for part in arrangement.parts:
        chosen.setdefault(str(part.column), {})["question_id"] = next(ids) if part.use else None
    return exam


def _keep_counting(exam: Assignment, rows: list[ScriptRow]) -> None:
    """The marks that come with a further attempt must not displace those that staff gave here."""
    marked = (row for row in rows if any(answer.adds_mark for answer in row.answers))
    for ids in bulk.chunks(row.yields_to for row in marked if row.yields_to):
        exam.essays.filter(pk__in=ids, chosen_at=None).update(chosen_at=timezone.now())


def _add_scripts(source: Import, exam: Assignment, rows: list[ScriptRow]) -> dict[str, Essay]:
    new_rows = [row for row in rows if row.is_new]
    new = [_script(source, row) for row in new_rows]
    if new:
        scripts.store(exam, new)
    for row, stored in zip(new_rows, new, strict=True):
        for answer in row.answers:
            answer.existing_id = stored.answers[answer.part.question_id or 0].pk
    # An older export, imported after a newer one, must not become the attempt that counts.
    dated = (row for row in new_rows if row.follows_attempt and row.handed_in)
    attempts.renumber(exam, [row.students[0].pk for row in dated])
    return {row.found.place: stored.script for row, stored in zip(new_rows, new, strict=True)}


def _script(source: Import, row: ScriptRow) -> scripts.NewScript:
    found = row.found
    script = Essay(
        source=source,
        student=row.students[0],
        external_id="" if found.anonymous else found.id[:255],
        group=found.group[:200],
        marked_late=found.late,
        dated=row.handed_in is not None,
        submitted_at=row.handed_in or timezone.now(),
    )
    return scripts.NewScript(script, {one.part.question_id or 0: one.text for one in row.answers})


def _add_grades(source: Import, questions: list[Assignment], rows: list[ScriptRow]) -> None:
    shared = {"reason": Grade.Reason.UPLOADED, "by": source.created_by, "source": source}
    given = defaultdict(list)
    for answer in (answer for row in rows for answer in row.answers):
        if answer.adds_mark and answer.existing_id and answer.mark is not None:
            grade = Grade(essay_id=answer.existing_id, value=answer.mark, **shared)
            given[answer.part.question_id].append(grade)
    for question in questions:
        if given[question.pk]:
            grades.record_uploaded(question, given[question.pk])
