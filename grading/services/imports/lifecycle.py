"""An import's course: uploaded, read, previewed and corrected, then stored whole or not at all."""

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from grading.models import Assignment, Course, Import, ImportFile, Job, User
from grading.services.base import job_kinds, jobs, outages, uploads
from grading.services.imports import (
    exam_columns,
    exam_planning,
    exam_saving,
    planning,
    saving,
    undoing,
)
from lsa_core import InputError
from lsa_core.files.tables.columns import Columns
from lsa_core.files.uploads.contents import read_contents
from lsa_core.files.uploads.scripts import answer_tables
from lsa_core.progress import Progress, silent

State = Import.State
QUICK_ESSAYS = 300
# An upload that nobody finishes must not keep students' work for ever.
KEEP_UNFINISHED = timedelta(days=7)


def start(
    into: Assignment | Course, files: Sequence[File], *, by: User, examples: bool = False
) -> Import:
    """Keep the files and read them. Nothing joins the assignment until `confirm`.

    Given a course, it makes a new exam there.
    """
    imports = into.exam_imports if isinstance(into, Course) else into.imports
    uploads.check(files)
    kept = [ImportFile() for _ in files]
    with outages.leaving_no_files():
        for upload, file in zip(kept, files, strict=True):
            uploads.write(upload, file)
        quick = uploads.are_quick_to_read(kept)
        title = kept[0].name[-200:] + f" and {len(kept) - 1:,} more" * (len(kept) > 1)
        with transaction.atomic():
            source = imports.create(created_by=by, title=title, examples=examples)
            for upload in kept:
                upload.source = source
            ImportFile.objects.bulk_create(kept, batch_size=500)
            _request(source, quick)
    return _advanced(source, quick)


def revise(
    source: Import,
    *,
    examples: bool | None = None,
    columns: Mapping[str, Columns | None] | None = None,
    authors: Mapping[str, int | None] | None = None,
    left_out: Collection[str] | None = None,
    title: str | None = None,
    questions: Mapping[int, Mapping[str, Any]] | None = None,
) -> None:
    """Correct the preview.

    `columns` has each role's column by table, or None to leave a table out. `authors` has a
    student's id, or None for a new student, by an essay's place, with "#2" and so on after it
    for a group's further members. `left_out` names documents. For an exam, `questions` has by
    column the fields of its `exam_columns.AnswerColumn` that a person has chosen.
    """
    with transaction.atomic():
        _lock(source, State.PREVIEW)
        planning.check_choices(source, columns or {}, authors or {})
        source.examples = source.examples if examples is None else examples
        source.columns |= columns or {}
        source.authors |= authors or {}
        source.left_out = source.left_out if left_out is None else sorted(left_out)
        if source.is_of_exam and source.examples:
            raise InputError("An exam takes its class's answers. Upload examples to each question.")
        if source.is_of_exam or title or questions:
            source.exam_choices = exam_columns.with_choices(source, title, questions or {})
        source.error = ""
        source.save()


def make_exam(source: Import) -> None:
    """Read it as a whole exam: a new one, or the one to whose question it was uploaded."""
    with transaction.atomic():
        _lock(source, State.PREVIEW)
        if not source.is_of_exam:
            answer_tables(planning.contents_of(source))
            exam = source.target.exam
            source.course, source.assignment = None if exam else source.target.course, exam
            source.examples, source.error = False, ""
            source.columns, source.authors, source.left_out = {}, {}, []
            source.save()


def plan_of(source: Import) -> planning.Plan:
    return exam_planning.plan(source) if source.is_of_exam else planning.plan(source)


def confirm(source: Import, *, skip_problems: bool = False) -> Import:
    """Import everything. With any problem it imports nothing, unless told to skip those.

    Confirming what another request has confirmed changes nothing.
    """
    try:
        quick = _begin_storing(source, skip_problems)
    except InputError:
        if is_confirmed(source):
            return source
        raise
    return _advanced(source, quick)


def is_confirmed(source: Import) -> bool:
    """As it is now. This brings `source` up to date."""
    confirmed = Import.objects.filter(state__in=(State.STORING, State.DONE))
    try:
        source.refresh_from_db(from_queryset=confirmed)
    except Import.DoesNotExist:
        return False
    return True


def _begin_storing(source: Import, skip_problems: bool) -> bool:
    """Whether it is quick to store."""
    plan = plan_of(source)
    plan.check(skip_problems)
    quick = (
        len(plan.rows) <= QUICK_ESSAYS
        and sum(f.size for f in source.files.all()) <= uploads.QUICK_BYTES
    )
    with transaction.atomic():
        _lock(source, State.PREVIEW)
        source.state, source.skip_problems, source.error = State.STORING, skip_problems, ""
        source.save()
        _request(source, quick)
    return quick


def undo(source: Import, *, with_later_grades: bool = False) -> Import:
    """Remove the essays that it added, and take back the grades that it gave to others."""
    with transaction.atomic():
        _lock(source, State.DONE)
        undoing.check(source, with_later_grades)
        source.state, source.error = State.UNDOING, ""
        source.save()
        quick = source.essays.filter(script=None).count() <= QUICK_ESSAYS
        _request(source, quick)
    return _advanced(source, quick)


def discard(source: Import) -> None:
    """Forget an upload that has added nothing."""
    with transaction.atomic():
        _lock(source, State.READING, State.PREVIEW, State.FAILED, State.UNDONE)
        source.delete()


def discard_abandoned() -> None:
    unfinished = Import.objects.filter(state__in=(State.READING, State.PREVIEW, State.FAILED))
    abandoned = unfinished.filter(created_at__lt=timezone.now() - KEEP_UNFINISHED)
    if abandoned.exists():
        abandoned.delete()


def job_of(source: Import) -> Job | None:
    return jobs.latest(job_kinds.IMPORT, source) if source.is_busy else None


def try_again(source: Import) -> None:
    """After its job was given up, as when the disk was full."""
    job = job_of(source)
    if source.is_busy and not (job and job.is_open):
        jobs.request(job_kinds.IMPORT, source)


def run(job: Job, progress: Progress) -> None:
    if source := Import.objects.filter(pk=job.subject_id).first():
        _advance(source, progress)


def _request(source: Import, quick: bool) -> None:
    """Quick work is done in the request. Its job starts later, in case the request dies first."""
    jobs.request(job_kinds.IMPORT, source, delay=uploads.NET_DELAY if quick else timedelta())


def _advanced(source: Import, quick: bool) -> Import:
    if quick:
        # If the storage fails, the upload is kept and its job tries again.
        with suppress(OSError):
            _advance(source, silent)
        source.refresh_from_db()
    return source


def _advance(source: Import, progress: Progress) -> None:
    begun = State(source.state)
    steps = {
        State.READING: (_read, State.FAILED),
        State.STORING: (exam_saving.store if source.is_of_exam else saving.store, State.PREVIEW),
        State.UNDOING: (undoing.undo, State.DONE),
    }
    if begun not in steps:
        return
    step, if_refused = steps[begun]
    try:
        step(source, progress)
    except InputError as refusal:
        unchanged = Import.objects.filter(pk=source.pk, state=begun)
        if unchanged.update(state=if_refused, error=str(refusal)) and begun == State.READING:
            source.files.all().delete()


def _read(source: Import, progress: Progress) -> None:
    contents = read_contents(uploads.sources(source.files.all()), progress)
    only = contents.pieces[0] if len(contents.pieces) == 1 and not contents.tables else None
    if only and only.failure and not only.origin:
        raise InputError(f"{only.name}: {only.failure}")
    if source.is_of_exam:
        answer_tables(contents)
    # Piece by piece, since as one string it could take four times its size.
    pieces = json.JSONEncoder(default=vars, ensure_ascii=False).iterencode(contents)
    with outages.leaving_no_files(), TemporaryFile() as stored:
        stored.writelines(piece.encode() for piece in pieces)
        source.contents.save("contents.json", File(stored), save=False)
        reading = Import.objects.filter(pk=source.pk, state=State.READING)
        if not reading.update(contents=source.contents.name, state=State.PREVIEW):
            raise InputError("This upload was discarded while it was being read.")


def _lock(source: Import, *states: State) -> None:
    if not Import.objects.select_for_update().filter(pk=source.pk, state__in=states).exists():
        raise InputError(planning.MOVED_ON)
    source.refresh_from_db()
