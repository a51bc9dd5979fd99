"""Two classes' essays: one is part-way through its marking, and one has nothing graded."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from grading import sample
from grading.models import Assignment, Course, Essay, Grade, Student, User
from grading.services.assignments import editing
from grading.services.demo import background, classes
from grading.services.essays import adjustments, review_requests, storing, submissions
from grading.services.marks import grades, releases
from grading.services.marks.comments import bank, writing
from grading.services.modelling import retraining
from lsa_core.scale import Scale, Trait

BEING_MARKED, UNGRADED = "Why do we have seasons?", "Seasons: start with nothing graded"
# Their essay has errors and comments, and no grade yet.
FIRST_TO_MARK = "Sample Student 10"
# Each trait's levels, from 1 up.
RUBRIC = {
    "Science": (
        "Gives a wrong cause, or none.",
        "Names a real factor, but mixes it with a mistake.",
        "Explains the tilt and one of its effects.",
        "Explains how the tilt changes both the angle and the hours of sunlight.",
    ),
    "Evidence": (
        "Offers no evidence.",
        "Mentions facts without saying what they show.",
        "Uses a fact to rule out distance.",
        "Uses several facts, and says why each one matters.",
    ),
    "Clarity": (
        "Hard to follow.",
        "Can be followed with some effort.",
        "Clear, with a few slips.",
        "Clear, orderly and precise.",
    ),
}
# Each: its criterion, its text, and by essay the words that it is on.
SAVED_COMMENTS: tuple[tuple[str, str, dict[str, str]], ...] = (
    # Used often enough to be suggested on the essays that are left.
    (
        "Clarity",
        "This is your main claim. Does every other sentence support it?",
        {
            "S01": "The seasons come from the tilt of the Earth's axis.",
            "S02": "The explanation that fits is the 23.4 degree tilt.",
            "S05": "Two things make summer warm, and the tilt of the axis causes both.",
            "S07": "its the tilt not the distance.",
            "S10": "The seasons are caused by the tilt of the Earth.",
        },
    ),
    (
        "Science",
        "Good: you say how the tilt does it.",
        {
            "S01": "light arrives at a steeper angle",
            "S10": "Slanted rays have to cover more ground",
        },
    ),
    ("Evidence", "This rules out distance. Well chosen.", {"S02": "They are six months apart."}),
    (
        "Evidence",
        "What is your evidence for this?",
        {"S10": "it says in the reading that distance is not the cause"},
    ),
    ("Clarity", "Break this into two sentences.", {"S07": "when the north is tilted at the sun"}),
)


def add_class_being_marked(instructor: User) -> None:
    course = classes.course("Earth Science (sample)", instructor)
    people = {
        row["id"]: classes.enrol(course, row["name"]) for row in sample.rows("submissions.csv")
    }
    classes.enrol(course, f"Sample Student {len(people) + 1}")
    due_at = timezone.now().replace(minute=0, second=0, microsecond=0) - timedelta(days=1)
    practice = _trained(course, instructor, title="Explain the seasons to a friend", practice=True)
    graded = _trained(course, instructor, title=BEING_MARKED, due_at=due_at, attempts=3)
    texts = {row["id"]: row["text"] for row in sample.rows("submissions.csv")}
    for draft in sample.rows("drafts.csv"):
        submissions.submit(practice, people["S01"], draft["text"])
    handed_in = {}
    for number, (key, text) in enumerate(texts.items()):
        student = storing.student_for(course.pk, people[key])
        hours_early = -5 if key == "S07" else 2 + 3 * number
        submitted_at = due_at - timedelta(hours=hours_early, minutes=7 * number)
        handed_in[key] = Essay(student=student, text=text, submitted_at=submitted_at)
    storing.store(graded, list(handed_in.values()))
    background.run_jobs()
    _comment(graded, handed_in, instructor)
    _review(graded, handed_in, instructor)


def _assignment(course: Course, traits: list[Trait], **fields: Any) -> Assignment:
    fields |= {"prompt": sample.text("prompt.txt").strip(), "scale": Scale(1, 6), "max_words": 300}
    settings = editing.Settings(
        fields, [(None, trait) for trait in traits], domain_texts=list(course.domain_texts.all())
    )
    return editing.create(course, settings)


def add_ungraded_class(instructor: User) -> None:
    """It has a class of its own, as it takes more essays than the other class has students."""
    course = classes.course("Earth Science, second class (sample)", instructor)
    assignment = _assignment(course, [], title=UNGRADED)
    written = []
    for number, row in enumerate(sample.rows("essays.csv"), start=21):
        student = Student.objects.create(course=course, name=f"Sample Student {number}")
        written.append(Essay(student=student, text=row["text"]))
    storing.store(assignment, written)


def _trained(course: Course, instructor: User, **fields: Any) -> Assignment:
    traits = [
        Trait(name, Scale(1, 4), levels={str(n): level for n, level in enumerate(levels, start=1)})
        for name, levels in RUBRIC.items()
    ]
    assignment = _assignment(course, traits, **fields)
    keys = {trait.name.lower(): trait.key for trait in assignment.traits.all()}
    rows = sample.rows("essays.csv")
    examples = [Essay(text=row["text"], external_id=row["id"]) for row in rows]
    uploaded = [
        Grade(
            essay=essay,
            value=float(row["grade"]),
            traits={key: float(row[column]) for column, key in keys.items()},
            reason=Grade.Reason.UPLOADED,
            by=instructor,
        )
        for essay, row in zip(storing.store(assignment, examples), rows, strict=True)
    ]
    grades.record_uploaded(assignment, uploaded)
    retraining.train_now(assignment)
    return assignment


def _comment(assignment: Assignment, handed_in: dict[str, Essay], instructor: User) -> None:
    traits = {trait.name: trait for trait in assignment.traits.all()}
    for criterion, text, uses in SAVED_COMMENTS:
        saved = bank.save(assignment.course, text, by=instructor, criterion=traits[criterion])
        for key, words in uses.items():
            start = handed_in[key].text.index(words)
            entry = writing.CommentEntry(start, start + len(words), saved=saved)
            writing.put(handed_in[key], entry, by=instructor)


def _review(assignment: Assignment, handed_in: dict[str, Essay], instructor: User) -> None:
    """Leave the class part-way through a review, with an essay in each state."""
    keys = [trait.key for trait in assignment.traits.all()]

    def grade(key: str, value: float, traits: tuple[float, ...], comment: str) -> None:
        entry = grades.Entry(value, dict(zip(keys, traits, strict=True)), comment)
        grades.give(handed_in[key], entry, by=instructor)

    grade("S02", 6, (4, 4, 4), "You test the idea before you replace it. Excellent.")
    grade("S06", 2, (1, 1, 3), "This reads well, but it never says what causes the seasons.")
    grade("S07", 4, (4, 3, 2), "The science is right. Break it into shorter sentences.")
    for key, terms in (("S07", {"penalty": 1}), ("S12", {"excused": True})):
        student = handed_in[key].student
        assert student
        adjustments.adjust(assignment, student, by=instructor, **terms)
    for key in ("S01", "S02", "S05", "S07"):
        releases.release_one(handed_in[key], by=instructor)
    review_requests.ask(
        handed_in["S05"],
        "My answer is short, but it gives both effects and both kinds of evidence.",
    )
