"""The training job: from an assignment's grades to a model version and its report."""

import tempfile
import time
from typing import Any

import numpy as np
from django.core.files import File
from django.db.models import Max, prefetch_related_objects

from grading.models import Assignment, Job, ModelDetail, ModelVersion
from grading.services.base import answer_keys, job_kinds, jobs, locks
from grading.services.base.answer_keys import Key
from grading.services.modelling import (
    blind_evidence,
    key_evidence,
    measuring,
    methods,
    model_files,
    model_sources,
    reading,
    reading_queue,
    retraining,
    training_inputs,
    versions,
)
from grading.services.modelling.kept_readings import KeptReadings
from grading.services.modelling.training_inputs import Inputs
from lsa_core import ENGINE_VERSION, EssayScorer, InputError, limits
from lsa_core.progress import Progress, portion


def run(job: Job, progress: Progress) -> None:
    assignment = Assignment.objects.get(pk=job.subject_id)
    progress(*_reading_stage(assignment))
    if assignment.method == methods.NEURAL:
        assignment = reading.detect_language(assignment)
    if _must_wait(assignment, methods.in_effect(assignment)):
        reading.help_to_read(job, assignment)
    elif _awaits_evidence(assignment, answer_keys.of(assignment), methods.in_effect(assignment)):
        time.sleep(reading.SECONDS_FOR_OTHER_WORKERS)
    # Under the lock, so that the digest stands for exactly what is chosen. Only ids are read there:
    # this worker runs at a low priority, and a class at its deadline would queue behind it.
    with locks.locked(assignment) as assignment:
        if refusal := model_sources.why_not_trainable(assignment):
            raise InputError(refusal)
        # The rubric is read once, so that every step sees the same one.
        prefetch_related_objects([assignment], "traits")
        settings = model_sources.model_settings(assignment)
        if _must_wait(assignment, settings["method"]):
            jobs.go_on_later(job_kinds.TRAIN, assignment, *_reading_stage(assignment))
            return
        key = answer_keys.of(assignment)
        if _awaits_evidence(assignment, key, settings["method"]):
            jobs.go_on_later(job_kinds.TRAIN, assignment, "Checking key points", 0)
            return
        chosen = training_inputs.choose(assignment)
    inputs = training_inputs.read(assignment, settings, chosen)
    same = assignment.versions.filter(inputs_digest=inputs.digest).first()
    if same and same.is_measured and model_files.is_whole(same):
        with locks.locked(assignment) as current:
            usable = current.versions.filter(pk=same.pk).exists() and versions.fits(same, current)
            if usable and current.model_id != same.pk and not current.model_pinned:
                versions.put_in_use(current, same)
            retraining.retrain_after_pause(current)
        return
    scorer = _fit(assignment, inputs, key, portion(progress, 0.02, 0.5))
    version, detail = _rows(assignment, inputs)
    # A teacher is waiting for suggestions, which need no report. Practice's estimates go straight
    # to students, and a slow training's report would hold up its verdict for too long.
    report_later = retraining.trains_quickly(assignment) and not assignment.practice
    if not report_later:
        measuring.measure(version, detail, scorer, inputs, portion(progress, 0.5, 0.92))
        progress("Saving the model", 0.93)
    if _store(version, detail, scorer) and report_later:
        measuring.measure(version, detail, scorer, inputs, portion(progress, 0.5, 1))
        _save_measures(version, detail)


def _must_wait(assignment: Assignment, method: str) -> bool:
    return method == methods.NEURAL and reading_queue.lacking_readings(assignment).exists()


def _awaits_evidence(assignment: Assignment, key: Key | None, method: str) -> bool:
    return key_evidence.is_awaited(key, method, assignment.essays.filter(problem=""))


def _reading_stage(assignment: Assignment) -> tuple[str, float]:
    if methods.in_effect(assignment) == methods.NEURAL and (left := assignment.unread.count()):
        return f"Reading the essays' language, {left:,} to go", 1 - left / assignment.essays.count()
    return "Reading the essays", 0


def _fit(
    assignment: Assignment, inputs: Inputs, key: Key | None, progress: Progress
) -> EssayScorer:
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
    texts = {essay.pk: essay.text for essay in inputs.graded + inputs.ungraded}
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
        **key_evidence.to_learn_from(key, inputs.settings["method"], texts),
    )


def _can_learn(grades: Any) -> bool:
    given = grades[~np.isnan(grades)]
    may_be_alike = len(given) < limits.FEWEST_GRADED_ESSAYS
    return len(given) >= limits.FEWEST_GRADES and (may_be_alike or len(set(given)) > 1)


def _rows(assignment: Assignment, inputs: Inputs) -> tuple[ModelVersion, ModelDetail]:
    version = ModelVersion(
        assignment=assignment,
        verdict=ModelVersion.Verdict.UNPROVEN,
        graded_count=len(inputs.graded),
        settings=inputs.settings,
        engine_version=ENGINE_VERSION,
        sources_digest=inputs.sources_digest,
        inputs_digest=inputs.digest,
        inputs_read_at=inputs.read_at,
    )
    detail = ModelDetail(
        essay_ids=[essay.pk for essay in inputs.graded],
        grades=[grade.value for grade in inputs.grades],
        ungraded_ids=[essay.pk for essay in inputs.ungraded],
        domain_text_ids=list(inputs.domain_texts),
    )
    return version, detail


def _store(version: ModelVersion, detail: ModelDetail, scorer: EssayScorer) -> bool:
    with tempfile.TemporaryFile() as file:
        scorer.save(file)
        version.file.save("model.npz", File(file), save=False)
    # After a failure the version may be stored all the same, so the job's runner sees to the file.
    if not (kept := _adopt(version, detail)):
        version.file.delete(save=False)
    return kept


def _adopt(version: ModelVersion, detail: ModelDetail) -> bool:
    """Put a new version in use, unless the assignment moved on while it trained."""
    with locks.locked(version.assignment) as assignment:
        if assignment.versions.filter(inputs_read_at__gt=version.inputs_read_at).exists():
            return False
        # An essay erased meanwhile must not live on in a model.
        remaining = set(assignment.essays.values_list("pk", flat=True))
        whole = remaining.issuperset(detail.essay_ids + detail.ungraded_ids)
        if not whole or not versions.fits(version, assignment):
            retraining.retrain_after_pause(assignment)
            return False
        version.number = _last_number(assignment) + 1
        if not version.is_measured and assignment.model:
            _carry_findings(assignment.model, version, detail)
        version.save()
        detail.version = version
        detail.save()
        if not assignment.model_pinned:
            versions.put_in_use(assignment, version)
        versions.prune(assignment)
        retraining.retrain_after_pause(assignment)
    return True


def _carry_findings(last: ModelVersion, version: ModelVersion, detail: ModelDetail) -> None:
    """Lend a new version the last one's findings, so pages stay steady until its report is in.

    Nothing is released on the strength of them.
    """
    if last.settings["method"] == version.settings["method"]:
        version.verdict, version.more, version.evidence = last.verdict, last.more, last.evidence
        detail.out_of_line = ModelDetail.objects.only("out_of_line").get(version=last).out_of_line


def _save_measures(version: ModelVersion, detail: ModelDetail) -> None:
    with locks.locked(version.assignment) as assignment:
        # It may have gone with an erased essay.
        if stored := assignment.versions.filter(pk=version.pk).first():
            version.save(update_fields=measuring.VERSION_FIELDS)
            detail.save(update_fields=measuring.DETAIL_FIELDS)
            if assignment.model_id == version.pk:
                blind_evidence.reconsider(assignment, before=stored.verdict)


def _last_number(assignment: Assignment) -> int:
    """An erased version's number lives on in the history of the essays that it scored."""
    stored = assignment.versions.aggregate(last=Max("number"))
    named = assignment.essays.aggregate(last=Max("assessment__model_number"))
    return max(stored["last"] or 0, named["last"] or 0)
