"""Where an exam and each of its questions stand, and the one thing to do next."""

from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Avg

from grading.models import Assignment, State, User
from grading.services.exams import blanks
from grading.services.marks import dashboard, next_step, releases

# Steps at which a question has no answer that waits for staff or for its model.
SETTLED = (
    *(next_step.Step.UPLOAD, next_step.Step.COLLECT),
    *(next_step.Step.RELEASE, next_step.Step.EXPORT),
)


class ExamStep(StrEnum):
    COLLECT = "collect"
    LATER_ANSWERS = "later_answers"
    GRADE = "grade"
    BLANKS = "blanks"
    RELEASE = "release"
    EXPORT = "export"


@dataclass(frozen=True)
class QuestionProgress:
    question: Assignment
    now: next_step.Situation
    releasable_scores: int
    # Of people's grades.
    average: float | None

    @property
    def ready(self) -> int:
        """The answers whose marks could go out, or have."""
        count = self.now.counts.by_state
        return count[State.GRADED] + count[State.RELEASED] + self.releasable_scores

    @property
    def total(self) -> int:
        return self.now.counts.total - self.now.counts.by_state[State.EXCUSED]

    @property
    def left(self) -> int:
        return max(self.total - self.ready, 0)

    @property
    def is_settled(self) -> bool:
        return not self.left


@dataclass(frozen=True)
class ExamProgress:
    step: ExamStep
    counts: dashboard.StateCounts
    questions: list[QuestionProgress]
    # The viewer's own, if that has work left, and otherwise the first that has.
    next_question: QuestionProgress | None
    blanks: int
    # Students with a blank that a later attempt of theirs answers.
    answered_later: int
    preview: releases.Preview

    @property
    def out_of_line(self) -> list[Assignment]:
        """The questions with grades that deserve a second look."""
        return [
            one.question for one in self.questions if one.now.step is next_step.Step.SECOND_LOOK
        ]


def of(exam: Assignment, viewer: User) -> ExamProgress:
    questions = [
        _of_question(question, viewer)
        for question in exam.questions.select_related("course", "model", "grader")
    ]
    unsettled = [one for one in questions if not one.is_settled]
    turn = {viewer.pk: 0, None: 1}
    following = min(unsettled, key=lambda one: turn.get(one.question.grader_id, 2), default=None)
    counts, preview = dashboard.state_counts(exam, viewer), releases.preview(exam)
    blank = blanks.waiting(exam, viewer).count()
    later = len(blanks.later_attempts(exam, viewer))
    due = {
        ExamStep.COLLECT: not counts.total,
        # It settles which answers are to be graded.
        ExamStep.LATER_ANSWERS: later,
        ExamStep.GRADE: following,
        ExamStep.BLANKS: blank,
        ExamStep.RELEASE: preview.essay_ids or counts.to_review,
    }
    step = next((step for step in due if due[step]), ExamStep.EXPORT)
    return ExamProgress(step, counts, questions, following, blank, later, preview)


def _of_question(question: Assignment, viewer: User) -> QuestionProgress:
    now = next_step.situation(question, viewer)
    scored = (now.preview or releases.preview(question)).scored
    graded = question.essays.filter(counts=True, state__in=(State.GRADED, State.RELEASED))
    return QuestionProgress(question, now, scored, graded.aggregate(of=Avg("grade__value"))["of"])
