"""Storing a confirmed import, in one transaction."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile
from zoneinfo import ZoneInfo

from django.core.files.base import ContentFile
from django.db import transaction

from grading.models import Assignment, Essay, Grade, Import, Signature, Student
from grading.services.base import locks, namesakes, outages, uploads
from grading.services.essays import attempts, revisions, storing
from grading.services.imports import attribution, planning
from grading.services.imports.interpreting import Row
from grading.services.marks import grades
from lsa_core import InputError, limits
from lsa_core.files.uploads.archives import unpack
from lsa_core.progress import Progress


def store(source: Import, progress: Progress) -> None:
    progress("Checking the essays", 0)
    with outages.leaving_no_files():
        # Copying takes long and needs no lock, so it comes first.
        originals = _copy_originals(source, progress)
        progress("Saving the essays", 0.7)
        # Uploads to two assignments of one course must not both add the same student.
        with locks.locked_with_course(source.target) as assignment:
            claim(source, assignment)
            plan = planning.plan(source)
            plan.check(source.skip_problems)
            rows = [row for row in plan.rows if not row.problem]
            source.outcome = plan.counts
            source.new_student_ids = add_students(rows)
            namesakes.tell_apart(assignment.course_id)
            added = _add_essays(source, rows, originals)
            add_signatures(rows, added)
            _add_grades(source, rows, added)
            finish(source)
    for unused in originals.values():
        unused.file.delete(save=False)


def claim(source: Import, locked: Assignment) -> None:
    if not Import.objects.select_for_update().filter(pk=source.pk, state=source.state).exists():
        raise InputError("This import has been stored already.")
    source.assignment = locked


def _copy_originals(source: Import, progress: Progress) -> dict[str, Essay]:
    """By place: an unsaved essay that holds its file, or a ZIP if the student sent several."""
    if not planning.contents_of(source).pieces:
        return {}
    wanted = [row.found for row in planning.plan(source).rows if row.is_new and row.found.files]
    owners = {name: found for found in wanted for name in found.files}
    parts: dict[str, dict[str, bytes]] = {}
    originals: dict[str, Essay] = {}
    for file in unpack(uploads.sources(source.files.all())):
        if (found := owners.get(file.name)) is None:
            continue
        progress("Keeping the original files", 0.7 * len(originals) / len(wanted))
        try:
            data = file.read(limits.ESSAY_BYTES)
        except InputError:
            # The essay says why its file could not be read.
            data = b""
        own = parts.setdefault(found.place, {})
        own[file.name] = data
        if len(own) == len(found.files):
            name, data = _as_one_file(parts.pop(found.place))
            if data:
                essay = originals[found.place] = Essay(file_name=name[-255:])
                essay.file.save(name, ContentFile(data), save=False)
    return originals


def _as_one_file(files: dict[str, bytes]) -> tuple[str, bytes]:
    named = [(PurePosixPath(name).name, data) for name, data in files.items()]
    if len(named) == 1:
        return named[0]
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for number, (name, data) in enumerate(named, 1):
            archive.writestr(f"{number} {name}", data)
    return "files.zip", packed.getvalue()


def add_students(rows: Sequence[Row]) -> list[int]:
    authors = (student for row in rows if row.is_new for student in row.students)
    new = {id(student): student for student in authors if student.pk is None}
    return [student.pk for student in Student.objects.bulk_create(new.values(), batch_size=500)]


def _add_essays(source: Import, rows: list[Row], originals: dict[str, Essay]) -> dict[str, Essay]:
    added = {}
    for row in (row for row in rows if row.is_new):
        found = row.found
        essay = added[found.place] = (
            originals.pop(found.place) if found.place in originals else Essay()
        )
        essay.source, essay.student = source, next(iter(row.students), None)
        essay.text, essay.problem = found.text, (found.failure or found.unread)[:1000]
        essay.file_digest, essay.read_in_part = found.file_digest, bool(found.text and found.unread)
        unnamed = row.author is not None and row.author.person is None
        essay.external_id = "" if row.author and (found.anonymous or unnamed) else found.id[:255]
        if row.author:
            essay.group_name = (found.name if unnamed else found.team)[:200]
        essay.group, essay.marked_late = found.group[:200], found.late
        handed_in = _time(found.attempt, source.clock)
        essay.dated, essay.submitted_at = bool(handed_in), handed_in or essay.submitted_at
    if added:
        partners = [row.students[1:] for row in rows if row.is_new]
        storing.store(source.target, list(added.values()), partners)
    # An older download, imported after a newer one, must not become the attempt that counts.
    older = [added[row.found.place] for row in rows if row.is_new and row.follows_attempt]
    attempts.renumber(
        source.target, [essay.student_id for essay in older if essay.dated and essay.student_id]
    )
    revisions.date_again(source.target, [essay.pk for essay in older if essay.dated])
    return added


def add_signatures(rows: Sequence[Row], added: dict[str, Essay]) -> None:
    signatures = [
        attribution.signature(added[row.found.place], author, row.found)
        for row in rows
        if row.is_new
        for author in row.authors or ()
        if author.student
    ]
    Signature.objects.bulk_create(signatures, batch_size=500)


def _time(attempt: str, zone: ZoneInfo) -> datetime | None:
    try:
        return datetime.strptime(attempt, "%Y-%m-%dT%H:%M:%S").replace(tzinfo=zone)
    except ValueError:
        return None


def _add_grades(source: Import, rows: list[Row], added: dict[str, Essay]) -> None:
    given = []
    for row in rows:
        shared = {
            "essay_id": row.existing_id or added[row.found.place].pk,
            "by": source.created_by,
            "source": source,
        }
        if row.grade and row.grade.value is not None:
            value, traits = row.grade.value, dict(row.grade.traits)
            given.append(Grade(value=value, traits=traits, reason=Grade.Reason.UPLOADED, **shared))
        if row.second_grade is not None:
            given.append(Grade(value=row.second_grade, reason=Grade.Reason.SECOND, **shared))
    if given:
        grades.record_uploaded(source.target, given)


def finish(source: Import) -> None:
    """What it was read from goes, so that deleting an essay leaves no copy of it here."""
    transaction.on_commit(
        partial(source.contents.storage.delete, source.contents.name), robust=True
    )
    source.files.all().delete()
    source.state, source.contents = Import.State.DONE, ""
    source.columns, source.authors, source.left_out, source.exam_choices = {}, {}, [], {}
    source.save()
