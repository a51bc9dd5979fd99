"""Which columns of a table answer an exam's questions, and what each question is worth."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from lsa_core.files.names import plain_words
from lsa_core.files.tables import quizzes, times
from lsa_core.files.tables.cells import is_link
from lsa_core.files.tables.columns import (
    Columns,
    are_file_names,
    guess_columns,
    is_prose,
    sample_of,
)
from lsa_core.files.tables.headers import GRADE_WORD, ColumnRole, header_key, meaning
from lsa_core.files.tables.quizzes import QuizQuestion, Rows
from lsa_core.files.tables.table import Table

# The roles that say whose a row is.
OF_THE_STUDENT = (
    *(
        ColumnRole.ID,
        ColumnRole.NAME,
        ColumnRole.EMAIL,
        ColumnRole.FIRST_NAME,
        ColumnRole.LAST_NAME,
    ),
    *(ColumnRole.GROUP, ColumnRole.ATTEMPT, ColumnRole.LATE),
)
# More than a multiple-choice question offers.
MOST_OPTIONS = 12
# Fewer cells than this may be equal by chance.
FEWEST_TO_REPEAT = 6

_NUMBER = r"\d{1,6}(?:[.,]\d+)?"
_POINTS = r"(?:marks?|points?|pts?\.?)"
_WORTH = re.compile(
    rf"[(\uff08\[] ?(?:(?:out of|max\.?|/) ?({_NUMBER})(?: ?{_POINTS})?|({_NUMBER}) ?{_POINTS})"
    r" ?[)\uff09\]]$"
    rf"|(?: /|(?<=[a-z]{{4}})/|out of) ?({_NUMBER})$",
    re.IGNORECASE,
)
_ASKS = r"(?:q|qn|question|frage|aufgabe|pregunta|pergunta|item|part|task)"
_ANSWERS = r"(?:a|ans|answer|response|antwort|reponse|respuesta|resposta)"
# These are matched against `header_key`.
_LABEL = re.compile(rf"{_ANSWERS}?(?:to)?{_ASKS}?(\d{{1,3}}[a-h]?){_ANSWERS}?")
_MARKS_OF = re.compile(
    rf"{GRADE_WORD}(?:for)?{_ASKS}?(\d{{1,3}}[a-h]?)|{_ASKS}(\d{{1,3}}[a-h]?){GRADE_WORD}\d*"
)
_MAXIMA = re.compile(rf"{GRADE_WORD}(?:possible|available)|outof|max(?:imum)?{GRADE_WORD}|maximum")
_REMARKS = re.compile(
    r"(?:q(?:uestion)?\d+|quiz|teachers?|general|overall|markers?)?"
    r"(?:comments?|feedback|notes|remarks?)(?:q?\d+)?|(?:right|model|correct)answer\d*|title|prompt"
)
_FIGURE = re.compile(r"[-+\d.,/%: ]+")


@dataclass(frozen=True)
class Asked:
    question: QuizQuestion
    # Why it is not taken for a written question, if it is not.
    unwritten: str = ""
    # As in "Q2" or "Response 2".
    number: str = ""


@dataclass(frozen=True)
class ExamLayout:
    who: Columns
    asked: list[Asked]
    time: int | None
    # Moodle's total, which is "-" for an attempt that was never finished.
    total: int | None

    @property
    def written(self) -> list[Asked]:
        return [one for one in self.asked if not one.unwritten]


def layout_of(table: Table, who: Columns | None = None) -> ExamLayout:
    """`who` is a person's choice of the columns that say whose each row is."""
    header = table.header
    maxima = next((row for row in table.rows[:3] if gives_maxima(row)), None)
    rows = [row for row in table.rows if row is not maxima]
    known = quizzes.questions_in(header, rows)
    total = quizzes.moodle_grades(header).get(None, (None,))[0] if known else None
    who = _who(header, rows) if who is None else who
    time = times.time_column(header, rows)
    sample = [[cell for cell in sample_of(rows, at) if cell != "-"] for at in range(len(header))]
    taken = {*who.values(), time, *(at for one in known for at in (one.answer, one.grade))}
    others = _others(header, sample, taken)
    # A platform marks out its questions, but Canvas does so by a header that may have been spoiled.
    if total is not None or "ItemType" in header:
        others = []
    elif quizzes.canvas_questions(header):
        others = [one for one in others if is_prose(sample[one.answer])]
    asked = [
        Asked(
            _with_worth(question, header, sample, maxima),
            _why_unwritten(question, sample, question in known),
            _number_in(header[question.answer]),
        )
        for question in sorted([*known, *others], key=lambda one: one.answer)
        if question.answer not in who.values()
    ]
    return ExamLayout(who, asked, time, total)


def gives_maxima(row: Sequence[str]) -> bool:
    """A row under the header, such as "Out of", that has what each question is worth."""
    worded = [cell for cell in row if cell and not _FIGURE.fullmatch(cell)]
    return len(worded) == 1 and _MAXIMA.fullmatch(header_key(worded[0][:60])) is not None


def points_in(cell: str) -> float | None:
    """The 3 of "3", "3.00 / 4" or "3 marks"."""
    found = re.fullmatch(rf"({_NUMBER}) ?(?:/.*|{_POINTS})?", cell)
    return _number(found[1]) if found else None


def _who(header: Sequence[str], rows: Rows) -> Columns:
    labels = [quizzes.as_a_label(cell) for cell in header]
    # A form that does not record its respondents fills the column with one word.
    named = [[cell if cell != "anonymous" else "" for cell in row] for row in rows]
    guessed = guess_columns(labels, named).columns
    return {role: at for role, at in guessed.items() if role in OF_THE_STUDENT}


def _others(
    header: Sequence[str], sample: list[list[str]], taken: set[int | None]
) -> list[QuizQuestion]:
    """The questions of a teacher's own sheet, whose columns go together by their numbers."""
    numbers = {at: _number_in(cell) for at, cell in enumerate(header) if at not in taken}
    marks = {
        found[1] or found[2]: at
        for at in numbers
        if (found := _MARKS_OF.fullmatch(header_key(_split_worth(header[at])[0])))
    }
    # Beside "Answer 1", "Question 1" holds the wording.
    answered = {numbers[at] for at in numbers if not re.match(_ASKS, header_key(header[at]))}
    wordings = {
        number: at
        for at, number in numbers.items()
        if number in answered - {""}
        and len(set(sample[at])) == 1
        and re.match(_ASKS, header_key(header[at]))
    }
    paired, headers = {*marks.values(), *wordings.values()}, set(header)
    questions = [
        QuizQuestion(
            sample[wordings[number]][0] if number in wordings else header[at], at, marks.get(number)
        )
        for at, number in numbers.items()
        if at not in paired and _may_ask(header[at], headers, sample[at])
    ]
    return _with_marks_beside(questions, header, numbers)


def _with_marks_beside(
    questions: list[QuizQuestion], header: Sequence[str], free: Container[int]
) -> list[QuizQuestion]:
    """A bare "Mark" is its neighbour's only if several have one. Alone, it may be the total."""

    def is_a_bare_mark(at: int) -> bool:
        return at in free and bool(
            re.fullmatch(GRADE_WORD, header_key(_split_worth(header[at])[0]))
        )

    beside = {
        one.answer for one in questions if one.grade is None and is_a_bare_mark(one.answer + 1)
    }
    return [
        replace(one, grade=one.answer + 1) if one.answer in beside and len(beside) > 1 else one
        for one in questions
    ]


def _may_ask(cell: str, headers: Container[str], cells: Sequence[str]) -> bool:
    # A form heads a question's marks and feedback with its wording, and a word before or after.
    repeats = any(bare in headers for bare in (cell.rpartition(" [")[0], cell.partition(" - ")[2]))
    if _number_in(cell) and not repeats:
        return True
    role = meaning(quizzes.as_a_label(cell))
    if (
        repeats
        or (role and role[0] is not ColumnRole.ESSAY)
        or _REMARKS.fullmatch(header_key(cell))
    ):
        return False
    return _reads_as_a_question(cell) or (bool(cells) and not all(map(times.is_moment, cells)))


def _reads_as_a_question(header: str) -> bool:
    return bool(_number_in(header)) or header.endswith(("?", "？")) or len(header.split()) > 3


def _number_in(header: str) -> str:
    if found := _LABEL.fullmatch(header_key(_split_worth(header)[0][:60])):
        return found[1]
    found = re.match(rf"{_ASKS}\.? ?(\d{{1,3}}[a-h]?)[.:)] ", header, re.IGNORECASE)
    return found[1].lower() if found else ""


def _split_worth(header: str) -> tuple[str, float | None]:
    """The header without a closing "(5 marks)" or "/5", and that number."""
    start = max(len(header) - 40, 0)
    if found := _WORTH.search(header, start):
        return header[: found.start()].strip(), _number(found[1] or found[2] or found[3])
    return header, None


def _with_worth(
    question: QuizQuestion,
    header: Sequence[str],
    sample: list[list[str]],
    maxima: Sequence[str] | None,
) -> QuizQuestion:
    columns = [at for at in (question.grade, question.answer) if at is not None]
    marks = [] if question.grade is None else sample[question.grade]
    shared = {found[1] for cell in marks if (found := re.search(rf"/ ?({_NUMBER})$", cell))}
    wording, in_wording = _split_worth(question.wording)
    given = (
        question.out_of,
        _number(shared.pop()) if len(shared) == 1 else None,
        *(points_in(maxima[at]) for at in columns if maxima),
        _split_worth(header[columns[0]])[1],
        in_wording,
    )
    # Microsoft Forms heads its marks "Points - …", and does not tell a 0 from no mark yet.
    by_microsoft = bool(marks) and header[columns[0]].endswith(f" - {question.wording}")
    all_zero = len(marks) > 1 and all(points_in(cell) == 0 for cell in marks)
    return replace(
        question,
        wording=wording or question.wording or header[question.answer],
        out_of=next(filter(None, given), None),
        zero_is_ungraded=question.zero_is_ungraded or by_microsoft or all_zero,
    )


def _why_unwritten(question: QuizQuestion, sample: list[list[str]], is_a_question: bool) -> str:
    cells = sample[question.answer]
    if question.kind is not None and sample[question.kind]:
        kind = sample[question.kind][0]
        return "" if kind == "essay" else f"The export gives its type as '{kind[:40]}'."
    if not cells:
        return "Nobody answered it."
    if all(_FIGURE.fullmatch(cell) or times.is_moment(cell) for cell in cells):
        return "Its answers are numbers or dates."
    if are_file_names(cells) or 2 * sum(map(is_link, cells)) > len(cells):
        return "Its answers are files or links."
    if _are_choices(cells):
        return "The same few answers recur, as in multiple choice."
    varied = len({" ".join(plain_words(cell)) for cell in cells}) > MOST_OPTIONS
    if is_a_question or _reads_as_a_question(question.wording):
        is_written = varied or is_prose(sorted(set(cells)), 3)
    else:
        is_written = is_prose(sorted(set(cells)))
    return "" if is_written else "Its answers are only a few words, as in multiple choice."


def _are_choices(cells: Sequence[str]) -> bool:
    """Where several boxes may be ticked, the cells differ but their pieces recur."""
    for pieces in (
        cells,
        [piece for cell in cells for piece in re.split(r"[;,] ?", cell) if piece],
    ):
        counts = Counter(pieces)
        alone = sum(count == 1 for count in counts.values())
        # An option that one student chose, or an "Other" that they filled in.
        few_alone = alone <= max(2, len(pieces) // 20) and 3 * alone <= len(pieces)
        if len(cells) >= FEWEST_TO_REPEAT and few_alone and len(counts) - alone <= MOST_OPTIONS:
            return True
    return False


def _number(text: str) -> float:
    return float(text.replace(",", "."))
