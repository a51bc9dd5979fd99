"""An upload's tables as an exam's scripts: in each row, one student's answers and any marks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from lsa_core.errors import InputError
from lsa_core.files.found import FoundEssay, Problem
from lsa_core.files.tables import quizzes, times
from lsa_core.files.tables.answer_columns import ExamLayout, gives_maxima, layout_of, points_in
from lsa_core.files.tables.cells import check_essay, grade_in, is_link
from lsa_core.files.tables.headers import ColumnRole
from lsa_core.files.tables.quizzes import QuizQuestion
from lsa_core.files.tables.rows import as_typed, is_summary, is_unsure_zero
from lsa_core.files.tables.table import Table
from lsa_core.files.uploads.batches import assemble
from lsa_core.files.uploads.contents import Contents
from lsa_core.scale import TOLERANCE, Scale

# Of a question whose worth the file does not give, and which has no marks yet.
USUAL_MARKS = 5
STEPS = (1, 0.5, 0.25, 0.1, 0.05, 0.01)
# Moodle's "-" is an answer that was not given.
_NO_ANSWER = ("", "-")


@dataclass(frozen=True)
class FoundScript:
    """`texts` and `marks` are in the order of the questions that were asked for."""

    # Whose it is and where it stands. Its text is all the answers together.
    found: FoundEssay
    texts: list[str]
    marks: list[float | None]
    handed_in: datetime | None = None


@dataclass
class Scripts:
    scripts: list[FoundScript] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def answer_tables(contents: Contents) -> tuple[list[Table], list[str]]:
    """The table with the most written questions and any with the same header, such as another
    section's. With them come the names of the tables and documents that are left out."""
    tables = [table for table in contents.tables if table.rows]
    if not tables:
        failed = next((piece for piece in contents.pieces if piece.failure), None)
        raise InputError(
            f"{failed.name}: {failed.failure}"
            if failed
            else "An exam is read from a table with a row for each student and a column for each "
            "answer, and there is none here. Upload a CSV or XLSX file."
        )
    best = tables[0] if len(tables) == 1 else max(tables, key=_promise)
    same = [table for table in tables if table.header == best.header]
    others = [table for table in tables if table.header != best.header]
    for report in others:
        if _are_grades_of(report, best):
            same = [_with_grades(table, report) for table in same]
            others.remove(report)
            break
    return same, [*(table.name for table in others), *(piece.name for piece in contents.pieces)]


def together(tables: Sequence[Table]) -> Table:
    """Tables with one header as one, to judge its columns by all their cells."""
    return replace(tables[0], rows=[row for table in tables for row in table.rows])


def likely_scale(table: Table, question: QuizQuestion) -> tuple[float, float]:
    """A question's marks and step: as the file gives them, or else what fits its grades."""
    cells = () if question.grade is None else {row[question.grade] for row in _students(table)}
    given = [points for cell in cells if (points := points_in(cell))]
    marks = question.out_of or max(given, default=USUAL_MARKS)

    def fits(step: float) -> bool:
        return all(abs(one / step - round(one / step)) < TOLERANCE for one in (marks, *given))

    return marks, next(filter(fits, STEPS), 1)


def unsure_zeros(table: Table, question: QuizQuestion) -> int:
    """How many answers have a 0 that may only mean that nobody has graded them."""
    if (grade := question.grade) is None:
        return 0
    answered = (row for row in _students(table) if row[question.answer] not in _NO_ANSWER)
    return sum(is_unsure_zero(question, row[grade]) for row in answered)


def read_scripts(
    tables: Sequence[Table], layout: ExamLayout, wanted: Sequence[tuple[QuizQuestion, Scale]]
) -> Scripts:
    """A student's attempts come earliest first."""
    batch = assemble(Contents(list(tables)), {table.name: layout.who for table in tables}, None)
    rows = together(tables).rows
    stamps = ["" if layout.time is None else row[layout.time] for row in rows]
    moments = times.moments(stamps)
    result = Scripts(problems=batch.problems, notes=batch.notes)
    absent, unfinished = [], []
    for found in batch.essays:
        row = rows[found.position - 1]
        if gives_maxima(row):
            continue
        if all(row[one.question.answer] in _NO_ANSWER for one in layout.asked):
            absent.append(found)
        elif layout.total is not None and row[layout.total] == "-":
            unfinished.append(found)
        else:
            try:
                script = _script(found, row, wanted)
                result.scripts.append(replace(script, handed_in=moments[found.position - 1]))
            except InputError as refusal:
                result.problems.append(Problem(found.place, str(refusal), found.id, found.position))
    result.notes += _left_out(absent, "with no answer at all")
    result.notes += _left_out(unfinished, "as attempts that were never finished")
    if layout.time is not None:
        result.scripts = _numbered(result.scripts)
        if unsure := sum(script.handed_in is None for script in result.scripts):
            result.notes.append(
                f"The dates in '{tables[0].header[layout.time]}' could not be read for certain "
                f"({unsure:,}), so those rows are not checked for lateness."
            )
    result.scripts.sort(key=lambda script: script.found.attempt)
    result.notes += _not_asked_of_all(tables[0].header, rows, wanted)
    return result


def _script(
    found: FoundEssay, row: Sequence[str], wanted: Sequence[tuple[QuizQuestion, Scale]]
) -> FoundScript:
    texts, marks = [], []
    for question, scale in wanted:
        mark = "" if question.grade is None else row[question.grade]
        cells = {ColumnRole.ESSAY.value: row[question.answer], ColumnRole.GRADE.value: mark}
        cells |= as_typed(question, row, question.grade, scale)
        try:
            # One answer that is only a link must not keep the student's others out.
            if not is_link(cells[ColumnRole.ESSAY]):
                check_essay(cells[ColumnRole.ESSAY])
            marks.append(grade_in(cells[ColumnRole.GRADE], scale))
        except InputError as refusal:
            raise InputError(f"'{question.wording[:40]}': {refusal}") from None
        texts.append(cells[ColumnRole.ESSAY])
    return FoundScript(replace(found, text="\n\n".join(filter(None, texts))), texts, marks)


def _numbered(scripts: list[FoundScript]) -> list[FoundScript]:
    """Where rows have times, those with one id or address are attempts. A name alone may be two
    people's, so such rows get no numbers."""
    by_student = defaultdict(list)
    for script in scripts:
        person = script.found.person
        lasting = tuple(each for each in person.ids if each.lasts)
        if (lasting or person.email) and not script.found.attempt:
            by_student[lasting or person.email.casefold()].append(script)
    numbers: dict[str, str] = {}
    for own in by_student.values():
        # Forms and Moodle list a student's attempts in order, unless someone sorted them.
        if all(script.handed_in for script in own):
            own.sort(key=lambda script: script.handed_in.timestamp() if script.handed_in else 0)
        numbers |= {script.found.place: f"{n:04}" for n, script in enumerate(own, 1)}
    return [
        replace(one, found=replace(one.found, attempt=numbers[one.found.place]))
        if one.found.place in numbers
        else one
        for one in scripts
    ]


def _left_out(rows: Sequence[FoundEssay], why: str) -> list[str]:
    names = ", ".join((found.name or found.email or found.place)[:80] for found in rows[:10])
    more = ", and more" * (len(rows) > 10)
    return [f"Rows left out {why} ({len(rows):,}): {names}{more}."] * bool(rows)


def _not_asked_of_all(
    header: Sequence[str], rows: quizzes.Rows, wanted: Iterable[tuple[QuizQuestion, Scale]]
) -> Iterable[str]:
    """A quiz may draw each student's questions from a bank, which an exam here does not."""
    in_canvas = bool(quizzes.canvas_questions(header))
    for question, _ in wanted:
        at, name = question.answer, question.wording[:60]
        if (
            in_canvas
            and question.grade
            and (count := sum(not any(row[at : at + 2]) for row in rows))
        ):
            yield (
                f"'{name}' was not put to every student ({count:,} lack it). It is blank for "
                "them, and still counts towards the exam's total."
            )
        worded = at and quizzes.commonest(rows, at - 1).startswith(question.wording)
        if worded and len({row[at - 1] for row in rows} - {*_NO_ANSWER}) > 1:
            yield (
                f"Students had different questions under '{header[at - 1]}'. Their answers are "
                f"all filed under the commonest, '{name}'."
            )


def _students(table: Table) -> Iterable[list[str]]:
    """The rows that may be students': not those of maxima or averages."""
    return (row for row in table.rows if not (gives_maxima(row) or is_summary(row, {})))


def _promise(table: Table) -> tuple[int, int, int]:
    layout = layout_of(table)
    return len(layout.written), len(layout.who), len(table.rows)


def _are_grades_of(report: Table, responses: Table) -> bool:
    """Moodle has the answers in its responses report, and their marks in its grades report."""
    theirs, own = quizzes.moodle_grades(report.header), quizzes.moodle_grades(responses.header)
    if list(own) != [None] or None not in theirs or len(theirs) < 2:
        return False
    return report.header[: own[None][0] + 1] == responses.header[: own[None][0] + 1]


def _with_grades(responses: Table, report: Table) -> Table:
    """Both reports begin with the same cells for an attempt: whose it is, and when it was."""
    total = quizzes.moodle_grades(responses.header)[None][0]
    by_attempt = defaultdict(list)
    for row in report.rows:
        by_attempt[tuple(row[:total])].append(row[total + 1 :])
    added = report.header[total + 1 :]

    def marks(row: list[str]) -> list[str]:
        found = by_attempt[tuple(row[:total])]
        return found[0] if len(found) == 1 else [""] * len(added)

    rows = [row + marks(row) for row in responses.rows]
    return replace(responses, header=responses.header + added, rows=rows)
