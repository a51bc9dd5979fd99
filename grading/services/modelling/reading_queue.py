"""Which essays are to be read, and how soon. The reading itself is in `reading`."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from grading.models import Assignment, DomainText, Download, Essay, Job, Proofreading, Unread
from grading.models.compiled import CompiledQuery
from grading.services.base import answer_keys, job_kinds, jobs, locks
from grading.services.base.digests import digest_of
from grading.services.modelling import encoders, methods
from lsa_core.version import READER_VERSION

# Selects the essays that the encoder need not read again.
IS_READ = Q(reading__reader_version=READER_VERSION)
# More essays than this at once are an upload, for which nobody sits and waits.
FEW = 4
# Well within the time for which an idle worker keeps the encoder loaded.
BETWEEN_WARMINGS = timedelta(minutes=1)


def add_new(locked: Assignment, essays: Sequence[Essay]) -> None:
    """Examples have no author to show errors to, so only the neural method has them read."""
    answer_keys.follow(locked, awaited=locked.practice and len(essays) <= FEW)
    if not all(essay.student_id for essay in essays) and not scores_by_readings(locked):
        essays = [essay for essay in essays if essay.student_id]
    _add(locked, [essay.pk for essay in essays], awaited=len(essays) <= FEW)


def hurry(essay: Essay) -> None:
    """Someone has this essay before them, and it has not been proofread, or waits to be again."""
    if not _awaited(essay):
        with locks.locked(essay.assignment) as assignment:
            unchecked = assignment.essays.filter(
                Q(proofreading=None) | Q(unread__isnull=False), pk=essay.pk
            )
            _add(assignment, unchecked.values_list("pk", flat=True), awaited=True)
            assignment.unread.filter(essay=essay).update(awaited=True)


def grammar_is_coming(essay: Essay) -> bool:
    """For one that was checked for spelling alone."""
    download = encoders.best_download()
    if download is None or methods.language_of(essay.assignment) != "en":
        return False
    if download.state == Download.State.DONE:
        return Unread.objects.filter(essay=essay).exists()
    return download.state == Download.State.RUNNING


@CompiledQuery
def _awaited(essay: Essay) -> QuerySet[Unread]:
    return Unread.objects.filter(essay=essay, awaited=True)


def expect(assignment: Assignment) -> None:
    """A student is writing. In practice they will watch for the result, so a worker gets ready."""
    if assignment.practice:
        last = _last_warming.first(assignment)
        if last is None or last < timezone.now() - BETWEEN_WARMINGS:
            jobs.request(job_kinds.WARM_UP, assignment)


@CompiledQuery
def _last_warming(assignment: Assignment) -> QuerySet[Job, datetime]:
    warmings = Job.objects.filter(kind=job_kinds.WARM_UP.name, subject_id=assignment.pk)
    return warmings.order_by("-pk").values_list("created_at", flat=True)[:1]


def follow(assignment: Assignment) -> None:
    """Call this after any change that might bear on what is found. Kept readings are used again."""
    answer_keys.follow(assignment)
    add_outdated(assignment)


def add_outdated(assignment: Assignment) -> None:
    if not assignment.is_exam and _behind(assignment).exists():
        with locks.locked(assignment) as current:
            _add(current, _behind(current).filter(unread=None).values_list("pk", flat=True))


def inputs_digest(assignment: Assignment) -> str:
    """Stands for all that an essay's corrections depend on, but for its text and the encoder."""
    texts = sorted(_text_digests(assignment))
    inputs = (READER_VERSION, methods.language_of(assignment), assignment.prompt, texts)
    return digest_of(inputs)


@CompiledQuery
def _text_digests(assignment: Assignment) -> QuerySet[DomainText, str]:
    return assignment.domain_texts.values_list("digest", flat=True)


def lacking_readings(assignment: Assignment) -> QuerySet[Essay]:
    """What a neural model must wait for."""
    return assignment.essays.filter(problem="").exclude(IS_READ)


def can_check_grammar(assignment: Assignment) -> bool:
    return methods.language_of(assignment) == "en" and encoders.is_ready()


def _behind(assignment: Assignment) -> QuerySet[Essay]:
    outdated = ~Q(inputs_digest=inputs_digest(assignment))
    if grammar := can_check_grammar(assignment):
        outdated |= Q(extent=Proofreading.Extent.SPELLING)
    behind = Q(pk__in=assignment.proofreadings.filter(outdated).values("essay"))
    behind |= Q(student__isnull=False, proofreading=None)
    if grammar and scores_by_readings(assignment):
        behind |= Q(pk__in=lacking_readings(assignment).values("pk"))
    return assignment.essays.filter(behind)


def scores_by_readings(assignment: Assignment) -> bool:
    neural = methods.in_effect(assignment) == methods.NEURAL
    return neural or methods.needs_readings(assignment.model)


def _add(locked: Assignment, essay_ids: Iterable[int], *, awaited: bool = False) -> None:
    if places := [Unread(essay_id=pk, assignment=locked, awaited=awaited) for pk in essay_ids]:
        Unread.objects.bulk_create(places, batch_size=500, ignore_conflicts=True)
        jobs.request(job_kinds.READ_AWAITED if awaited else job_kinds.READ, locked)
