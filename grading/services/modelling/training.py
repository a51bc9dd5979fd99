"""The training job: from an assignment's grades to a model version and its report."""

import hashlib
import tempfile
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from django.core.files import File
from django.db.models import Max, Q, prefetch_related_objects
from django.utils import timezone

from grading.models import Assignment, Essay, Grade, Job, ModelDetail, ModelVersion
from grading.services.base import job_kinds, jobs, locks
from grading.services.modelling import methods, model_files, reading, reading_queue, versions
from grading.services.modelling.kept_readings import KeptReadings
from lsa_core import ENGINE_VERSION, EssayScorer, InputError, limits
from lsa_core.evaluation.cross_validation import evaluate
from lsa_core.evaluation.essay_map import essay_map
from lsa_core.evaluation.report import Report
from lsa_core.progress import Progress, portion


@dataclass(frozen=True)
class Chosen:
    """What a model is to learn from, as it stood at one moment."""

    at: datetime
    sources_digest: str
    # By essay.
    grade_ids: dict[int, int]
    ungraded_ids: list[int]


@dataclass(frozen=True)
class Inputs:
    read_at: datetime
    sources_digest: str
    settings: dict[str, Any]
    graded: list[Essay]
    grades: list[Grade]
    second_grades: dict[int, float]
    picked: set[int]
    ungraded: list[Essay]
    domain_texts: dict[int, str]

    @property
    def digest(self) -> str:
        identity = (self.sources_digest, [(essay.pk, essay.author_key) for essay in self.ungraded])
        return hashlib.sha256(repr(identity).encode()).hexdigest()


def run(job: Job, progress: Progress) -> None:
    assignment = Assignment.objects.get(pk=job.subject_id)
    progress(*_reading_stage(assignment))
    if assignment.method == methods.NEURAL:
        assignment = reading.detect_language(assignment)
    if _must_wait(assignment, methods.in_effect(assignment)):
        reading.help_to_read(job, assignment)
    # Under the lock, so that the digest stands for exactly what is chosen. Only ids are read there:
    # this worker runs at a low priority, and a class at its deadline would queue behind it.
    with locks.locked(assignment) as assignment:
        if refusal := versions.why_not_trainable(assignment):
            raise InputError(refusal)
        # The rubric is read once, so that every step sees the same one.
        prefetch_related_objects([assignment], "traits")
        settings = versions.model_settings(assignment)
        if _must_wait(assignment, settings["method"]):
            jobs.go_on_later(job_kinds.TRAIN, assignment, *_reading_stage(assignment))
            return
        chosen = _choose(assignment)
    inputs = _read(assignment, settings, chosen)
    same = assignment.versions.filter(inputs_digest=inputs.digest).first()
    if same and model_files.is_whole(same):
        with locks.locked(assignment) as current:
            usable = current.versions.filter(pk=same.pk).exists() and versions.fits(same, current)
            if usable and current.model_id != same.pk and not current.model_pinned:
                versions.put_in_use(current, same)
            versions.retrain_after_pause(current)
        return
    scorer = _fit(assignment, inputs, portion(progress, 0.02, 0.5))
    report = _evaluate(scorer, inputs, portion(progress, 0.5, 0.92))
    progress("Saving the model", 0.93)
    _store(assignment, inputs, scorer, report)


def _must_wait(assignment: Assignment, method: str) -> bool:
    return method == methods.NEURAL and reading_queue.lacking_readings(assignment).exists()


def _reading_stage(assignment: Assignment) -> tuple[str, float]:
    if methods.in_effect(assignment) == methods.NEURAL and (left := assignment.unread.count()):
        return f"Reading the essays' language, {left:,} to go", 1 - left / assignment.essays.count()
    return "Reading the essays", 0


def _choose(assignment: Assignment) -> Chosen:
    grade_ids = dict(versions.graded_essays(assignment).order_by("pk").values_list("pk", "grade"))
    others = assignment.essays.filter(Q(counts=True) | Q(student=None), problem="").order_by("pk")
    ungraded_ids = [pk for pk in others.values_list("pk", flat=True) if pk not in grade_ids]
    digest = versions.sources_digest(assignment, [*grade_ids, *ungraded_ids])
    return Chosen(timezone.now(), digest, grade_ids, ungraded_ids)


def _read(assignment: Assignment, settings: dict[str, Any], chosen: Chosen) -> Inputs:
    """What has changed or gone since it was chosen leaves the digest out of date, as it should."""
    essays = assignment.essays.only("assignment", "student", "group", "text").in_bulk()
    given = Grade.objects.filter(essay__assignment=assignment)
    grades, in_force = given.in_bulk(), given.filter(retracted_at=None)
    graded = [
        pk for pk, grade_id in chosen.grade_ids.items() if pk in essays and grade_id in grades
    ]
    second = in_force.filter(reason=Grade.Reason.SECOND)
    return Inputs(
        read_at=chosen.at,
        sources_digest=chosen.sources_digest,
        settings=settings,
        graded=[essays[pk] for pk in graded],
        grades=[grades[chosen.grade_ids[pk]] for pk in graded],
        second_grades=dict(second.values_list("essay", "value")),
        picked=set(in_force.filter(reason=Grade.Reason.PICKED).values_list("essay", flat=True)),
        ungraded=[essays[pk] for pk in chosen.ungraded_ids if pk in essays],
        domain_texts=dict(assignment.domain_texts.values_list("pk", "text")),
    )


def _fit(assignment: Assignment, inputs: Inputs, progress: Progress) -> EssayScorer:
    by_trait = {
        trait: np.array([grade.traits.get(trait.key, np.nan) for grade in inputs.grades])
        for trait in assignment.traits.all()
    }
    # A rubric added after the grading began must not keep the overall grade from being learned.
    learnable = {trait: grades for trait, grades in by_trait.items() if _can_learn(grades)}
    whole_rubric = bool(learnable) and len(learnable) == len(by_trait)
    # The engine's totals are evenly spaced, so letters by percentage are learned as given.
    can_total = whole_rubric and not assignment.totals_by_percent
    scorer = EssayScorer(
        scale=assignment.scale,
        method=inputs.settings["method"],
        traits=tuple(trait.for_engine() for trait in learnable),
        overall=assignment.overall if can_total else Assignment.Overall.GRADED.value,
        language=methods.language_for_engine(assignment, inputs.settings["method"]),
        mechanics=assignment.mechanics,
        word_limit=assignment.max_words,
        screening=True,
    )
    return scorer.fit(
        [essay.text for essay in inputs.graded],
        [grade.value for grade in inputs.grades],
        domain_texts=list(inputs.domain_texts.values()),
        prompt=assignment.prompt,
        ungraded=[essay.text for essay in inputs.ungraded],
        authors=[essay.author_key for essay in inputs.graded],
        ungraded_authors=[essay.author_key for essay in inputs.ungraded],
        trait_grades={trait.name: grades for trait, grades in learnable.items()} or None,
        progress=progress,
        readings=KeptReadings(assignment.essays.all()),
    )


def _can_learn(grades: Any) -> bool:
    given = grades[~np.isnan(grades)]
    return len(given) >= limits.FEWEST_GRADED_ESSAYS and len(set(given)) > 1


def _evaluate(scorer: EssayScorer, inputs: Inputs, progress: Progress) -> Report:
    second = [inputs.second_grades.get(essay.pk, np.nan) for essay in inputs.graded]
    groups = [essay.group for essay in inputs.graded]
    return evaluate(
        scorer,
        second_grades=second if inputs.second_grades else None,
        groups=groups if any(groups) else None,
        picked=np.array([essay.pk in inputs.picked for essay in inputs.graded]),
        progress=progress,
    )


def _would_change(assignment: Assignment, scorer: EssayScorer) -> dict[int, float]:
    released = list(assignment.essays.filter(release__automatic=True).select_related("release"))
    if not released:
        return {}
    assessments = scorer.assess(
        [essay.text for essay in released],
        authors=[essay.author_key for essay in released],
        readings=KeptReadings(assignment.essays.all()),
    )
    return {
        essay.pk: assessment.score
        for essay, assessment in zip(released, assessments, strict=True)
        if essay.release and assessment.score != essay.release.earned
    }


def _map(inputs: Inputs, scorer: EssayScorer) -> list[tuple[int, float, float]]:
    essays = inputs.graded + inputs.ungraded
    places = essay_map(scorer, [essay.text for essay in essays])
    return [(essays[index].pk, x, y) for index, x, y in places]


def _store(assignment: Assignment, inputs: Inputs, scorer: EssayScorer, report: Report) -> None:
    version = ModelVersion(
        assignment=assignment,
        verdict=report.verdict.value,
        qwk=report.agreement.qwk,
        graded_count=len(inputs.graded),
        settings=inputs.settings,
        engine_version=ENGINE_VERSION,
        sources_digest=inputs.sources_digest,
        inputs_digest=inputs.digest,
        inputs_read_at=inputs.read_at,
    )
    detail = ModelDetail(
        report=report.to_dict(),
        essay_ids=[essay.pk for essay in inputs.graded],
        grades=[grade.value for grade in inputs.grades],
        ungraded_ids=[essay.pk for essay in inputs.ungraded],
        domain_text_ids=list(inputs.domain_texts),
        map=_map(inputs, scorer),
        would_change=_would_change(assignment, scorer),
    )
    with tempfile.TemporaryFile() as file:
        scorer.save(file)
        version.file.save("model.npz", File(file), save=False)
    kept = False
    try:
        kept = _adopt(version, detail, inputs)
    finally:
        if not kept:
            version.file.delete(save=False)


def _adopt(version: ModelVersion, detail: ModelDetail, inputs: Inputs) -> bool:
    """Put a new version in use, unless the assignment moved on while it trained."""
    with locks.locked(version.assignment) as assignment:
        if assignment.versions.filter(inputs_read_at__gt=version.inputs_read_at).exists():
            return False
        # An essay erased meanwhile must not live on in a model.
        remaining = set(assignment.essays.values_list("pk", flat=True))
        whole = remaining.issuperset(detail.essay_ids + detail.ungraded_ids)
        if not whole or not versions.fits(version, assignment):
            versions.retrain_after_pause(assignment)
            return False
        version.number = _last_number(assignment) + 1
        version.save()
        detail.version = version
        detail.save()
        if not assignment.model_pinned:
            versions.put_in_use(assignment, version)
        versions.prune(assignment)
        versions.retrain_after_pause(assignment)
    return True


def _last_number(assignment: Assignment) -> int:
    """An erased version's number lives on in the history of the essays that it scored."""
    stored = assignment.versions.aggregate(last=Max("number"))
    named = assignment.essays.aggregate(last=Max("assessment__model_number"))
    return max(stored["last"] or 0, named["last"] or 0)
