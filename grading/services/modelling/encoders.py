"""Whether the site has the pretrained encoder. Workers report, and the web server only asks."""

import hashlib
import platform

from django.conf import settings
from django.utils import timezone

from grading.models import Download
from lsa_core.neural import catalog


def is_ready() -> bool:
    """On any machine that runs workers."""
    return settings.NEURAL and Download.objects.filter(state=Download.State.DONE).exists()


def is_here() -> bool:
    return settings.NEURAL and all(model.is_present() for model in catalog.MODELS)


def report_ready() -> None:
    report(Download.State.DONE)


def report(state: Download.State, stage: str = "", progress: float = 0, error: str = "") -> None:
    now = {"state": state, "stage": stage, "progress": progress, "error": error}
    Download.objects.update_or_create(
        machine=_this_machine(), defaults=now | {"heard_at": timezone.now()}
    )


def _this_machine() -> str:
    return hashlib.sha256(f"{platform.node()} {catalog.models_folder()}".encode()).hexdigest()
