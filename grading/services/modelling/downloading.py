"""Getting the pretrained models onto this machine, and mending them, beside a worker."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from django.utils import timezone

from grading.models import Download
from grading.services.base.child_process import ChildFailed, ChildProcess
from grading.services.modelling import encoders
from lsa_core import InputError
from lsa_core.neural import catalog
from lsa_core.neural.download import download
from lsa_core.progress import Progress

logger = logging.getLogger(__name__)

FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 60, 3600
SECONDS_BETWEEN_REPORTS = 0.5


def report_if_present() -> bool:
    """Report the language model as ready if its files are intact. This uses no network."""
    if intact := catalog.MODELS[0].is_intact():
        encoders.report_ready()
    return intact


class Keeper:
    """Call `look` every few seconds. It calls `on_change` when a model has come or gone."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._settled: tuple[object, ...] | None = None
        self._next_try, self._wait = 0.0, FIRST_WAIT_SECONDS
        self._next_heartbeat = self._next_report = 0.0
        self._failure = ""
        self._others = _OtherModels(on_change, self._keep_in_touch)

    def look(self) -> None:
        self._keep_in_touch()
        # Hashing takes a while, so it is done only if the files or what is said of them changed.
        files = _files(catalog.MODELS[:1])
        is_time_to_retry = self._failure and time.monotonic() >= self._next_try
        if (files, _state()) != self._settled or is_time_to_retry:
            self._settle()
            self._on_change()
            self._settled = (files, _state()) if files == _files(catalog.MODELS[:1]) else None
        if not self._failure:
            self._others.look()

    def _keep_in_touch(self) -> None:
        if time.monotonic() >= self._next_heartbeat:
            self._next_heartbeat = time.monotonic() + encoders.SILENCE.total_seconds() / 4
            encoders.own_download().update(heard_at=timezone.now())
            if encoders.forget_silent_machines():
                self._on_change()

    def _settle(self) -> None:
        if not report_if_present():
            failure = self._download() if time.monotonic() >= self._next_try else self._failure
            if failure:
                if not self._failure:
                    logger.warning("%s Until then, the full method is used.", failure)
                self._failure = failure
                encoders.report(Download.State.FAILED, error=failure)
                return
            encoders.report_ready()
        self._failure, self._next_try, self._wait = "", 0, FIRST_WAIT_SECONDS

    def _download(self) -> str:
        """Returns why it failed, if it did."""
        if not self._failure:
            encoders.report(Download.State.RUNNING)
        if not (failure := _fetch(catalog.MODELS[:1], self._report)):
            return ""
        self._next_try = time.monotonic() + self._wait
        self._wait = min(2 * self._wait, LONGEST_WAIT_SECONDS)
        return failure

    def _report(self, stage: str, done: float) -> None:
        self._keep_in_touch()
        # Staff go on seeing the last failure until a new try has really downloaded something.
        if time.monotonic() >= self._next_report and (done > 0.01 or not self._failure):
            self._next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS
            encoders.report(Download.State.RUNNING, stage, done)


class _OtherModels:
    """Key points go by words until their model is here, so nothing is said of it but in the log."""

    def __init__(self, on_change: Callable[[], None], keep_in_touch: Callable[[], None]) -> None:
        self._on_change, self._keep_in_touch = on_change, keep_in_touch
        self._settled: object = []
        self._next_try, self._wait = 0.0, FIRST_WAIT_SECONDS
        self._is_whole = self._has_warned = False

    def look(self) -> None:
        models = catalog.MODELS[1:]
        files = _files(models)
        if files != self._settled:
            self._settled, self._is_whole = files, all(model.is_intact() for model in models)
            if self._is_whole:
                self._next_try, self._wait, self._has_warned = 0, FIRST_WAIT_SECONDS, False
                self._on_change()
        if not models or self._is_whole or time.monotonic() < self._next_try:
            return
        failure = _fetch(models, lambda stage, done: self._keep_in_touch())
        self._next_try = time.monotonic() + self._wait
        self._wait = min(2 * self._wait, LONGEST_WAIT_SECONDS)
        if failure and not self._has_warned:
            self._has_warned = True
            logger.warning("%s Until then, key points are found by their words.", failure)


def _fetch(models: Sequence[catalog.Pretrained], progress: Progress) -> str:
    """Returns why it failed, if it did."""
    child = ChildProcess()
    try:
        child.call(partial(download, models=models), progress=progress)
    except InputError as refusal:
        return str(refusal)
    except OSError as error:
        return (
            f"The pretrained models could not be saved in {catalog.models_folder()}: "
            f"{error.strerror}. LSA_MODELS_DIR can name another folder."
        )
    except (ChildFailed, MemoryError):
        return (
            "The download of the pretrained models was cut short, perhaps for lack of memory. "
            f"They can be copied from another computer into {catalog.models_folder()}."
        )
    finally:
        child.stop()
    return ""


def _state() -> str | None:
    return encoders.own_download().values_list("state", flat=True).first()


def _files(models: Sequence[catalog.Pretrained]) -> list[tuple[str, int, int]]:
    found = []
    for model in models:
        with suppress(OSError):
            for path in sorted(model.folder.iterdir()):
                found.append((str(path), path.stat().st_size, path.stat().st_mtime_ns))
    return found
