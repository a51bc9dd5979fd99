"""Which columns of an upload answer which of an exam's questions: as guessed, or as chosen."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from grading.models import Assignment, Import
from grading.services.assignments import exam_settings
from grading.services.exams import setting
from grading.services.imports import planning
from lsa_core import InputError
from lsa_core.files.tables.answer_columns import OF_THE_STUDENT, Asked, ExamLayout, layout_of
from lsa_core.files.tables.headers import header_key
from lsa_core.files.tables.ids import id_sources
from lsa_core.files.tables.quizzes import QuizQuestion
from lsa_core.files.tables.table import Table
from lsa_core.files.uploads import scripts
from lsa_core.scale import Scale

# What Canvas, Moodle, Google Forms and Microsoft Forms add to a quiz's title in its file's name.
_EXPORT_SUFFIX = re.compile(
    r"(?: (?:Quiz )?Student Analysis Report|-responses|-grades| \(Responses\)| ?\(1-\d+\)).*"
)


@dataclass
class AnswerColumn:
    """One column of answers. Its fields from `use` to `keep_zeros` are a person's to choose."""

    asked: Asked
    header: str
    example: str
    use: bool
    # Of an exam that exists. For a new one, the next three describe the question to make.
    question_id: int | None
    prompt: str
    marks: float
    step: float
    marks_column: int | None
    keep_zeros: bool = False
    unsure_zeros: int = 0
    # It was matched to its question only by its place, and nobody has confirmed that.
    is_guess: bool = False
    # Neither the file nor a person has said what it is worth.
    marks_are_guessed: bool = False
    problem: str = ""

    @property
    def column(self) -> int:
        return self.asked.question.answer

    @property
    def scale(self) -> Scale:
        return Scale(0, self.marks, self.step)

    @property
    def as_read(self) -> QuizQuestion:
        found = self.asked.question
        return replace(
            found,
            grade=self.marks_column,
            out_of=found.out_of if self.marks_column == found.grade else None,
            zero_is_ungraded=found.zero_is_ungraded and not self.keep_zeros,
        )


@dataclass(frozen=True)
class Arrangement:
    title: str
    tables: list[Table]
    layout: ExamLayout
    parts: list[AnswerColumn]
    questions: list[Assignment]
    # The upload's other tables and documents.
    unread: list[str]

    @property
    def used(self) -> list[AnswerColumn]:
        return [part for part in self.parts if part.use]

    @property
    def header(self) -> list[str]:
        return self.tables[0].header

    @property
    def other_headers(self) -> list[str]:
        """Of the columns that are neither offered as questions nor read."""
        read = {self.layout.time, *self.layout.who.values(), *id_sources(self.header, [], None)}
        read.update(at for part in self.parts for at in (part.column, part.marks_column))
        return [header for at, header in enumerate(self.header) if at not in read]

    @property
    def unanswered(self) -> list[Assignment]:
        answered = {part.question_id for part in self.used}
        return [question for question in self.questions if question.pk not in answered]

    def obstacles(self) -> list[str]:
        """What keeps the whole upload from being imported."""
        if not self.used:
            return ["No column is chosen as a question's answers. Choose at least one."]
        if found := [f"'{part.header[:60]}': {part.problem}" for part in self.used if part.problem]:
            return found
        if len(self.used) > setting.MOST_QUESTIONS:
            return [f"An exam has at most {setting.MOST_QUESTIONS} questions. Leave some out."]
        try:
            exam_settings.total_scale([part.scale for part in self.used])
        except InputError as refusal:
            return [str(refusal)]
        return []


def arrange(source: Import) -> Arrangement:
    tables, unread = scripts.answer_tables(planning.contents_of(source))
    whole = scripts.together(tables)
    layout = layout_of(whole, source.columns.get(whole.name))
    questions = list(source.target.questions.all())
    chosen = source.exam_choices.get("questions", {})
    parts = [_part(whole, one, chosen.get(str(one.question.answer), {})) for one in layout.asked]
    if questions:
        _match(parts, questions, chosen)
    for part in parts:
        doubting = replace(part, keep_zeros=False).as_read
        part.unsure_zeros = scripts.unsure_zeros(whole, doubting)
        part.problem = part.problem or _problem_of(part)
    title = source.exam_choices.get("title") or _title_from(source.title)
    return Arrangement(title, tables, layout, parts, questions, unread)


def written_questions(tables: Sequence[Table]) -> int:
    """The most that any of these tables has. With several, it is probably an exam."""
    return max((len(layout_of(table).written) for table in tables if table.rows), default=0)


def _title_from(file_name: str) -> str:
    stem = PurePosixPath(file_name).stem[:200]
    return _EXPORT_SUFFIX.sub("", stem) or stem


def with_choices(source: Import, title: str | None, by_column: Mapping[int, Any]) -> dict[str, Any]:
    """The import's `exam_choices` with these added, once they are known to fit its table."""
    if not source.is_of_exam:
        raise InputError("Only an exam's upload has a title and questions.")
    now = arrange(source)
    if any(role not in OF_THE_STUDENT for role in now.layout.who):
        raise InputError(f"An exam's columns have only these roles: {', '.join(OF_THE_STUDENT)}.")
    chosen = dict(source.exam_choices.get("questions", {}))
    for column, choice in by_column.items():
        if column not in {part.column for part in now.parts}:
            raise InputError(f"Column {column} holds no question's answers.")
        if choice.get("marks_column") not in (None, *range(len(now.header))):
            raise InputError(f"The table has no column {choice['marks_column']}.")
        if choice.get("question_id") not in (None, *(one.pk for one in now.questions)):
            raise InputError("One of the chosen questions is not in this exam.")
        chosen[str(column)] = chosen.get(str(column), {}) | choice
    return {"title": title or source.exam_choices.get("title"), "questions": chosen}


def _part(table: Table, asked: Asked, chosen: Mapping[str, Any]) -> AnswerColumn:
    found = asked.question
    marks_column = chosen.get("marks_column", found.grade)
    marks, step = scripts.likely_scale(table, replace(found, grade=marks_column))
    answers = (row[found.answer] for row in table.rows)
    return AnswerColumn(
        asked,
        header=table.header[found.answer],
        example=next((answer for answer in answers if answer not in ("", "-")), ""),
        use=chosen.get("use", not asked.unwritten),
        question_id=None,
        prompt=chosen.get("prompt") or found.wording,
        marks=chosen.get("marks", marks),
        step=chosen.get("step", step),
        marks_column=marks_column,
        keep_zeros=chosen.get("keep_zeros", False),
        marks_are_guessed=found.out_of is None and "marks" not in chosen,
    )


def _match(
    parts: list[AnswerColumn], questions: list[Assignment], chosen: Mapping[str, Any]
) -> None:
    """By a person's choice, then by wording, then by number, and as a guess by order."""
    by_id, open_parts = {question.pk: question for question in questions}, []
    for part in parts:
        choice = chosen.get(str(part.column), {})
        if "question_id" in choice or choice.get("use") is False:
            part.question_id = choice.get("question_id") if choice.get("use", True) else None
        else:
            open_parts.append(part)
    taken = {part.question_id for part in parts}
    free = {pk: header_key(question.prompt) for pk, question in by_id.items() if pk not in taken}
    for part in open_parts:
        wording = header_key(part.asked.question.wording)
        part.question_id = next((pk for pk in free if free[pk] == wording), None)
        free.pop(part.question_id or 0, None)
    # Numbers mean the same only if the file numbers exactly the exam's questions.
    by_number = {str(question.position): question.pk for question in questions}
    numbered = [part for part in parts if part.asked.number]
    if sorted(part.asked.number for part in numbered) == sorted(by_number):
        for part in numbered:
            if part in open_parts and not part.question_id and by_number[part.asked.number] in free:
                part.question_id = by_number[part.asked.number]
                del free[part.question_id]
    unplaced = (part for part in open_parts if not (part.question_id or part.asked.unwritten))
    for part, pk in zip(unplaced, free, strict=False):
        part.question_id, part.is_guess = pk, True
    _take_scales(parts, by_id)


def _take_scales(parts: list[AnswerColumn], questions: Mapping[int, Assignment]) -> None:
    first: dict[int, AnswerColumn] = {}
    for part in parts:
        question = questions.get(part.question_id or 0)
        part.use, part.marks_are_guessed = question is not None, False
        if question:
            part.prompt = question.prompt
            part.marks, part.step = question.scale_high, question.scale_step
            if first.setdefault(question.pk, part) is not part:
                part.problem = f"Another column answers question {question.position} too."


def _problem_of(part: AnswerColumn) -> str:
    try:
        scale = part.scale
    except InputError as refusal:
        return str(refusal)
    out_of = part.as_read.out_of
    if part.marks_column is not None and out_of not in (None, scale.high):
        return (
            f"Its marks in the file are out of {out_of:g}, but the question is worth "
            f"{scale.high:g}. Change what the question is worth, or take no marks from the file."
        )
    return ""
