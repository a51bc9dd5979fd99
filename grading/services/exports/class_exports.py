"""The class's marks and essays, in the order of the class list, to take elsewhere."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import prefetch_related_objects
from django.utils import timezone

from grading.models import Assignment, Draft, Essay, Release, State, Student, Trait
from grading.services.base import coursework
from grading.services.base.coursework import Coursework
from grading.services.marks import dashboard, offers, releases, student_marks
from lsa_core.files.tables.spreadsheets import Cell
from lsa_core.scale import Scale

LONGEST_FILE_NAME = 60
OF_EACH_QUESTION = ("mark", "grade", "score", "comment")
NOT_OF_A_TOTAL = ("grade", "score", "score low", "score high", "comment")


@dataclass(frozen=True)
class StudentRow:
    student: Student
    work: Coursework
    # The attempt that counts.
    essay: Essay | None
    released: Release | None
    # What a bulk release would give them now.
    unreleased: offers.Offer | None

    @property
    def excused(self) -> bool:
        return self.work.excused

    @property
    def state(self) -> str:
        if self.excused:
            return State.EXCUSED.label
        return self.essay.get_state_display() if self.essay else "Not submitted"


def rows(assignment: Assignment, *, with_unreleased: bool = True) -> list[StudentRow]:
    students = list(assignment.course.students.all())
    works = coursework.of_students(assignment, (student.pk for student in students))
    counting = assignment.essays.filter(counts=True).select_related("grade", "assessment")
    essays = {essay.pk: essay for essay in counting.defer(*dashboard.BULKY)}
    ready = set(releases.preview(assignment).essay_ids if with_unreleased else ())
    found = []
    for student in students:
        work = works[student.pk]
        essay = essays.get(work.counting_id or 0)
        offer = None
        if essay and essay.pk in ready and not work.excused:
            # A script is ready only if something of it is new, perhaps in one answer alone.
            told = not assignment.is_exam and work.is_told(essay.pk, essay.grade_id, essay.held)
            offer = None if told else offers.to(work, essay)
        found.append(StudentRow(student, work, essay, student_marks.of(work), offer))
    return found


def table(assignment: Assignment) -> list[list[Cell]]:
    header, lines = _by_student(assignment)
    if assignment.is_exam:
        return _with_questions(assignment, header, lines)
    return [header, *lines.values()]


def _with_questions(
    exam: Assignment, header: list[Cell], lines: dict[int, list[Cell]]
) -> list[list[Cell]]:
    """What is graded and commented on is each question, so those columns come once for each."""
    kept = [at for at, name in enumerate(header) if name not in NOT_OF_A_TOTAL]
    names = [header[at] for at in kept]
    joined = {pk: [line[at] for at in kept] for pk, line in lines.items()}
    for question in exam.questions:
        their_header, theirs = _by_student(question, with_unreleased=False)
        wanted = [their_header.index(name) for name in OF_EACH_QUESTION]
        names += [f"question {question.position} {name}" for name in OF_EACH_QUESTION]
        for pk, line in joined.items():
            line += [theirs[pk][at] if pk in theirs else None for at in wanted]
    return [names, *joined.values()]


def _by_student(
    assignment: Assignment, *, with_unreleased: bool = True
) -> tuple[list[Cell], dict[int, list[Cell]]]:
    traits = list(assignment.traits.all())
    scale = assignment.scale
    header: list[Cell] = [
        *("id", "name", "mark", "given by", "state", "grade", "score", "score low", "score high"),
        *(f"{trait.name} {kind}" for trait in traits for kind in ("grade", "score")),
        *("penalty", "released", "late", "attempt", "words", "submitted", "comment"),
        *(f"{trait.name} comment" for trait in traits),
        "to release",
    ]
    width, listed = len(header), rows(assignment, with_unreleased=with_unreleased)
    return header, {row.student.pk: _cells(row, scale, traits, width) for row in listed}


def sheet_essays(assignment: Assignment, marks: list[tuple[Coursework, Release]]) -> list[Essay]:
    """For each student, the essay that gave them their mark, as they have it."""
    prefetch_related_objects([assignment], "traits")
    related = assignment.essays.select_related("assessment", "feedback", "proofreading")
    essays = related.prefetch_related("requests").in_bulk([mark.essay_id for _, mark in marks])
    own = [work.own(essays[mark.essay_id]) for work, mark in marks if mark.essay_id in essays]
    prefetch_related_objects(own, "student", "release__assessment")
    return own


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
    add_original(archive, stem, essay)


def add_original(archive: ZipFile, stem: str, work: Essay | Draft) -> None:
    if work.file:
        suffix = file_name(PurePath(work.file_name).suffix) or "bin"
        try:
            with work.file.open() as file, archive.open(f"{stem} original.{suffix}", "w") as entry:
                shutil.copyfileobj(file, entry)
        except FileNotFoundError:
            archive.writestr(f"{stem} original lost.txt", "The server no longer has this file.")


def file_name(text: str) -> str:
    """The part of a person's text that is safe as a file's name on any system."""
    return " ".join(re.findall(r"\w[\w'-]*", text))[:LONGEST_FILE_NAME].strip()


def _named_essays(assignment: Assignment) -> Iterator[tuple[str, Essay]]:
    students = assignment.course.students.all()
    width = len(str(len(students)))
    names = {
        student.pk: f"{place:0{width}} {file_name(str(student))}"
        for place, student in enumerate(students, start=1)
    }
    behind = coursework.behind(assignment, assignment.essays.values_list("pk", flat=True))
    for essay in assignment.essays.order_by("pk").iterator():
        if essay.student_id is None:
            yield f"examples/{essay.pk} {file_name(essay.external_id)}".strip(), essay
        for work in behind.get(essay.pk, []):
            if work.counting_id == essay.pk:
                yield f"class/{names[work.student_id]}", essay
            else:
                yield f"other attempts/{names[work.student_id]} attempt {essay.attempt}", essay


def _cells(row: StudentRow, scale: Scale, traits: list[Trait], width: int) -> list[Cell]:
    essay, student, released = row.essay, row.student, row.released
    # Namesakes with no id are told apart by their emails.
    identifier = student.external_id or (student.email if student.distinction else "")
    if essay is None:
        return [identifier, student.name, None, None, row.state, *[None] * (width - 5)]
    grade, mark = essay.grade, _written(released.value if released else None, scale)
    cells: list[Cell] = [
        identifier or ("" if essay.group_name else essay.external_id),
        student.name,
        mark,
        None if released is None else "model" if released.automatic else "person",
        row.state,
    ]
    score = None if essay.held or essay.blind else essay.assessment
    ends = (score.score, score.low, score.high) if score else (None, None, None)
    cells += [_written(value, scale) for value in (grade.value if grade else None, *ends)]
    for trait in traits:
        given = grade.traits.get(trait.key) if grade else None
        scored = score.traits.get(trait.key, {}).get("score") if score else None
        cells += [_written(given, trait.scale), _written(scored, trait.scale)]
    commented = released or grade
    return [
        *cells,
        (released or row.work).penalty or None,
        mark,
        "yes" if row.work.is_late(essay.pk) else "no",
        essay.attempt,
        essay.word_count,
        timezone.localtime(essay.submitted_at).isoformat(" ", "minutes") if essay.dated else None,
        commented.comment if commented else "",
        *(commented.trait_comments.get(trait.key, "") if commented else "" for trait in traits),
        _written(row.unreleased.value if row.unreleased else None, scale),
    ]


def _written(value: float | None, scale: Scale) -> Cell:
    return scale.label(value) if value is not None and scale.labels else value
