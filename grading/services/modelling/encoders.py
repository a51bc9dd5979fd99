"""Whether the site has the pretrained encoder. Workers report, and the web server only asks."""

import hashlib
import platform
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from grading.models import Download
from lsa_core.neural import catalog

# A machine that has been silent for this long is no longer counted on.
SILENCE = timedelta(minutes=2)


def best_download() -> Download | None:
    """The download of the machine that has got furthest. None if the encoder is turned off."""
    if not settings.NEURAL:
        return None
    order: list[str] = [Download.State.DONE, Download.State.RUNNING, Download.State.FAILED]
    found = Download.objects.order_by("-progress")
    unreported = Download(state=Download.State.RUNNING)
    return min(found, key=lambda download: order.index(download.state), default=unreported)


def is_ready() -> bool:
    """On any machine that runs workers."""
    return settings.NEURAL and Download.objects.filter(state=Download.State.DONE).exists()


def is_here() -> bool:
    return settings.NEURAL and own_download().filter(state=Download.State.DONE).exists()


def own_download() -> QuerySet[Download]:
    return Download.objects.filter(machine=_this_machine())


def report_ready() -> None:
    report(Download.State.DONE, progress=1)


def report_damage() -> None:
    """Mark this machine's download as unfinished, so that `downloading.Keeper` mends the files."""
    report(Download.State.RUNNING)


def report(state: Download.State, stage: str = "", progress: float = 0, error: str = "") -> None:
    now = {"state": state, "stage": stage, "progress": progress, "error": error}
    Download.objects.update_or_create(
        machine=_this_machine(), defaults=now | {"heard_at": timezone.now()}
    )


def forget_silent_machines() -> bool:
    """Returns whether there were any."""
    return bool(Download.objects.filter(heard_at__lt=timezone.now() - SILENCE).delete()[0])


def _this_machine() -> str:
    return hashlib.sha256(f"{platform.node()} {catalog.models_folder()}".encode()).hexdigest()
