"""The class's marks and essays, in the order of the class list, to take elsewhere."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import F, QuerySet, prefetch_related_objects
from django.utils import timezone

from grading.models import Assignment, Essay, State, Student, Trait
from grading.services.marks import dashboard, releases
from lsa_core.files.tables.spreadsheets import Cell
from lsa_core.scale import Scale

LONGEST_FILE_NAME = 60
CLASS_ORDER = (F("student__position").asc(nulls_last=True), "student__name", "student")


@dataclass(frozen=True)
class Line:
    """One student. `mark` is after any penalty, and None where nothing may leave the site."""

    student: Student
    essay: Essay | None
    excused: bool
    penalty: float
    mark: float | None = None
    by_person: bool = False

    @property
    def state(self) -> str:
        if self.excused:
            return State.EXCUSED.label
        return self.essay.get_state_display() if self.essay else "Not submitted"

    @property
    def comment(self) -> str:
        return self.essay.grade.comment if self.essay and self.essay.grade else ""


def lines(assignment: Assignment) -> list[Line]:
    """A score stands as a mark only where it has been released, or could be in bulk."""
    essays = assignment.essays.filter(counts=True).select_related("grade", "assessment", "release")
    by_student = {essay.student_id: essay for essay in essays.defer(*dashboard.BULKY)}
    adjustments = {row.student_id: row for row in assignment.adjustments.all()}
    releasable = set(releases.preview(assignment).essay_ids)
    found = []
    for student in assignment.course.students.all():
        essay, adjustment = by_student.get(student.pk), adjustments.get(student.pk)
        excused, penalty = (adjustment.excused, adjustment.penalty) if adjustment else (False, 0)
        earned = _earned(essay, essay.pk in releasable) if essay and not excused else None
        mark = None if earned is None else releases.after_penalty(assignment, earned, penalty)
        by_person = mark is not None and essay is not None and essay.grade is not None
        found.append(Line(student, essay, excused, penalty, mark, by_person))
    return found


def table(assignment: Assignment) -> list[list[Cell]]:
    traits = list(assignment.traits.all())
    scale = assignment.scale
    header: list[Cell] = [
        *("id", "name", "mark", "given by", "state", "grade", "score", "score low", "score high"),
        *(f"{trait.name} {kind}" for trait in traits for kind in ("grade", "score")),
        *("penalty", "released", "late", "attempt", "words", "submitted", "comment"),
    ]
    return [header, *(_row(line, scale, traits, len(header)) for line in lines(assignment))]


def released_ids(assignment: Assignment) -> QuerySet[Essay, int]:
    released = assignment.essays.filter(counts=True, release__isnull=False)
    return released.order_by(*CLASS_ORDER).values_list("pk", flat=True)


def for_sheets(assignment: Assignment, ids: list[int]) -> QuerySet[Essay]:
    prefetch_related_objects([assignment], "traits")
    essays = assignment.essays.filter(pk__in=ids).order_by(*CLASS_ORDER)
    related = essays.select_related("student", "assessment", "release__assessment", "feedback")
    return related.prefetch_related("requests")


def essays_archive(assignment: Assignment) -> IO[bytes]:
    """Every attempt and example as the text that was read, beside any original file."""
    output = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for stem, essay in _named_essays(assignment):
            add_essay(archive, stem, essay)
    output.seek(0)
    return output


def add_essay(archive: ZipFile, stem: str, essay: Essay) -> None:
    archive.writestr(f"{stem}.txt", essay.text)
    if essay.file:
        suffix = file_name(PurePath(essay.file_name).suffix) or "bin"
        try:
            with essay.file.open() as file, archive.open(f"{stem} original.{suffix}", "w") as entry:
                shutil.copyfileobj(file, entry)
        except FileNotFoundError:
            archive.writestr(f"{stem} original lost.txt", "The server no longer has this file.")


def file_name(text: str) -> str:
    """The part of a person's text that is safe as a file's name on any system."""
    return " ".join(re.findall(r"\w[\w'-]*", text))[:LONGEST_FILE_NAME].strip()


def _earned(essay: Essay, releasable: bool) -> float | None:
    if essay.grade:
        return essay.grade.value
    if essay.release and not essay.held:
        return essay.release.earned
    return essay.mark if releasable else None


def _named_essays(assignment: Assignment) -> Iterator[tuple[str, Essay]]:
    students = assignment.course.students.all()
    width = len(str(len(students)))
    names = {
        student.pk: f"{place:0{width}} {file_name(str(student))}"
        for place, student in enumerate(students, start=1)
    }
    for essay in assignment.essays.order_by("pk").iterator():
        if essay.student_id is None:
            yield f"examples/{essay.pk} {file_name(essay.external_id)}".strip(), essay
        elif essay.counts:
            yield f"class/{names[essay.student_id]}", essay
        else:
            yield f"other attempts/{names[essay.student_id]} attempt {essay.attempt}", essay


def _row(line: Line, scale: Scale, traits: list[Trait], width: int) -> list[Cell]:
    essay, student = line.essay, line.student
    row: list[Cell] = [
        student.external_id or (essay.external_id if essay else ""),
        student.name,
        _written(line.mark, scale),
        None if line.mark is None else "person" if line.by_person else "model",
        line.state,
    ]
    if essay is None:
        return row + [None] * (width - len(row))
    grade = essay.grade
    score = None if essay.held or essay.blind else essay.assessment
    ends = (score.score, score.low, score.high) if score else (None, None, None)
    row += [_written(value, scale) for value in (grade.value if grade else None, *ends)]
    for trait in traits:
        given = grade.traits.get(trait.key) if grade else None
        scored = score.traits.get(trait.key, {}).get("score") if score else None
        row += [_written(given, trait.scale), _written(scored, trait.scale)]
    return [
        *row,
        line.penalty or None,
        _written(essay.release.value if essay.release else None, scale),
        "yes" if essay.late else "no",
        essay.attempt,
        essay.word_count,
        timezone.localtime(essay.submitted_at).isoformat(" ", "minutes") if essay.dated else None,
        line.comment,
    ]


def _written(value: float | None, scale: Scale) -> Cell:
    return scale.label(value) if value is not None and scale.labels else value
