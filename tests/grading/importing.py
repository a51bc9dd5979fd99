"""Uploading files as an instructor would."""

from django.core.files.base import ContentFile

from grading.models import Import
from grading.services.imports import lifecycle
from tests.grading import factories
from tests.lsa_core.files import makers

FIRST = "The heart has four chambers."
SECOND = "Valves stop blood from flowing backwards."


def start(assignment, files, **options):
    uploaded = [ContentFile(makers.as_bytes(data), name) for name, data in files.items()]
    return lifecycle.start(assignment, uploaded, by=factories.instructor_of(assignment), **options)


def bring_in(assignment, files, skip_problems=False, **options):
    source = lifecycle.confirm(start(assignment, files, **options), skip_problems=skip_problems)
    assert source.state == Import.State.DONE, source.error
    return source


def stored(assignment, *columns):
    return list(assignment.essays.order_by("pk").values_list(*columns))
