"""Where a visitor to the demo should look first. What has been deleted since is left out."""

from dataclasses import dataclass

from django.db.models import Model
from django.urls import reverse

from grading import access
from grading.models import User
from grading.services.demo import classes, essays


@dataclass(frozen=True)
class Sight:
    title: str
    text: str
    url: str


def sights_for(user: User) -> list[Sight]:
    """None for anyone but the two sample people."""
    if user.username == classes.INSTRUCTOR:
        return _for_the_instructor(user)
    return _for_the_student(user) if user.username == classes.STUDENT else []


def _for_the_instructor(user: User) -> list[Sight]:
    taught = access.assignments_taught_by(user).filter(course__term=classes.TERM).order_by("pk")
    written = access.essays_taught_by(user).filter(assignment__in=taught, assignment__exam=None)
    questions = taught.filter(exam__isnull=False)
    return [
        *_sight(
            "Mark an essay",
            "Its errors are underlined and its grade is suggested. "
            "Select some words to add a comment.",
            "review",
            written.filter(student__name=essays.FIRST_TO_MARK).first(),
        ),
        *_sight(
            "Grade an exam in groups",
            "Like answers come together, ticked against the key. "
            "Finish this question, and the totals can be released.",
            "answer_groups",
            questions.filter(position=2).first(),
            # Its ticks are there, and the first start's download would have them waited for again.
            query="?now",
        ),
        *_sight(
            "See what to teach next",
            "The most missed points and the commonest wrong answers of a question that is graded.",
            "teach_next",
            questions.filter(position=1).first(),
        ),
        *_sight(
            "Start with nothing graded",
            "Grade five of sixty essays, and see the suggestions learn from you.",
            "assignment",
            taught.filter(title=essays.UNGRADED).first(),
        ),
    ]


def _for_the_student(user: User) -> list[Sight]:
    own = access.essays_written_by(user).filter(assignment__course__term=classes.TERM)
    return [
        *_sight(
            "Read a marked essay",
            "Your instructor's comments are beside your words.",
            "result",
            own.filter(assignment__title=essays.BEING_MARKED).order_by("pk").first(),
        ),
        *_sight(
            "Improve a draft",
            "See its errors, revise it, and get feedback at once.",
            "result",
            own.filter(assignment__practice=True).order_by("pk").last(),
        ),
        *_sight(
            "Read an exam's result",
            "The points that you made, and what to read for those that you missed.",
            "exam_result",
            access.scripts_written_by(user).filter(assignment__course__term=classes.TERM).first(),
        ),
    ]


def _sight(title: str, text: str, page: str, subject: Model | None, query: str = "") -> list[Sight]:
    return [Sight(title, text, reverse(page, args=[subject.pk]) + query)] if subject else []
