"""`/healthz` and `/readyz`, for load balancers and monitors."""

import logging
import shutil
import tempfile
from collections.abc import Callable
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import add_never_cache_headers

from gradeserver.celery import reach_broker
from grading.services.base import workers
from grading.services.base.outages import Outage
from lsa_core import limits

logger = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]

PROBES = ("/healthz", "/readyz")
LEAST_FREE_BYTES = 2 * limits.MEGABYTE


def answer_probes(get_response: Handler) -> Handler:
    """A middleware, since a probe comes by any host name and must not be redirected."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in PROBES:
            return get_response(request)
        response = JsonResponse({"alive": True}) if request.path == "/healthz" else _readiness()
        add_never_cache_headers(response)
        return response

    return middleware


def _readiness() -> JsonResponse:
    room = _has_room()
    reachable = _works(_ask_database)
    # The embedded database is on this disk, and still answers questions when it is full.
    database = reachable and (room or connection.vendor != "sqlite")
    storage = room and _works(_write_to_storage)
    return JsonResponse(
        {
            "database": database,
            "storage": storage,
            "broker": _works(reach_broker),
            "workers": reachable and not workers.silent_queues(),
        }
        | ({} if room else {"problem": Outage.DISK_FULL.value}),
        # Essays are taken without a broker or a worker, so those must not turn visitors away.
        status=200 if database and storage else 503,
    )


def _has_room() -> bool:
    """Uploads pass through the temporary folder, wherever they are kept."""
    try:
        folders = (settings.DATA_DIR, tempfile.gettempdir())
        return all(shutil.disk_usage(folder).free >= LEAST_FREE_BYTES for folder in folders)
    except OSError:
        return False


def _works(probe: Callable[[], None]) -> bool:
    try:
        probe()
    except Exception as error:
        logger.warning("%s failed with %s.", probe.__name__, type(error).__name__)
        return False
    return True


def _ask_database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")


def _write_to_storage() -> None:
    default_storage.delete(default_storage.save(f"probe/{uuid4().hex}", ContentFile(b"ready")))
