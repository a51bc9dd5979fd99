"""What the marking page's script knows of an essay's comments. It holds no hidden name."""

import time
from typing import Any

from django.urls import reverse

from grading import access
from grading.models import Essay, User
from grading.services.marks.comments import bank, places, writing
from lsa_core.text.sentences import sentence_spans


def of(essay: Essay, viewer: User) -> dict[str, Any]:
    # The script keeps the newest of the states that reach it, in whatever order they do.
    at = time.time()
    assignment, shown = essay.assignment, places.ShownText(essay)
    role, traits = access.role_in(assignment.course_id, viewer), list(assignment.traits.all())
    comments = []
    for comment in essay.comments.select_related("by", "saved__criterion"):
        start, end = shown.shown(comment.start, comment.end)
        comments.append(
            {
                **{"key": comment.key, "start": start, "end": end, "text": comment.text},
                "saved": comment.saved_id,
                "criterion": comment.heading(traits),
                "author": "" if comment.by == viewer else str(comment.by or "Former staff"),
                "changeable": writing.may_change(comment, viewer, role),
            }
        )
    saved_comments = []
    for saved in bank.of(assignment, viewer):
        row = saved.criterion_among(traits)
        on_row = {"criterion": row.name if row else "", "row": row and row.key}
        saved_comments.append({"id": saved.pk, "text": saved.text, **on_row})
    language = assignment.language or assignment.detected_language or "en"
    return {
        **{"at": at, "user": viewer.pk, "essay": essay.pk, "assignment": assignment.pk},
        "url": reverse("essay_comments", args=[essay.pk]),
        "suggestions": reverse("suggested_comments", args=[essay.pk]),
        "page": essay.get_absolute_url(),
        "sentences": sentence_spans(shown.text, language),
        "comments": comments,
        "outdated": essay.releases.filter(pk=essay.release_id or 0, comments_changed=True).exists(),
        "bank": saved_comments,
    }
