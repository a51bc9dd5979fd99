"""A course's spaces for the Explore page: which one is current, and what it is built from.

Students get a space of their readings alone, so that no word of an essay or of a text for staff
can show through it.
"""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Sum

from grading.models import Course, CourseSpace, DomainText, Essay, Job
from grading.services.base import job_kinds, jobs
from grading.services.base.digests import digest_of
from lsa_core import ENGINE_VERSION

# The latest essays stand for a course that has more.
MOST_ESSAYS = 20_000


@dataclass(frozen=True)
class CurrentSpace:
    """An outdated space serves until `job` has built the next."""

    space: CourseSpace | None = None
    job: Job | None = None


def current(course: Course, *, with_essays: bool, retry: bool = False) -> CurrentSpace:
    """The space to use now. A missing or outdated one is asked for, and built by a worker."""
    digest = inputs_digest(course, with_essays=with_essays)
    if digest is None:
        return CurrentSpace()
    space = course.spaces.filter(with_essays=with_essays).first()
    if space and space.inputs_digest == digest:
        return CurrentSpace(space)
    job = jobs.latest(job_kinds.EXPLORE, course)
    if job is None or job.state == Job.State.DONE or (retry and not job.is_open):
        job = jobs.request(job_kinds.EXPLORE, course)
    return CurrentSpace(space, job)


def texts_of(course: Course, *, with_essays: bool) -> QuerySet[DomainText]:
    texts = course.domain_texts.all()
    return texts if with_essays else texts.filter(staff_only=False)


def essays_of(course: Course) -> QuerySet[Essay]:
    """Each student's attempt that counts, and the examples."""
    essays = Essay.objects.filter(assignment__course=course, word_count__gt=0)
    # A script only repeats its answers.
    return essays.filter(Q(counts=True) | Q(student=None), assignment__is_exam=False)


def inputs_digest(course: Course, *, with_essays: bool) -> str | None:
    """It changes with the engine, and as texts and essays come and go. None if there are none."""
    inputs: list[object] = list(
        texts_of(course, with_essays=with_essays).values_list("pk", "digest")
    )
    if with_essays:
        essays = essays_of(course).aggregate(count=Count("pk"), ids=Sum("pk"))
        anonymous = course.assignments.filter(hide_names=True).order_by("pk").values_list("pk")
        inputs += [essays, *anonymous] if essays["count"] else []
    return digest_of((ENGINE_VERSION, inputs)) if inputs else None
