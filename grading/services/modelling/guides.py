"""Feedback from the space, and the job that builds the guide that it comes from."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from grading.models import Assignment, DomainText, Essay, Feedback, Guide, Job
from grading.services.base import job_kinds, jobs, locks
from grading.services.base.digests import digest_of
from grading.services.modelling import model_files
from grading.services.modelling.feedback import rebuild
from lsa_core import ENGINE_VERSION
from lsa_core.applications import feedback
from lsa_core.progress import Progress


def current(assignment: Assignment) -> Guide | None:
    """The guide to use now. A missing or damaged one is rebuilt in the background."""
    stored = Guide.objects.filter(assignment=assignment).first()
    if stored is None:
        rebuild(assignment)
    if stored is None or not assignment.essays.filter(needs_feedback=True).exists():
        return None
    try:
        model_files.guide(stored)
    except model_files.UNUSABLE:
        stored.delete()
        jobs.request(job_kinds.GUIDE, assignment)
        return None
    return stored


def give_feedback(assignment: Assignment, stored: Guide, essays: Sequence[Essay]) -> None:
    guide = model_files.guide(stored)
    found = {essay.pk: _feedback(guide, essay.text) for essay in essays}
    with locks.locked(assignment) as locked:
        if not Guide.objects.filter(pk=stored.pk).exists():
            # The guide that took its place owes these essays their feedback.
            return
        present = locked.essays.filter(pk__in=found)
        Feedback.objects.bulk_create(
            [Feedback(essay_id=pk, data=found[pk]) for pk in present.values_list("pk", flat=True)],
            update_conflicts=True,
            unique_fields=["essay"],
            update_fields=["data"],
        )
        present.update(needs_feedback=False)


def run(job: Job, progress: Progress) -> None:
    assignment = Assignment.objects.get(pk=job.subject_id)
    texts = list(_readings(assignment).values_list("pk", "title", "text"))
    digest = digest_of((ENGINE_VERSION, texts))
    if Guide.objects.filter(assignment=assignment, inputs_digest=digest).exists():
        return
    stored = Guide(assignment=assignment, engine_version=ENGINE_VERSION, inputs_digest=digest)
    with tempfile.TemporaryFile() as file:
        feedback.Guide.build([text[1:] for text in texts]).save(file)
        stored.file.save("guide.npz", File(file), save=False)
    with locks.locked(assignment) as locked:
        # A text taken from students meanwhile may not live on in a guide.
        readable = _readings(locked).filter(pk__in=[text[0] for text in texts])
        if readable.count() < len(texts):
            transaction.on_commit(partial(stored.file.delete, save=False))
        else:
            Guide.objects.filter(assignment=locked).delete()
            stored.save()
            locked.essays.filter(student__isnull=False, problem="").update(needs_feedback=True)
        jobs.request(job_kinds.SCORE, locked)


def _feedback(guide: feedback.Guide, text: str) -> dict[str, list[dict[str, Any]]]:
    """Coverage and readings. Breaks in coherence are too often false to show to a student."""
    coverage, readings = guide.review(text)
    return {"coverage": list(map(asdict, coverage)), "readings": list(map(asdict, readings))}


def _readings(assignment: Assignment) -> QuerySet[DomainText]:
    """Feedback quotes its texts and names their sections, so only those that students may read."""
    return assignment.domain_texts.filter(staff_only=False)
