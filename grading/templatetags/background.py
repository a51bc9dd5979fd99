from typing import Any

from django import template

from grading.models import Assignment, Download
from grading.services.base import job_kinds, workers
from grading.services.modelling import encoders, methods

register = template.Library()


@register.inclusion_tag("partials/worker_notice.html")
def worker_notice() -> dict[str, bool]:
    unattended = workers.unattended_queues()
    return {"scoring": job_kinds.QUICK in unattended, "training": job_kinds.LONG in unattended}


@register.inclusion_tag("partials/encoder_notice.html", takes_context=True)
def encoder_notice(context: template.RequestContext, in_detail: bool = False) -> dict[str, Any]:
    """A failure is told once, except `in_detail`, which is for those who can mend it."""
    download, request = encoders.best_download(), context.request
    if download is None or download.state == Download.State.DONE:
        return {}
    if download.state == Download.State.FAILED and not in_detail:
        # What htmx fetches is shown only in part.
        if request.session.get("told_of_no_encoder") or "HX-Request" in request.headers:
            return {}
        request.session["told_of_no_encoder"] = True
    return {"download": download, "in_detail": in_detail}


@register.inclusion_tag("model/_method.html")
def method_notice(assignment: Assignment, teaches: bool) -> dict[str, Any]:
    offer = teaches and methods.could_move_up(assignment)
    return {"assignment": assignment, "note": methods.note(assignment), "offer": offer}
