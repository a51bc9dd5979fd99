"""Which answers are checked for key points, by what means, and how far that has got."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q, QuerySet

from grading.models import Assignment, Essay, Job, PointEvidence
from grading.services.base import job_kinds, jobs
from grading.services.base.answer_keys import Key
from grading.services.modelling import encoders, methods
from lsa_core.key_points.evidence import can_read_meaning, stamp
from lsa_core.text.language import LANGUAGES

# Examples only teach, and more than these teach nothing more.
MOST_EXAMPLES = 1000


@dataclass(frozen=True)
class CheckingProgress:
    answers: int
    # Those with every point looked for, by the best means that the site has.
    checked: int
    is_under_way: bool
    failure: str
    why_words: str


def answers(assignment: Assignment) -> QuerySet[Essay]:
    """One that is blank, or could not be read whole, is left for a person."""
    examples = assignment.essays.filter(student=None).order_by("pk").values("pk")[:MOST_EXAMPLES]
    return assignment.essays.filter(Q(student__isnull=False) | Q(pk__in=examples), problem="")


def stamps(key: Key) -> dict[int, str]:
    """By point: what its evidence must have been gathered for."""
    prompt, language = key.assignment.prompt, methods.language_of(key.assignment)
    return {point.pk: stamp(point.wordings, prompt, language) for point in key.points}


def can_use_the_model(assignment: Assignment) -> bool:
    """Whether this machine has the entailment model, and that reads the assignment's language."""
    return can_read_meaning(methods.language_of(assignment)) and encoders.is_here()


def is_behind(key: Key) -> bool:
    """Whether an answer lacks suggested ticks, or evidence as good as this machine could gather."""
    to_check = answers(key.assignment)
    current = PointEvidence.objects.filter(
        point__in=key.points, stamp__in=stamps(key).values(), essay__in=to_check
    )
    if can_use_the_model(key.assignment):
        current = current.filter(neural=True)
    count = to_check.count()
    return current.count() < count * len(key.points) or _judged(key).count() < count


def _judged(key: Key) -> QuerySet[Essay]:
    keys = [point.key for point in key.points]
    return answers(key.assignment).filter(suggested_ticks__findings__has_keys=keys)


def why_words(assignment: Assignment) -> str:
    """For staff, if points are found by their words alone."""
    if (language := methods.language_of(assignment)) != "en":
        why = f"the language model reads only English, and this is {LANGUAGES[language]}"
    elif not settings.NEURAL:
        why = "the language model is turned off on this site"
    elif encoders.is_ready() and not _workers_lack_the_model(assignment):
        return ""
    else:
        why = "the language model has not been downloaded yet"
    return (
        f"Points are found by their words and related words only, since {why}. "
        "A right answer in other words may be missed, and a wrong one credited."
    )


def _workers_lack_the_model(assignment: Assignment) -> bool:
    """Workers do not report on the entailment model, so this goes by the evidence they left."""
    evidence = PointEvidence.objects.filter(point__assignment=assignment)
    under_way = assignment.jobs.filter(kind=job_kinds.EXAMINE.name, state__in=Job.OPEN)
    return (
        not evidence.filter(neural=True).exists() and evidence.exists() and not under_way.exists()
    )


def progress(key: Key) -> CheckingProgress:
    assignment, why = key.assignment, why_words(key.assignment)
    kinds = (job_kinds.EXAMINE, job_kinds.EXAMINE_AWAITED, job_kinds.JUDGE)
    latest = [job for kind in kinds if (job := jobs.latest(kind, assignment))]
    unfinished = PointEvidence.objects.filter(point__assignment=assignment, neural=False)
    checked = _judged(key)
    return CheckingProgress(
        answers=answers(assignment).count(),
        checked=(checked if why else checked.exclude(pk__in=unfinished.values("essay"))).count(),
        is_under_way=any(job.is_open for job in latest),
        failure=next((job.error for job in latest if job.state == Job.State.FAILED), ""),
        why_words=why,
    )
