"""Copying an assignment to another course, with what its model needs to learn again."""

from django.db import transaction
from django.db.models import Q

from grading.models import Assignment, Course, DomainText, Essay, Grade, User
from grading.services.assignments import editing, key_editing
from grading.services.essays import storing
from grading.services.marks import anonymity, grades
from grading.services.marks.comments import bank
from grading.services.marks.corrections import dismissals
from grading.services.marks.names_in_text import Names
from grading.services.modelling import model_sources, retraining

MOST_UNGRADED = 300
# Dates belong to one term, and the model is trained again from the copied grades.
COPIED = (
    *("prompt", "scale", "language", "method", "overall", "mechanics", "min_words", "max_words"),
    *("accepts_late", "attempts", "practice", "hide_names", "blind_assistants", "label_percents"),
    *("totals_by_percent", "proofreading"),
)


def copy(
    source: Assignment, course: Course, *, title: str, by: User, with_essays: bool = True
) -> Assignment:
    """The copy is closed to students until its instructor opens it."""
    with transaction.atomic():
        traits = list(source.traits.all())
        settings = editing.Settings(
            {name: getattr(source, name) for name in COPIED} | {"title": title, "is_open": False},
            traits=[(None, trait.for_engine()) for trait in traits],
            domain_texts=[_text_in(course, text) for text in source.domain_texts.all()],
        )
        made = editing.create(course, settings)
        dismissals.copy(source, made)
        bank.copy(source.course, made, by=by)
        points = key_editing.copy(source, made)
        if with_essays:
            keys = {old.key: new.key for old, new in zip(traits, made.traits.all(), strict=True)}
            _copy_graded(source, made, keys, points, by)
            if not model_sources.why_not_trainable(made):
                retraining.train_now(made)
    return made


def _text_in(course: Course, text: DomainText) -> DomainText:
    """What one class was shown, such as a model answer, is not thereby shown to the next."""
    if present := course.domain_texts.filter(digest=text.digest).first():
        return present
    fields = ("title", "digest", "word_count", "file_name", "text")
    made = DomainText(course=course, **{name: getattr(text, name) for name in fields})
    if text.file:
        # A file goes when its row does, so each row needs its own.
        with text.file.open("rb") as file:
            made.file.save(text.file_name, file, save=False)
    made.save()
    return made


def _example(essay: Essay, names: Names) -> Essay:
    # No page shows the author. It lets their erasure reach this copy too.
    author_id = essay.student_id or essay.original_author_id
    return Essay(
        text=anonymity.text_to_copy(essay, names), group=essay.group, original_author_id=author_id
    )


def _copy_graded(
    source: Assignment, made: Assignment, keys: dict[str, str], points: dict[str, str], by: User
) -> None:
    """Essays become examples: their text and grades, with no name, file or comment."""
    # One for each author: as examples, a student's attempts would be evidence for each other.
    graded = model_sources.graded_essays(source).select_related("grade").order_by("counts", "pk")
    graded, names = anonymity.with_authors(graded), anonymity.everyone_in(source.course)
    originals = sorted({e.author_key: e for e in graded}.values(), key=lambda essay: essay.pk)
    examples = storing.store(made, [_example(essay, names) for essay in originals])
    example_of = {old.pk: new for old, new in zip(originals, examples, strict=True)}
    second = Grade.objects.filter(
        essay__assignment=source, reason=Grade.Reason.SECOND, retracted_at=None
    )
    given = [essay.grade for essay in originals if essay.grade] + list(second)
    if any(grade.reason == Grade.Reason.PICKED for grade in given):
        # Picked essays alone would pass for a class, and flatter the copy's model.
        rest = source.essays.filter(grade=None, problem="").filter(Q(counts=True) | Q(student=None))
        rest = anonymity.with_authors(rest).order_by("digest")[:MOST_UNGRADED]
        storing.store(made, [_example(essay, names) for essay in rest])
    lasting = (Grade.Reason.SECOND, Grade.Reason.PICKED)
    grades.record_uploaded(
        made,
        [
            Grade(
                essay=example_of[grade.essay_id],
                value=grade.value,
                traits={keys[key]: value for key, value in grade.traits.items() if key in keys},
                ticks={points[key]: tick for key, tick in grade.ticks.items() if key in points},
                by_points=grade.by_points and bool(points),
                reason=grade.reason if grade.reason in lasting else Grade.Reason.UPLOADED,
                by=by,
                saw_score=grade.saw_score,
            )
            for grade in given
            if grade.essay_id in example_of
        ],
    )
