"""A lecture's exam, graded in groups but for one question, which is left for the visitor."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from typing import Any

from grading import sample
from grading.models import Assignment, Essay, Role, Student, Tick, User
from grading.services.assignments import key_editing
from grading.services.demo import background, classes
from grading.services.essays import storing
from grading.services.exams import blanks, scripts, setting
from grading.services.marks import grades, releases
from grading.services.marks.answer_groups import dealing, deciding
from grading.services.people import courses
from lsa_core.scale import Scale

TICKS = {"y": Tick.MADE, "n": Tick.MISSING}


@dataclass(frozen=True)
class Marking:
    """How the sample instructor marks one question."""

    question: Assignment
    # As in exam.toml.
    points: list[dict[str, Any]]
    # By answer's id: a letter of TICKS for each point.
    letters: dict[int, str]

    def entry(self, letters: str) -> grades.Entry:
        """Its comment is on a misconception, or else on the first point that is missed."""
        stored = list(zip(self.question.key_points.all(), self.points, letters, strict=True))
        costly = [
            (point.worth, written.get("comment", ""))
            for point, written, letter in stored
            if (TICKS[letter] == Tick.MADE) == (point.worth < 0)
        ]
        _, comment = min(costly, key=lambda each: each[0], default=(0, ""))
        return grades.Entry(
            ticks={point.key: TICKS[letter] for point, _, letter in stored}, comment=comment
        )


def add(instructor: User, sample_student: User) -> None:
    written, rows = tomllib.loads(sample.text("exam.toml")), sample.rows("exam.csv")
    course = classes.course("Earth Science lecture (sample)", instructor)
    courses.enrol(course, sample_student, Role.STUDENT)
    exam = setting.create(
        course,
        {"title": written["title"], "prompt": written["instructions"]},
        [
            setting.EditedQuestion(one["prompt"], Scale(0, one["marks"]))
            for one in written["questions"]
        ],
    )
    questions = list(zip(exam.questions, written["questions"], strict=True))
    for question, described in questions:
        question.domain_texts.set(course.domain_texts.all())
        key_editing.save(question, _key(described))

    students = [storing.student_for(course.pk, sample_student)]
    students += [Student.objects.create(course=course, name=row["name"]) for row in rows[1:]]
    handed_in = [
        scripts.NewScript(
            Essay(student=student), {q.pk: row[f"answer {q.position}"] for q, _ in questions}
        )
        for student, row in zip(students, rows, strict=True)
    ]
    scripts.store(exam, handed_in)
    background.run_jobs()

    for question, described in questions:
        letters = {
            script.answers[question.pk].pk: ticks
            for script, row in zip(handed_in, rows, strict=True)
            if (ticks := row[f"ticks {question.position}"])
        }
        question.refresh_from_db()
        marking = Marking(question, described["points"], letters)
        if described["graded"]:
            _grade_in_groups(marking, instructor)
        for answer in question.essays.filter(pk__in=letters, grade=None):
            grades.give(answer, marking.entry(letters[answer.pk]), by=instructor)
    blank = blanks.waiting(exam, instructor).values_list("pk", flat=True)
    blanks.confirm(exam, token=blanks.token_of(blank), by=instructor)
    releases.release_one(handed_in[0].script, by=instructor)


def _key(question: dict[str, Any]) -> key_editing.EditedKey:
    points = [
        key_editing.EditedPoint(point["text"], point.get("worth", 1), point["other_wordings"])
        for point in question["points"]
    ]
    # The exam stays open to be tried, which would keep the points from the sample student.
    return key_editing.EditedKey(points, cap=question.get("cap"), shared=True)


def _grade_in_groups(marking: Marking, instructor: User) -> None:
    """Each group gets the ticks that most of it deserves, and its exceptions are taken out."""
    while group := dealing.deal(marking.question, instructor):
        members = group.members.values_list("card", "essay")
        deserved = {card: marking.letters[pk] for card, pk in members}
        [(usual, _)] = Counter(deserved.values()).most_common(1)
        exceptions = [card for card, letters in deserved.items() if letters != usual]
        deciding.give(
            group, deciding.GroupDecision(marking.entry(usual), exceptions), by=instructor
        )
