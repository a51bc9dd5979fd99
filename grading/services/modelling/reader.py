"""A worker's own process for the encoder and the word lists, which ends when it is idle."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.conf import settings

from grading.services.base.child_process import ChildFailed, ChildProcess
from lsa_core.neural.runtime import KeptWhileUsed, keep_at_least
from lsa_core.proofreading import proofreader, reading
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.word_list_spelling import has_spelling
from lsa_core.text.language import detect_language

Result = TypeVar("Result")


def _start() -> ChildProcess:
    # Only a setting above the engine's own idle time has to be passed on. With a shorter one, the
    # idle worker starts afresh first, which ends its child too.
    keep_at_least(settings.IDLE_SECONDS)
    process = ChildProcess()
    process.call(keep_at_least, settings.IDLE_SECONDS)
    return process


_process = KeptWhileUsed(_start)
_warmed_up: set[tuple[str, bool]] = set()


def language_of(texts: Sequence[str]) -> str:
    return call(detect_language, texts)


def load(language: str, *, encoder: bool) -> None:
    """Have all that these essays need in memory, for some minutes more."""
    call(_load, language, encoder)


def read(texts: Sequence[str]) -> list[reading.Reading]:
    return call(reading.read, texts)


def check_spelling(texts: Sequence[str], language: str) -> list[list[Correction]] | None:
    """None if the language has no word list."""
    return call(_check_spelling, texts, language)


def stop() -> None:
    _process.unload()


def call(function: Callable[..., Result], *arguments: Any) -> Result:
    """The function's module must import no model of the database."""
    try:
        return _process().call(function, *arguments)
    except (ChildFailed, MemoryError):
        stop()
        raise


def _load(language: str, encoder: bool) -> None:
    if encoder:
        reading.encoder()
    if (language, encoder) not in _warmed_up:
        if encoder:
            reading.read([reading.WARM_UP_TEXT])
        else:
            _check_spelling([reading.WARM_UP_TEXT], language)
        _warmed_up.add((language, encoder))


def _check_spelling(texts: Sequence[str], language: str) -> list[list[Correction]] | None:
    if not has_spelling(language):
        return None
    return [proofreader.without_a_model(text, language) for text in texts]
