"""A table's rows as essays and grades."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lsa_core.errors import InputError
from lsa_core.files.found import Batch, FoundEssay, Problem
from lsa_core.files.tables.cells import check_essay, grade_in, has_lost_digits
from lsa_core.files.tables.columns import Columns, trait_role
from lsa_core.files.tables.headers import ColumnRole, header_key
from lsa_core.files.tables.quizzes import QuizQuestion, question_at, questions_in
from lsa_core.files.tables.table import Table
from lsa_core.scale import Scale, Trait

Cells = dict[str, str]

ONLY_A_TOTAL = "It has the whole quiz's total, but no grades for this question alone."
_YES = {"yes", "y", "true", "1", "late", "x"}
_WHO = (
    ColumnRole.ID,
    ColumnRole.NAME,
    ColumnRole.FIRST_NAME,
    ColumnRole.LAST_NAME,
    ColumnRole.EMAIL,
)
# "Max" and "Min" are not here, since they are also names.
_SUMMARY = re.compile(
    r"(?:class|overall|group)?(?:average|avg|mean|median|total)(?:score|grade|mark)?s?|stdev|standarddeviation"
    r"|durchschnitt|mittelwert|moyenne|prumer|promedio|media(?:daturma)?|平均分?|合计"
)


def read_rows(
    table: Table,
    columns: Columns,
    scale: Scale | None,
    traits: Sequence[Trait] = (),
    first: int = 1,
) -> Batch:
    """With no scale, grades are not read. Rows are counted from `first`."""
    batch, overfull = Batch(), set(table.overfull)
    question = question_at(questions_in(table.header, table.rows), columns.get(ColumnRole.ESSAY))
    if question and scale:
        batch.notes += _notes_on_grades(table, question, columns.get(ColumnRole.GRADE))
    for position, (number, row) in enumerate(zip(table.numbers, table.rows, strict=True), first):
        cells, place = {role: row[index] for role, index in columns.items()}, table.place(number)
        if is_gradebook_furniture(row):
            continue
        if is_summary(row, cells):
            batch.notes.append(f"{place} was left out: it sums up the other rows.")
            continue
        if question:
            cells |= as_typed(question, row, columns.get(ColumnRole.GRADE), scale)
        identifier = student_id(cells) or student_name(cells) or str(position)
        try:
            if number in overfull:
                raise InputError(
                    "It has more cells than the header. Put quotation marks around any cell "
                    "that has a comma or semicolon in it, or save it from a spreadsheet."
                )
            essay = _essay(cells, identifier, place, scale, traits)
            batch.essays.append(replace(essay, position=position))
        except InputError as refusal:
            batch.problems.append(Problem(place, str(refusal), identifier, position))
    if spoiled := next((essay for essay in batch.essays if has_lost_digits(essay.id)), None):
        batch.notes.append(
            f"{spoiled.place}: The id '{spoiled.id}' has lost digits, as a long number does in a "
            "spreadsheet, and will match no gradebook. To keep ids whole, format them as text."
        )
    return batch


def as_typed(
    question: QuizQuestion, row: Sequence[str], grade_column: int | None, scale: Scale | None
) -> Cells:
    """A quiz's cells as a teacher would have typed them: empty where there is nothing yet."""
    cells: Cells = {ColumnRole.ESSAY: ""} if row[question.answer] == "-" else {}
    if scale is None or question.grade is None or grade_column != question.grade:
        return cells
    grade = row[question.grade]
    points = grade.partition("/")[0]
    # "Not yet graded" in any language, or "-- / 4".
    worded = (
        not any(map(str.isdigit, points)) and not scale.labels and (question.out_of or "/" in grade)
    )
    if worded or is_unsure_zero(question, grade):
        return cells | {ColumnRole.GRADE: ""}
    # With its maximum, 3 of 10 cannot pass for 3 of 4.
    if question.out_of and re.fullmatch(r"[\d.,]+", grade) and not scale.labels:
        return cells | {ColumnRole.GRADE: f"{grade}/{question.out_of:g}"}
    return cells


def is_unsure_zero(question: QuizQuestion, grade: str) -> bool:
    return question.zero_is_ungraded and re.fullmatch(r"0(?:[.,]0+)?(?: / .+)?", grade) is not None


def _notes_on_grades(table: Table, question: QuizQuestion, grade_column: int | None) -> list[str]:
    if grade_column is None and question.grade is None:
        return [f"{table.name}: {ONLY_A_TOTAL} The essays are read as ungraded."]
    if grade_column is None or grade_column != question.grade:
        return []
    zeros = sum(is_unsure_zero(question, row[grade_column]) for row in table.rows)
    return [
        f"{table.name}: This export has 0 for an answer that nobody has graded yet, so its zeros "
        f"({zeros:,}) are read as ungraded. To keep a zero that you gave, type it as 0%."
    ] * bool(zeros)


def is_gradebook_furniture(row: Sequence[str]) -> bool:
    """Canvas keeps two rows of settings above its students."""
    return row[0] == "Points Possible" or set(row) == {"", "Manual Posting"}


def is_summary(row: Sequence[str], cells: Cells) -> bool:
    """A row of figures under a label such as "Average", where the others have a student."""
    worded = [cell for cell in row if any(map(str.isalpha, cell)) and not cell.startswith("#")]
    if len(worded) != 1 or len(worded[0]) > 30 or not _SUMMARY.fullmatch(header_key(worded[0])):
        return False
    who = {cells[role] for role in _WHO if role in cells}
    # "Average" is also a short answer, and a label of some scales.
    return who <= {"", worded[0]} if who else worded[0] not in cells.values()


def student_id(cells: Cells) -> str:
    # Brightspace writes "#007", and Moodle "Participant 2001".
    return re.sub(r"^(?:#|Participant )(?=\S)", "", cells.get(ColumnRole.ID, "")) or cells.get(
        ColumnRole.EMAIL, ""
    )


def student_name(cells: Cells) -> str:
    parts = f"{cells.get(ColumnRole.FIRST_NAME, '')} {cells.get(ColumnRole.LAST_NAME, '')}"
    return " ".join((cells.get(ColumnRole.NAME) or parts).split())


def _essay(
    cells: Cells, identifier: str, place: str, scale: Scale | None, traits: Sequence[Trait]
) -> FoundEssay:
    text, file = cells.get(ColumnRole.ESSAY, ""), cells.get(ColumnRole.FILE, "")
    check_essay(text)
    if ColumnRole.ESSAY in cells and not text and not file:
        raise InputError("The essay is blank. Fill it in, or leave this row out.")
    trait_grades = {
        trait.name: _grade(cells.get(trait_role(trait.name), ""), trait.scale, f"{trait.name}: ")
        for trait in traits
    }
    return FoundEssay(
        id=identifier,
        name=student_name(cells),
        text=text,
        place=place,
        grade=_grade(cells.get(ColumnRole.GRADE, ""), scale),
        second_grade=_grade(cells.get(ColumnRole.SECOND_GRADE, ""), scale, "Second grade: "),
        traits={name: grade for name, grade in trait_grades.items() if grade is not None},
        email=cells.get(ColumnRole.EMAIL, ""),
        group=cells.get(ColumnRole.GROUP, ""),
        late=cells.get(ColumnRole.LATE, "").casefold() in _YES,
        attempt=cells[ColumnRole.ATTEMPT].zfill(4) if cells.get(ColumnRole.ATTEMPT) else "",
        files=(file,) if file and not text else (),
        anonymous=not student_id(cells),
    )


def _grade(cell: str, scale: Scale | None, which: str = "") -> float | None:
    try:
        return None if scale is None else grade_in(cell, scale)
    except InputError as refusal:
        raise InputError(f"{which}{refusal}") from None
