"""What importing an exam's answers would do, worked out alike for its preview and for storing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from django.utils import timezone

from grading.models import Assignment, Essay, Grade, Import, Student
from grading.services.base import coursework
from grading.services.exams import scripts
from grading.services.imports import attribution, exam_columns, planning
from grading.services.imports.exam_columns import AnswerColumn, Arrangement
from grading.services.imports.interpreting import Attempts, Row, StoredGrades
from grading.services.marks import grades
from grading.services.modelling import model_sources
from lsa_core import InputError
from lsa_core.files.found import Problem
from lsa_core.files.uploads.scripts import FoundScript, Scripts, read_scripts


@dataclass
class PlannedAnswer:
    part: AnswerColumn
    text: str
    # As the file has it.
    mark: float | None
    existing_id: int | None = None
    adds_mark: bool = False
    replaces_mark: bool = False


@dataclass
class ScriptRow(Row):
    answers: list[PlannedAnswer] = field(default_factory=list)
    handed_in: datetime | None = None
    # An earlier attempt that goes on counting, because it has been graded or released.
    yields_to: int | None = None


@dataclass(kw_only=True)
class ExamPlan(planning.Plan):
    arrangement: Arrangement
    obstacles: list[str]
    # By question's id.
    graded_so_far: dict[int | None, int] = field(default_factory=dict)

    @property
    def usable(self) -> list[ScriptRow]:
        return [row for row in self.rows if isinstance(row, ScriptRow) and not row.problem]

    @cached_property
    def counts(self) -> dict[str, int]:
        answers = [answer for row in self.usable for answer in row.answers]
        asked = len(self.arrangement.questions or self.arrangement.used)
        new = [row for row in self.usable if row.is_new]
        return super().counts | {
            "questions": len(self.arrangement.used),
            "grades": sum(answer.adds_mark for answer in answers),
            "replaced": sum(answer.replaces_mark for answer in answers),
            "blanks": sum(asked - sum(bool(one.text) for one in row.answers) for row in new),
        }

    @property
    def graded_after(self) -> int:
        added = Counter(
            answer.part.column
            for row in self.usable
            for answer in row.answers
            if answer.adds_mark and not answer.replaces_mark
        )
        return max(
            self.graded_so_far.get(part.question_id, 0) + added[part.column]
            for part in self.arrangement.used
        )

    def check(self, skip_problems: bool) -> None:
        if self.obstacles:
            raise InputError(f"Nothing was imported. {self.obstacles[0]}")
        for part in self.arrangement.used:
            if part.is_guess:
                raise InputError(f"Choose which question '{part.header[:60]}' answers, if any.")
        super().check(skip_problems)


def plan(source: Import) -> ExamPlan:
    exam, arrangement = source.target, exam_columns.arrange(source)
    obstacles, used = arrangement.obstacles(), arrangement.used
    wanted = [] if obstacles else [(part.as_read, part.scale) for part in used]
    read = read_scripts(arrangement.tables, arrangement.layout, wanted) if wanted else Scripts()
    result = ExamPlan([], [], read.notes, arrangement=arrangement, obstacles=obstacles)
    result.problems = read.problems
    result.notes += [f"{name} is not read." for name in arrangement.unread]
    result.graded_so_far = {
        question.pk: model_sources.graded_essays(question).count()
        for question in arrangement.questions
    }
    authors = attribution.find(exam, [script.found for script in read.scripts], source.authors)
    stored = _Stored(exam, arrangement)
    for script, own in zip(read.scripts, authors, strict=True):
        answers = list(map(PlannedAnswer, used, script.texts, script.marks))
        row = ScriptRow(script.found, own, answers=answers, handed_in=_time(source, script))
        try:
            stored.place(row)
        except InputError as refusal:
            row.problem = str(refusal)
            result.problems.append(Problem(row.found.place, row.problem, row.found.id))
        result.rows.append(row)
    return result


def _time(source: Import, script: FoundScript) -> datetime | None:
    if script.handed_in is None or timezone.is_aware(script.handed_in):
        return script.handed_in
    return script.handed_in.replace(tzinfo=source.clock)


class _Stored:
    """The exam's scripts and grades as they are, which each row is set against in turn."""

    def __init__(self, exam: Assignment, arrangement: Arrangement) -> None:
        self.questions = {one.pk: (one, list(one.traits.all())) for one in arrangement.questions}
        answers = Essay.objects.filter(assignment__exam=exam, script__isnull=False)
        self.answer_ids = {
            (script, question): pk
            for pk, script, question in answers.values_list("pk", "script", "assignment")
        }
        self.grades = StoredGrades(answers)
        by_hand = answers.filter(grade__isnull=False).exclude(grade__reason__in=Grade.FROM_FILES)
        self.graded_by_hand = set(by_hand.values_list("script", flat=True))
        listed = exam.essays.order_by("attempt", "pk")
        found = list(listed.values_list("pk", "student", "submitted_at"))
        self.works = coursework.of_students(exam, (student for _, student, _ in found))
        self.attempts = Attempts(self.works)
        self.first_rows: dict[int, ScriptRow] = {}
        # A question that the file leaves out says nothing of whether a script is the same.
        asked = {part.question_id for part in arrangement.used}
        contents = scripts.contents([pk for pk, _, _ in found])
        self.unclaimed: defaultdict[object, dict[int, datetime]] = defaultdict(dict)
        # By student: the questions that they have answered here, and that the file leaves out.
        self.left_out: defaultdict[object, set[int]] = defaultdict(set)
        for pk, student, submitted_at in found:
            self.left_out[student] |= contents[pk].keys() - asked
            content = frozenset(item for item in contents[pk].items() if item[0] in asked)
            self.unclaimed[student, content][pk] = submitted_at

    def place(self, row: ScriptRow) -> None:
        self.attempts.add(row)
        student = row.students[0]
        student_id = student.pk
        row.follows_attempt |= self.first_rows.setdefault(id(student), row) is not row
        texts = {answer.part.question_id or 0: answer.text for answer in row.answers}
        same = self.unclaimed[student_id, frozenset(scripts.content(texts).items())]
        if same:
            # Two attempts may have the same answers, and then each row has one of them.
            row.existing_id = min(same, key=lambda pk: same[pk] != row.handed_in)
            del same[row.existing_id]
        else:
            self._check_blanks_nothing(student)
        for answer in row.answers:
            self._mark(answer, row.existing_id)
        if row.is_new and (work := self.works.get(student_id)) and (now := work.counting_id):
            outranked = work.attempts[now].graded and not any(one.adds_mark for one in row.answers)
            if outranked or now in self.graded_by_hand or now in work.releases:
                row.yields_to = now

    def _check_blanks_nothing(self, student: Student) -> None:
        """An attempt counts whole, so a row that lacks an answered question would zero it."""
        if lost := sorted(self.questions[pk][0].position for pk in self.left_out[student.pk]):
            which = f"question{'s' * (len(lost) > 1)} {', '.join(map(str, lost))}"
            raise InputError(
                f"{student} has answered {which} here, which this file has no column for, so "
                "this row would be a further attempt with blanks in place of real answers. Put "
                "all the questions in one file. If the exam came in parts, first undo the earlier "
                "import."
            )

    def _mark(self, answer: PlannedAnswer, script_id: int | None) -> None:
        question_id = answer.part.question_id
        pk = answer.existing_id = self.answer_ids.get((script_id, question_id or 0))
        if answer.mark is None:
            return
        traits: dict[str, float] = self.grades.now.get(pk or 0, (0, {}))[1]
        # A file has no criteria, so a grade of the same value is the same grade.
        if any(self.grades.has(pk or 0, answer.mark, each) for each in ({}, traits)):
            return
        if question_id:
            question, criteria = self.questions[question_id]
            try:
                grades.overall(question, criteria, grades.Entry(answer.mark))
            except InputError as refusal:
                raise InputError(
                    f"Question {question.position}: {refusal} Take no marks for it from the file."
                ) from None
        answer.adds_mark, answer.replaces_mark = True, pk in self.grades.now
