"""Loading stored models in a worker. A file never changes, so its name can key a cache."""

from functools import lru_cache
from io import BytesIO

from django.core.files.storage import default_storage

from grading.models import Guide, ModelVersion
from lsa_core import EssayScorer, InputError
from lsa_core.applications import feedback

KEPT_IN_MEMORY = 8
# What a file that is damaged or lost raises, unlike storage that is merely down.
UNUSABLE = (InputError, FileNotFoundError)


def scorer(version: ModelVersion) -> EssayScorer:
    return _scorer(version.file.name)


def guide(stored: Guide) -> feedback.Guide:
    return _guide(stored.file.name)


def is_whole(version: ModelVersion) -> bool:
    try:
        _scorer.__wrapped__(version.file.name)
    except UNUSABLE:
        return False
    return True


@lru_cache(maxsize=KEPT_IN_MEMORY)
def _scorer(name: str) -> EssayScorer:
    return EssayScorer.load(contents(name))


@lru_cache(maxsize=KEPT_IN_MEMORY)
def _guide(name: str) -> feedback.Guide:
    return feedback.Guide.load(contents(name))


def contents(name: str) -> BytesIO:
    with default_storage.open(name) as file:
        return BytesIO(file.read())
