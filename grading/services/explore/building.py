"""The job that builds a course's spaces.

A passage's title is its row's kind and id. An essay's text is not kept: it is read from the
database, under the viewer's own access, each time that it is shown.
"""

import tempfile
from dataclasses import replace
from functools import partial

from django.core.files import File
from django.db import transaction

from grading.models import Course, CourseSpace, Essay, Job
from grading.services.base import job_kinds, jobs, locks
from grading.services.explore import current_spaces
from grading.services.marks import anonymity
from lsa_core.applications.corpus import Corpus
from lsa_core.applications.outline import Passage, document_passages
from lsa_core.progress import Progress, portion
from lsa_core.space.semantic_space import NoSpaceError

TEXT, ESSAY = "text ", "essay "


def run(job: Job, progress: Progress) -> None:
    course = Course.objects.get(pk=job.subject_id)
    _refresh(course, portion(progress, 0, 0.5), with_essays=False)
    _refresh(course, portion(progress, 0.5, 1), with_essays=True)


def _refresh(course: Course, progress: Progress, *, with_essays: bool) -> None:
    spaces = course.spaces.filter(with_essays=with_essays)
    digest = current_spaces.inputs_digest(course, with_essays=with_essays)
    if digest is None:
        spaces.delete()
        return
    if spaces.filter(inputs_digest=digest).exists():
        return
    latest = current_spaces.essays_of(course).order_by("-pk")[
        : current_spaces.MOST_ESSAYS * with_essays
    ]
    essays = {
        essay.pk: anonymity.searchable_text(essay)
        for essay in anonymity.with_authors(latest).iterator(chunk_size=500)
    }
    space = CourseSpace(course=course, with_essays=with_essays, inputs_digest=digest)
    texts = dict(current_spaces.texts_of(course, with_essays=with_essays).values_list("pk", "text"))
    if corpus := _corpus(texts, essays, progress):
        with tempfile.TemporaryFile() as file:
            corpus.save(file)
            space.file.save("space.npz", File(file), save=False)
    with transaction.atomic():
        locks.lock_whole_courses([course.pk])
        course_exists = Course.objects.filter(pk=course.pk).exists()
        remaining = Essay.objects.filter(assignment__course=course).values_list("pk", flat=True)
        # An essay erased meanwhile must not live on in a space.
        if course_exists and essays.keys() <= set(remaining):
            spaces.delete()
            space.save()
            return
        transaction.on_commit(partial(space.file.delete, save=False))
        if course_exists:
            jobs.request(job_kinds.EXPLORE, course)


def _corpus(texts: dict[int, str], essays: dict[int, str], progress: Progress) -> Corpus | None:
    read = document_passages([(f"{TEXT}{pk}", text) for pk, text in texts.items()])
    written = [Passage(f"{ESSAY}{pk}", "", text) for pk, text in essays.items()]
    try:
        corpus = Corpus.of_passages(read + written, progress=progress)
    except NoSpaceError:
        return None
    return replace(corpus, passages=read + [replace(essay, text="") for essay in written])
