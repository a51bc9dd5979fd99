"""What each column of a table holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations

from lsa_core.files.tables import grade_column
from lsa_core.files.tables.headers import (
    FIRST_GRADER,
    GRADE_WORD,
    SAMPLE_ROWS,
    ColumnRole,
    header_key,
    meaning,
)
from lsa_core.files.tables.quizzes import QuizQuestion, question_at, questions_in
from lsa_core.scale import Scale

# Longer than nearly any name or label, and no longer than a short answer.
PROSE_WORDS = 6
# Long text that is not the student's.
_NOT_ESSAYS = re.compile(
    r"comments?|feedback|prompt|question|title|notes|remarks?|status|date|time|modified"
)

# A role, or a trait's name after "trait:", and the index of its column.
Columns = dict[str, int]


@dataclass(frozen=True)
class Guess:
    columns: Columns
    # Roles that several columns fit equally well, which a person should settle.
    rivals: dict[str, list[int]] = field(default_factory=dict)
    # Columns headed as grades whose cells cannot be the grades.
    passed_over: list[int] = field(default_factory=list)


def trait_role(name: str) -> str:
    return f"trait:{name}"


def guess_columns(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    traits: Sequence[str] = (),
    given: Columns | None = None,
    scale: Scale | None = None,
) -> Guess:
    """The roles that are not `given`. Each row is as wide as the header."""
    sample = [sample_of(rows, index) for index in range(len(header))]
    given, machines = given or {}, grade_column.machine_columns(header)
    columns = _trait_columns(header, traits, machines)
    taken = {*columns.values(), *given.values(), *machines}
    ranked = _ranked(header, sample, taken)
    rivals, passed_over = {}, []
    for role, ranks in ranked.items():
        best = [index for index, rank in ranks.items() if rank == min(ranks.values())]
        if role is ColumnRole.ESSAY:
            best.sort(key=lambda index: -_distinct_length(sample[index]))
            best = [best[0], *(index for index in best[1:] if is_prose(sample[index]))]
        if role is ColumnRole.GRADE and role not in given:
            possible = grade_column.contenders(header, sample, ranks, taken)
            best = grade_column.plausible(possible, sample, scale)
            passed_over = [index for index in possible if index not in best]
        columns[role.value] = best[0]
        if len(best) > 1 and role in (ColumnRole.ESSAY, ColumnRole.GRADE):
            rivals[role.value] = best
    # Beside "rater 1" and "rater 2", a score is their sum or verdict, and not the first grade.
    first_graders = {
        i for i, rank in ranked.get(ColumnRole.GRADE, {}).items() if rank == FIRST_GRADER
    }
    if first_graders - {(columns | given).get(ColumnRole.GRADE)}:
        columns.pop(ColumnRole.SECOND_GRADE, None)
    _guess_from_cells(header, sample, columns, rivals)
    _split_names(sample, columns)
    if questions := questions_in(header, rows):
        _choose_question(questions, sample, columns, rivals, given)
        passed_over = []
    guessed = {role: index for role, index in columns.items() if index not in given.values()}
    unsettled = {role: rivals[role] for role in rivals if role not in given}
    return Guess(guessed | given, unsettled, passed_over)


def with_own_grade(
    columns: Columns, header: Sequence[str], rows: Sequence[Sequence[str]]
) -> Columns:
    """When someone chooses another of a quiz's questions, its grades come with it."""
    questions = questions_in(header, rows)
    chosen = question_at(questions, columns.get(ColumnRole.ESSAY))
    if chosen is None or columns.get(ColumnRole.GRADE, -1) not in {
        other.grade for other in questions
    }:
        return columns
    rest = {role: index for role, index in columns.items() if role != ColumnRole.GRADE}
    return rest if chosen.grade is None else rest | {ColumnRole.GRADE.value: chosen.grade}


def _choose_question(
    questions: list[QuizQuestion],
    sample: list[list[str]],
    columns: Columns,
    rivals: dict[str, list[int]],
    given: Columns,
) -> None:
    """A quiz's essay is the question that is answered in prose, and has only its own grades."""
    by_length = sorted(questions, key=lambda question: -_distinct_length(sample[question.answer]))
    named = [q for q in questions if q.grade is not None and q.grade == given.get(ColumnRole.GRADE)]
    likely = named or [q for q in by_length if is_prose(sample[q.answer])] or by_length
    chosen = question_at(questions, given.get(ColumnRole.ESSAY, likely[0].answer))
    for role in (ColumnRole.ESSAY, ColumnRole.GRADE, ColumnRole.SECOND_GRADE):
        columns.pop(role, None)
        rivals.pop(role, None)
    if chosen:
        columns[ColumnRole.ESSAY.value] = chosen.answer
    if chosen and chosen.grade is not None:
        columns[ColumnRole.GRADE.value] = chosen.grade
    if len(likely) > 1:
        rivals[ColumnRole.ESSAY.value] = [question.answer for question in likely]


def sample_of(rows: Sequence[Sequence[str]], index: int) -> list[str]:
    """Filled cells from all the way down a column, since the table may be sorted by it."""
    filled = [row[index] for row in rows if row[index]]
    return filled[:: 1 + len(filled) // SAMPLE_ROWS]


def _trait_columns(header: Sequence[str], traits: Sequence[str], taken: set[int]) -> Columns:
    columns = Columns()
    for trait in traits:
        named = re.compile(rf"{re.escape(header_key(trait))}{GRADE_WORD}?\d*")
        free = (i for i in range(len(header)) if i not in taken and i not in columns.values())
        if fitting := [index for index in free if named.fullmatch(header_key(header[index]))]:
            columns[trait_role(trait)] = min(fitting, key=lambda index: len(header[index]))
    return columns


def _ranked(
    header: Sequence[str], sample: list[list[str]], taken: set[int]
) -> dict[ColumnRole, dict[int, int]]:
    """The columns whose headers name each role, with their ranks. An empty one is a last resort."""
    ranked: dict[ColumnRole, dict[int, int]] = {}
    for index, cell in enumerate(header):
        if index not in taken and (found := meaning(cell)):
            role, rank = found
            if role is ColumnRole.ESSAY and are_file_names(sample[index]):
                role = ColumnRole.FILE
            # In English, a "note" is a remark.
            if not (role is ColumnRole.GRADE and is_prose(sample[index], 3)):
                ranked.setdefault(role, {})[index] = rank
    return {
        role: {index: rank for index, rank in ranks.items() if sample[index]} or ranks
        for role, ranks in ranked.items()
    }


def _guess_from_cells(
    header: Sequence[str],
    sample: list[list[str]],
    columns: Columns,
    rivals: dict[str, list[int]],
) -> None:
    """A form's export heads the essays with the question, and other languages use other words."""
    free = [index for index in range(len(header)) if index not in columns.values()]
    if ColumnRole.FILE not in columns and (files := [i for i in free if are_file_names(sample[i])]):
        columns[ColumnRole.FILE.value] = files[0]
    prose = [
        index
        for index in free
        if is_prose(sample[index])
        and (len(header[index].split()) > 3 or not _NOT_ESSAYS.search(header_key(header[index])))
    ]
    # A column headed "Essay" may hold only the essay's number or title.
    if (
        prose
        and ColumnRole.FILE not in columns
        and not (ColumnRole.ESSAY in columns and is_prose(sample[columns[ColumnRole.ESSAY]], 3))
    ):
        prose.sort(key=lambda index: -_distinct_length(sample[index]))
        columns[ColumnRole.ESSAY.value] = prose[0]
        if len(prose) > 1:
            rivals[ColumnRole.ESSAY.value] = prose


def _split_names(sample: list[list[str]], columns: Columns) -> None:
    """Beside one part of a name, a German "Name" or a Spanish "Nombre" is the other part."""
    for part, other in permutations((ColumnRole.FIRST_NAME, ColumnRole.LAST_NAME)):
        if columns.keys() & {ColumnRole.NAME, part, other} == {ColumnRole.NAME, part}:
            pairs = zip(sample[columns[part]], sample[columns[ColumnRole.NAME]], strict=False)
            if not all(piece in whole for piece, whole in pairs):
                columns[other.value] = columns.pop(ColumnRole.NAME)


def is_prose(cells: Sequence[str], words: int = PROSE_WORDS) -> bool:
    distinct = set(cells)
    # Chinese and Japanese have no spaces to count.
    long = sum(len(cell.split()) >= words or len(cell.encode()) > 12 * words for cell in distinct)
    return 2 * long > len(distinct) and (len(distinct) > 1 or len(cells) == 1)


def are_file_names(cells: Sequence[str]) -> bool:
    named = sum(
        bool(re.fullmatch(r".{1,200}\.(?:txt|md|docx?|odt|rtf|pdf|html?)", cell, re.I))
        for cell in cells
    )
    return 2 * named > len(cells)


def _distinct_length(cells: Sequence[str]) -> int:
    return sum(map(len, set(cells)))
