"""The readings that are stored, in the form that the engine takes them."""

import hashlib
from collections.abc import Iterator, Mapping

from django.db.models import QuerySet

from grading.models import Essay, Reading
from grading.services.modelling.reading_queue import IS_READ
from lsa_core.proofreading import reading as engine
from lsa_core.version import READER_VERSION


def current() -> QuerySet[Reading]:
    return Reading.objects.filter(reader_version=READER_VERSION)


class KeptReadings(Mapping[str, engine.Reading]):
    """These essays' readings by their texts, fetched one at a time: together they are large."""

    def __init__(self, essays: QuerySet[Essay]) -> None:
        self._essays = essays.filter(IS_READ)
        self._ids = dict(self._essays.values_list("digest", "pk"))

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and _digest(text) in self._ids

    def __getitem__(self, text: str) -> engine.Reading:
        stored = Reading.objects.get(essay=self._ids[_digest(text)])
        return engine.Reading.from_bytes(bytes(stored.data))

    def __iter__(self) -> Iterator[str]:
        return iter(self._essays.values_list("text", flat=True).distinct())

    def __len__(self) -> int:
        return len(self._ids)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
