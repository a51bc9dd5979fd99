"""The essays to grade next: those that teach the model most."""

import random
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from grading import access
from grading.models import Assignment, Essay, Grade, Job, Pick, State, User
from grading.services.base import job_kinds, jobs, locks
from grading.services.modelling import methods, versions
from lsa_core.progress import Progress

FIRST_ROUND = 20
LATER_ROUNDS = 10
# Picking shares a worker with scoring, and a sample this large holds every kind of essay.
MOST_CANDIDATES = 600


@dataclass(frozen=True)
class Round:
    """A run of picked essays, which ends once the assignment has `until` graded essays."""

    until: int
    done: int
    left: int

    @property
    def size(self) -> int:
        return self.done + self.left


def round_of(assignment: Assignment, until: int | None = None) -> Round:
    """The round that is under way or, with no `until`, the one that would start now."""
    graded = versions.graded_essays(assignment).count()
    until = until or (FIRST_ROUND if graded < FIRST_ROUND else graded + LATER_ROUNDS)
    start = 0 if until <= FIRST_ROUND else until - LATER_ROUNDS
    left = min(until - graded, candidates(assignment).count())
    return Round(until, done=max(0, graded - start), left=max(0, left))


def candidates(assignment: Assignment) -> QuerySet[Essay]:
    # Ungraded essays copied from last term only show the model what a class looks like.
    own = Q(counts=True) | Q(student=None, original_author=None)
    ungraded = assignment.essays.filter(own, grade=None, blind=False)
    return ungraded.filter(state__in=[State.WAITING, State.SCORED])


def waiting(assignment: Assignment) -> QuerySet[Essay]:
    return candidates(assignment).filter(picks__reason=Grade.Reason.PICKED).order_by("picks__pk")


def is_for(essay: Essay, grader: User) -> bool:
    """Whether to show this grader nothing but the text: never over another person's grade."""
    if essay.grade and essay.grade.by_id != grader.pk:
        return False
    return essay.picks.filter(reason=Grade.Reason.PICKED).exists()


def take_next(assignment: Assignment, grader: User) -> Essay | None:
    """Hand this grader a picked essay, not another's while there is a choice.

    None means that picking is under way, or that no candidate is left.
    """
    with locks.locked(assignment) as current:
        picked = list(waiting(current).exclude(access.own_work(grader)).defer("text"))
        unpicked = candidates(current).exclude(picks__reason=Grade.Reason.PICKED)
        free = [essay for essay in picked if essay.grader_id in (None, grader.pk)]
        if len(free) <= 2 and unpicked.exists():
            jobs.request(job_kinds.PICK, current)
        essay = next(iter(free or picked), None)
        if essay:
            Essay.objects.filter(pk=essay.pk).update(grader=grader)
    return essay


def run(job: Job, progress: Progress) -> None:
    # Imported here so that the web server, which also uses this module, stays light.
    from grading.services.modelling.kept_readings import KeptReadings
    from lsa_core.scoring.picking import pick_essays

    assignment = Assignment.objects.get(pk=job.subject_id)
    in_hand = dict(waiting(assignment).values_list("pk", "text"))
    if len(in_hand) >= LATER_ROUNDS:
        return
    pool = _sample(candidates(assignment).exclude(pk__in=in_hand))
    graded = [*_sample(versions.graded_essays(assignment)).values(), *in_hand.values()]
    count = min(len(pool), max(FIRST_ROUND - len(graded), LATER_ROUNDS))
    if not count:
        return
    # A grader is waiting, so essays that are not yet read are picked without the encoder.
    readings = KeptReadings(assignment.essays.all())
    all_read = all(text in readings for text in (*pool.values(), *graded))
    method = methods.in_effect(assignment) if all_read else methods.FULL
    order = pick_essays(
        list(pool.values()),
        count,
        graded,
        language=methods.language_for_engine(assignment, method),
        method=method,
        readings=readings,
    )
    ids = list(pool)
    with locks.locked(assignment) as current:
        present = set(current.essays.filter(pk__in=ids).values_list("pk", flat=True))
        chosen = [ids[index] for index in order if ids[index] in present]
        Pick.objects.bulk_create(
            [Pick(essay_id=pk, reason=Grade.Reason.PICKED) for pk in chosen], ignore_conflicts=True
        )


def _sample(essays: QuerySet[Essay]) -> dict[int, str]:
    ids = sorted(essays.values_list("pk", flat=True))
    sample = random.Random(0).sample(ids, min(len(ids), MOST_CANDIDATES))
    return dict(Essay.objects.filter(pk__in=sample).order_by("pk").values_list("pk", "text"))
