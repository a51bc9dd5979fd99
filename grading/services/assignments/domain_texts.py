"""A course's readings, which its assignments' spaces and feedback are built from."""

from collections.abc import Sequence
from datetime import timedelta

from django.core.files import File
from django.db import transaction

from grading.models import Assignment, Course, DomainText, DomainTextFile, Job
from grading.services.assignments import editing
from grading.services.base import answer_keys, job_kinds, jobs, locks, outages, uploads
from grading.services.essays import storing
from grading.services.modelling import feedback
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.documents.reading import suffix_of
from lsa_core.files.uploads.contents import read_titled_texts
from lsa_core.progress import Progress, portion, silent
from lsa_core.text.length import count_words
from lsa_core.text.size import check_readings

MOST_PROBLEMS_TOLD = 20


def add(
    course: Course,
    title: str,
    text: str,
    used_by: Sequence[Assignment] = (),
    staff_only: bool | None = None,
) -> DomainText:
    """The same text is kept once, however often it is added.

    Unless `staff_only` says otherwise, a new text is kept from students, and a stored one stays
    as it is.
    """
    _check_own(course, used_by)
    text = printable(text)
    check_readings([text])
    if not (words := count_words(text)):
        raise InputError("There are no words in this text.")
    with transaction.atomic():
        locks.lock_course(course.pk)
        digest = storing.digest(text)
        stored = course.domain_texts.defer("text").filter(digest=digest).first()
        stored = stored or course.domain_texts.create(
            title=_title(title), text=text, digest=digest, word_count=words
        )
        if staff_only is not None:
            _set_staff_only(stored, staff_only)
        for assignment in used_by:
            _use(assignment, stored, True)
    return stored


def upload(
    course: Course,
    files: Sequence[File],
    used_by: Sequence[Assignment] = (),
    staff_only: bool | None = None,
) -> None:
    """Each file becomes a text or, in `course.domain_text_files`, says why it could not."""
    _check_own(course, used_by)
    uploads.check(files)
    kept = [DomainTextFile(course=course, staff_only=staff_only) for _ in files]
    with outages.leaving_no_files():
        for waiting, file in zip(kept, files, strict=True):
            uploads.write(waiting, file)
        quick = uploads.are_quick_to_read(kept)
        with transaction.atomic():
            dismiss_problems(course)
            for waiting in kept:
                waiting.save()
                waiting.assignments.set(used_by)
            delay = uploads.NET_DELAY if quick else timedelta()
            jobs.request(job_kinds.READ_TEXTS, course, delay=delay)
    for waiting in kept if quick else ():
        _read(waiting, silent)


def change(
    text: DomainText, title: str, used_by: Sequence[Assignment], staff_only: bool | None = None
) -> None:
    _check_own(text.course, used_by)
    with transaction.atomic():
        locks.lock_course(text.course_id)
        text.title = _title(title)
        if not DomainText.objects.filter(pk=text.pk).update(title=text.title):
            raise InputError("This text has been removed.")
        if staff_only is not None:
            _set_staff_only(text, staff_only)
        for assignment in {*text.assignments.all(), *used_by}:
            _use(assignment, text, assignment in used_by)
            # Feedback names its readings by their titles.
            feedback.rebuild(assignment)
            answer_keys.follow(assignment)


def remove(text: DomainText) -> None:
    with transaction.atomic():
        change(text, text.title, used_by=())
        text.delete()


def dismiss_problems(course: Course) -> None:
    course.domain_text_files.exclude(problem="").delete()


def run(job: Job, progress: Progress) -> None:
    files = list(DomainTextFile.objects.filter(course=job.subject_id, problem=""))
    for done, waiting in enumerate(files):
        _read(waiting, portion(progress, done / len(files), (done + 1) / len(files)))


def _read(waiting: DomainTextFile, progress: Progress) -> None:
    used_by = list(waiting.assignments.all())
    try:
        texts, unread = read_titled_texts(uploads.sources([waiting]), progress)
        problems = [str(problem) for problem in unread]
    except InputError as refusal:
        texts, problems = [], [str(refusal)]
    for title, text in texts:
        try:
            stored = add(waiting.course, title, text, used_by, waiting.staff_only)
        except InputError as refusal:
            problems.append(f"{title}: {refusal}")
            continue
        if suffix_of(waiting.name) != ".zip" and not stored.file:
            with waiting.file.open() as original:
                stored.file.save(waiting.name, original, save=False)
            stored.file_name = waiting.name[-255:]
            stored.save(update_fields=["file", "file_name"])
    with transaction.atomic():
        removed, _ = DomainTextFile.objects.filter(pk=waiting.pk).delete()
        if problems and removed:
            untold = len(problems) - MOST_PROBLEMS_TOLD
            told = problems[:MOST_PROBLEMS_TOLD] + [f"And {untold:,} more."] * (untold > 0)
            waiting.course.domain_text_files.create(
                name=waiting.name, size=0, problem="\n".join(told)
            )


def _set_staff_only(text: DomainText, staff_only: bool) -> None:
    text.staff_only = staff_only
    if (
        DomainText.objects.filter(pk=text.pk)
        .exclude(staff_only=staff_only)
        .update(staff_only=staff_only)
    ):
        for assignment in text.assignments.all():
            editing.redo_feedback(assignment)


def _use(assignment: Assignment, text: DomainText, used: bool) -> None:
    others = list(assignment.domain_texts.exclude(pk=text.pk).defer("text"))
    chosen = [*others, text] if used else others
    editing.change(assignment, editing.Settings(domain_texts=chosen))


def _title(title: str) -> str:
    return " ".join(printable(title).split())[:255] or "Untitled"


def _check_own(course: Course, used_by: Sequence[Assignment]) -> None:
    if any(assignment.course_id != course.pk for assignment in used_by):
        raise InputError("A reading can serve only its own course's assignments.")
