"""Comments that staff are offered on an essay. One is stored only when `writing.put` takes it."""

from typing import Any

from grading import access
from grading.models import DismissedSuggestion, Essay, User
from grading.services.base import locks
from grading.services.marks.comments import places, writing
from grading.services.marks.comments.precedents import Precedents, name_of
from grading.services.marks.corrections import showing
from grading.services.marks.corrections.dismissals import Dismissed
from lsa_core import InputError


def of(essay: Essay, viewer: User) -> list[dict[str, Any]]:
    """With their places in the text as staff are shown it."""
    if not viewer.wants_suggested_comments:
        return []
    if essay.pk in access.own_essay_ids(viewer, essay.assignment_id):
        return []
    precedents = Precedents(essay, viewer)
    if not precedents.wordings:
        return []
    # Imported here so that the web server starts without scipy.
    from lsa_core.commenting.suggesting import suggest

    target = precedents.target(showing.undismissed(essay, Dismissed(essay.assignment)))
    found = suggest(target, precedents.latest_first())
    shown, offered = places.ShownText(essay), []
    for name, span in found:
        (start, end), (text, saved) = shown.shown(*span), precedents.wordings[name]
        quote = shown.text[start:end]
        offered.append({"start": start, "end": end, "quote": quote, "text": text, "saved": saved})
    return offered


def dismiss(essay: Essay, entry: writing.CommentEntry, *, by: User) -> None:
    """It is not offered there again, and less readily at like places. Safe to send twice."""
    with locks.locked(essay.assignment) as assignment:
        essay = locks.present(assignment.essays.all(), essay)
        writing.check_not_own(assignment, [essay.pk], by)
        places.check(essay.text, entry.start, entry.end)
        text, saved = writing.wording(assignment, entry.text, entry.saved)
        if essay.dismissed_suggestions.count() >= writing.MOST_ON_AN_ESSAY:
            raise InputError("No more suggestions can be dismissed on this essay.")
        place = {"start": entry.start, "end": entry.end}
        DismissedSuggestion.objects.get_or_create(
            essay=essay,
            key=entry.key,
            defaults={**place, "saved": saved, "wording": name_of(text), "by": by},
        )


def restore(essay: Essay, key: str, *, by: User) -> None:
    """Undo one's own dismissal."""
    with locks.locked(essay.assignment):
        essay.dismissed_suggestions.filter(key=key, by=by).delete()


def switch(user: User, *, on: bool) -> None:
    """For this person alone. Their comments go on teaching meanwhile."""
    user.wants_suggested_comments = on
    user.save(update_fields=["wants_suggested_comments"])
