"""The first essays to grade: those that teach the model most."""

import random
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from grading import access
from grading.models import Assignment, Essay, Grade, Job, Pick, State, User
from grading.services.base import answer_keys, job_kinds, jobs, locks
from grading.services.modelling import methods, model_sources
from lsa_core.progress import Progress

# After these, each essay opens with a suggested grade.
FIRST_ROUND = 5
# Picking shares a worker with scoring, and a sample this large holds every kind of essay.
MOST_CANDIDATES = 600


@dataclass(frozen=True)
class Round:
    """A run of essays that are graded blind: the first picks, or a check of the model."""

    done: int
    left: int
    is_check: bool = False

    @property
    def size(self) -> int:
        return self.done + self.left


def round_of(assignment: Assignment) -> Round:
    done = model_sources.graded_essays(assignment)[:FIRST_ROUND].count()
    return Round(done, left=candidates(assignment)[: FIRST_ROUND - done].count())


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
    return essay.picks.exists()


def take_next(assignment: Assignment, grader: User) -> Essay | None:
    """Hand this grader a picked essay, not another's while there is a choice.

    None means that picking is under way, or that no candidate is left.
    """
    with locks.locked(assignment) as current:
        picked = list(waiting(current).exclude(access.own_work(grader)).defer("text"))
        unpicked = candidates(current).exclude(picks__reason=Grade.Reason.PICKED)
        free = [essay for essay in picked if essay.grader_id in (None, grader.pk)]
        last_job = jobs.latest(job_kinds.PICK, current)
        too_few = len(picked) < max(round_of(current).left, 1)
        if too_few and unpicked.exists() and not (last_job and last_job.is_open):
            jobs.request(job_kinds.PICK, current)
        essay = next(iter(free or picked), None)
        if essay:
            Essay.objects.filter(pk=essay.pk).update(grader=grader)
    return essay


def run(job: Job, progress: Progress) -> None:
    # Imported here so that the web server, which also uses this module, stays light.
    from grading.services.modelling import key_evidence
    from grading.services.modelling.kept_readings import KeptReadings
    from lsa_core.scoring.picking import pick_essays

    assignment = Assignment.objects.get(pk=job.subject_id)
    in_hand = dict(waiting(assignment).values_list("pk", "text"))
    pool = _sample(candidates(assignment).exclude(pk__in=in_hand))
    done = _sample(model_sources.graded_essays(assignment)) | in_hand
    graded = list(done.values())
    count = min(len(pool), max(FIRST_ROUND - len(graded), 1))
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
        prompt=assignment.prompt,
        readings=readings,
        **key_evidence.to_learn_from(answer_keys.of(assignment), method, pool | done),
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
