"""Everything that a person may see of their own data, as one download."""

import json
import tempfile
from dataclasses import asdict
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder

from grading.models import Adjustment, Draft, Essay, User
from grading.services.exports import class_exports
from grading.services.marks import results


def archive(user: User) -> IO[bytes]:
    """It covers courses that they have left too. Marks are as their result pages show them."""
    own = Essay.objects.filter(student__user=user).select_related("assignment__course")
    output = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with ZipFile(output, "w", ZIP_DEFLATED) as files:
        essays = []
        for essay in own.order_by("pk"):
            stem = f"essays/{essay.pk} {class_exports.file_name(essay.assignment.title)}".strip()
            class_exports.add_essay(files, stem, essay)
            essays.append({"file": f"{stem}.txt", **_essay(essay)})
        data = {**_account(user), "essays": essays}
        files.writestr(
            "data.json", json.dumps(data, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
        )
    output.seek(0)
    return output


def _account(user: User) -> dict[str, Any]:
    about = ("username", "name", "email", "time_zone", "date_joined", "last_login")
    adjustments = Adjustment.objects.filter(student__user=user)
    drafts = Draft.objects.filter(student__user=user)
    return {
        "account": {name: getattr(user, name) for name in about},
        "school_accounts": list(user.identities.values("issuer", "subject")),
        "courses": list(user.memberships.values("course__title", "course__term", "role")),
        "class_lists": list(user.students.values("course__title", "name", "external_id", "email")),
        "adjustments": list(
            adjustments.values("assignment__title", "due_at", "extra_attempts", "excused")
        ),
        "drafts": list(drafts.values("assignment__title", "saved_at", "text", "file_text")),
    }


def _essay(essay: Essay) -> dict[str, Any]:
    return {
        "course": essay.assignment.course.title,
        "assignment": essay.assignment.title,
        **{name: getattr(essay, name) for name in ("attempt", "submitted_at", "late", "group")},
        "result": asdict(results.result_of(essay)),
    }
