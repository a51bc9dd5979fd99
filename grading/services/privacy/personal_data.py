"""Everything that a person may see of their own data, as one download."""

import json
import tempfile
from dataclasses import asdict
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder

from grading.models import Adjustment, Draft, Essay, Signature, User, written_by
from grading.services.exports import class_exports
from grading.services.marks import results, student_marks


def archive(user: User) -> IO[bytes]:
    """It covers courses that they have left too. Marks are as their result pages show them."""
    own = Essay.objects.filter(written_by(user.students.all())).select_related("assignment__course")
    output = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with ZipFile(output, "w", ZIP_DEFLATED) as files:
        essays = []
        for essay in own.order_by("pk"):
            stem = _stem("essays", essay)
            class_exports.add_essay(files, stem, essay)
            essays.append({"file": f"{stem}.txt", **_essay(student_marks.as_seen_by(essay, user))})
        drafts = []
        for draft in Draft.objects.filter(student__user=user).select_related("assignment"):
            class_exports.add_original(files, _stem("drafts", draft), draft)
            drafts.append(_draft(draft))
        data = {**_account(user), "drafts": drafts, "essays": essays}
        files.writestr(
            "data.json", json.dumps(data, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
        )
    output.seek(0)
    return output


def _stem(folder: str, work: Essay | Draft) -> str:
    return f"{folder}/{work.pk} {class_exports.file_name(work.assignment.title)}".strip()


def _draft(draft: Draft) -> dict[str, Any]:
    about = ("saved_at", "text", "file_name", "file_text")
    return {
        "assignment__title": draft.assignment.title,
        **{name: getattr(draft, name) for name in about},
    }


def _account(user: User) -> dict[str, Any]:
    about = ("username", "name", "former_names", "email", "time_zone", "date_joined", "last_login")
    preferences = ("marks_blind", "wants_suggested_comments")
    listed = ("name", "other_names", "external_id", "other_ids", "email", "groups")
    adjustments = Adjustment.objects.filter(student__user=user)
    return {
        "account": {name: getattr(user, name) for name in (*about, *preferences)},
        "school_accounts": list(user.identities.values("issuer", "subject")),
        "api_tokens": list(user.api_tokens.values("name", "created_at", "used_at")),
        "courses": list(user.memberships.values("course__title", "course__term", "role")),
        "class_lists": list(user.students.values("course__title", *listed)),
        "names_on_uploads": list(
            Signature.objects.filter(student__user=user).values("essay", "name", "ids")
        ),
        "saved_comments": list(user.saved_comments.values("course__title", "text", "shared")),
        "adjustments": list(
            adjustments.values("assignment__title", "due_at", "extra_attempts", "excused")
        ),
    }


def _essay(essay: Essay) -> dict[str, Any]:
    return {
        "course": essay.assignment.course.title,
        "assignment": essay.assignment.title,
        **{name: getattr(essay, name) for name in ("attempt", "submitted_at", "late", "group")},
        "you_submitted_for_group": essay.submitted_by_id == essay.student_id,
        "invited_to_revise": essay.invited,
        **{name: getattr(essay, name) for name in ("revise_by", "is_revision", "revision_due_at")},
        "result": asdict(results.result_of(essay)),
    }
