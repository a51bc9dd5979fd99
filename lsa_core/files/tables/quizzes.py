"""A quiz's export as its questions. Each has its own answers and grades, and the quiz's total is
a question's grade only when there is no other question."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from lsa_core.files.names import plain_words
from lsa_core.files.tables.headers import GRADE_WORD, SAMPLE_ROWS, ColumnRole, meaning

Rows = Sequence[Sequence[str]]

_MOODLE_GRADE = re.compile(r"(\D+?)(?: (\d+) )?/(\d+(?:[.,]\d+)?)")
_MOODLE_COLUMN = re.compile(r"(\D+) (\d+)")
_TIME_STAMP = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T]\d\d?[:.]\d\d.*")


@dataclass(frozen=True)
class QuizQuestion:
    """`answer` and `grade` are columns. `out_of` is the maximum, where a header gives it."""

    wording: str
    answer: int
    grade: int | None = None
    out_of: float | None = None
    # The platform writes 0 for an answer that nobody has graded yet.
    zero_is_ungraded: bool = False
    # The column that names the question's type, such as "essay", where the export has one.
    kind: int | None = None


def questions_in(header: Sequence[str], rows: Rows) -> list[QuizQuestion]:
    """In their order; none if the table is no quiz. Headers may be in any language."""
    sample = rows[:: 1 + len(rows) // SAMPLE_ROWS]
    return (
        _canvas(header)
        or _canvas_new_quiz(header)
        or _with_named_grades(header)
        or _moodle(header, sample)
        or _google_sheet(header, sample)
    )


def question_at(questions: Sequence[QuizQuestion], answer: int | None) -> QuizQuestion | None:
    return next((question for question in questions if question.answer == answer), None)


def canvas_questions(header: Sequence[str]) -> list[int]:
    """Canvas heads a question's answers "9002: Explain…", and its grades with its maximum."""
    before_maxima = [
        at for at, cell in enumerate(header[1:]) if re.fullmatch(r"\d+(?:[.,]\d+)?", cell.strip())
    ]
    # One such header is enough, since a teacher may have retyped the others.
    return before_maxima * any(re.match(r"\d+:(?:\s|$)", header[at]) for at in before_maxima)


def _canvas(header: Sequence[str]) -> list[QuizQuestion]:
    return [
        QuizQuestion(re.sub(r"^\d+:\s?", "", header[at]), at, at + 1 if most else None, most, True)
        for at in canvas_questions(header)
        for most in [_number(header[at + 1])]
    ]


def _canvas_new_quiz(header: Sequence[str]) -> list[QuizQuestion]:
    """Each question has "ItemID", "ItemType", its wording, and then "EarnedPoints"."""
    return [
        QuizQuestion(header[at], at, at + 1 if graded else None, None, True, at - 1)
        for at in range(2, len(header))
        if (header[at - 2], header[at - 1]) == ("ItemID", "ItemType")
        for graded in ["EarnedPoints" in header[at + 1 : at + 2]]
    ]


def moodle_grades(header: Sequence[str]) -> dict[str | None, tuple[int, float]]:
    """Each column of grades and its maximum, by its question's number. The total has none."""
    return {
        found[2]: (at, _number(found[3]))
        for at, cell in enumerate(header)
        if (found := _MOODLE_GRADE.fullmatch(cell)) and re.search(r"[.,]\d\d$|^Grade/", cell)
    }


def commonest(rows: Rows, column: int) -> str:
    """What most rows have there. Moodle writes "-" for someone who did not sit the quiz."""
    counts = Counter(row[column] for row in rows if row[column] not in ("", "-"))
    return counts.most_common(1)[0][0] if counts else ""


def as_a_label(header: str) -> str:
    """A form asks "What is your name?" where a table has "Name"."""
    return re.sub(r"(?i)^(?:please )?(?:what is |enter |type |write )?your ", "", header)


def _with_named_grades(header: Sequence[str]) -> list[QuizQuestion]:
    """Google Forms follows "Q" with "Q [Score]" and "Q [Feedback]", and Microsoft Forms with
    "Points - Q" and "Feedback - Q". A teacher's own sheet may have "Q1", "Q1 mark", "Q2"…"""
    found, from_a_form = [], False
    for at, wording in enumerate(header[:-1]):
        affixes = [_affix(cell, wording) for cell in header[at + 1 : at + 3]]
        named = any(re.fullmatch(GRADE_WORD, word) for word in plain_words(affixes[0]))
        marked = [bool(re.fullmatch(r" \[.+\]|.+ - ", affix)) for affix in affixes]
        if _asks_something(wording) and (named or marked == [True, True]):
            found.append(QuizQuestion(wording, at, at + 1))
            from_a_form |= marked[0]
    return found if from_a_form or len(found) > 1 else []


def _moodle(header: Sequence[str], rows: Rows) -> list[QuizQuestion]:
    """The responses report: "Grade/10.00", and then for each question any of "Question 1",
    "Response 1" and "Right answer 1". The grades report adds "Q. 1 /4.00"."""
    grades = moodle_grades(header)
    if None not in grades:
        return []
    numbered = [
        (found[2], at)
        for at, cell in enumerate(header)
        if at > grades[None][0] and (found := _MOODLE_COLUMN.fullmatch(cell))
    ]
    questions = []
    for number, group in groupby(numbered, key=lambda pair: pair[0]):
        columns = [at for _, at in group]
        # Every student is shown the same question and the same right answer.
        answer = max(
            columns[1:2] if len(columns) == 3 else columns,
            key=lambda at: (_role(header[at]) is ColumnRole.ESSAY, len({row[at] for row in rows})),
        )
        wording = (answer != columns[0] and commonest(rows, columns[0])) or header[answer]
        questions.append(QuizQuestion(wording, answer, *grades.get(number, (None, None))))
    if len(questions) == 1 and questions[0].grade is None:
        return [replace(questions[0], grade=grades[None][0], out_of=grades[None][1])]
    return questions


def _google_sheet(header: Sequence[str], rows: Rows) -> list[QuizQuestion]:
    """A form's linked sheet has the time, perhaps an address, the total, and then the answers."""
    total = next((at for at in range(len(header[:3])) if _role(header[at]) is ColumnRole.GRADE), 0)
    if not (total and rows and all(_TIME_STAMP.fullmatch(row[0]) for row in rows if row[0])):
        return []
    if not rows[0][0]:
        return []
    asked = [at for at in range(total + 1, len(header)) if _asks_something(header[at])]
    grade = total if len(asked) == 1 else None
    return [QuizQuestion(header[at], at, grade, zero_is_ungraded=True) for at in asked]


def _affix(cell: str, wording: str) -> str:
    """What a header adds before or after the wording; nothing if it is about something else."""
    if cell.startswith(wording):
        return cell.removeprefix(wording)
    return cell.removesuffix(wording) if cell.endswith(wording) else ""


def _asks_something(header: str) -> bool:
    """A form asks for a name or a class in the same way as for an answer."""
    role = _role(header) or _role(as_a_label(header))
    return role in (None, ColumnRole.ESSAY)


def _role(header: str) -> ColumnRole | None:
    found = meaning(header) or meaning(re.sub(r" \d+$", "", header))
    return found and found[0]


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))
