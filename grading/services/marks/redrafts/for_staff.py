"""What a grader is shown of an earlier attempt, while marking a later one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grading import access
from grading.models import Essay, Grade, Release, User
from grading.services.base import coursework
from grading.services.marks import suggestions
from grading.services.marks.comments import places, released
from grading.services.marks.redrafts import following
from grading.services.marks.redrafts.following import Followed
from grading.services.marks.result_parts import TextComment
from lsa_core.text.changes import Changes


@dataclass(frozen=True)
class EarlierAttempt:
    essay: Essay
    # All that it could be compared with, oldest first.
    choices: list[Essay]
    has_same_words: bool
    value: float | None = None
    automatic: bool = False
    comment: str = ""
    # Both by the criterion's key, which the rubric may no longer have.
    traits: Mapping[str, float] = field(default_factory=dict)
    trait_comments: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    """Both texts are as staff see them, so it holds no hidden name."""

    before: str
    after: str
    changes: Changes
    comments: list[Followed]


def earlier_than(
    essay: Essay, viewer: User, *, blind: bool, chosen: str = ""
) -> EarlierAttempt | None:
    """For a page that is about to be shown. It is the attempt whose id is `chosen`, or else the
    last whose mark the student has, or else the last that was graded, or else just the last.

    The model may have learned from an earlier grade, or have swayed it. A grader who has that in
    view would agree with the model for the wrong reason, so their grade is no blind evidence.
    """
    if essay.attempt == 1 or not (choices := _choices(essay, viewer)):
        return None
    found = max(
        reversed(choices),
        key=lambda one: (str(one.pk) == chosen, bool(one.release_id), bool(one.grade_id)),
    )
    found.assignment = essay.assignment
    earlier = EarlierAttempt(found, choices, found.has_words_of(essay))
    given: Release | Grade | None = found.release or found.grade
    automatic = bool(found.release and found.release.automatic)
    if given is None or found.blind or (automatic and blind):
        return earlier
    suggestions.note_shown(viewer, {essay.pk})
    return replace(
        earlier,
        value=given.earned if isinstance(given, Release) else given.value,
        automatic=automatic,
        comment=given.comment,
        traits=given.traits,
        trait_comments=given.trait_comments,
    )


def compare(earlier: Essay, later: Essay) -> Comparison:
    """The comments are those that the student had or, with no release, those that staff wrote."""
    before, after = places.ShownText(earlier), places.ShownText(later)
    if earlier.release:
        copy = earlier.release.comments
    else:
        copy = released.copies(earlier.assignment, [earlier.pk])[earlier.pk]
    shown = [
        TextComment(*before.shown(each["start"], each["end"]), each["text"], each["criterion"])
        for each in copy
    ]
    changes = Changes(before.text, after.text)
    followed = following.comments(shown, changes, before.text, after.text)
    return Comparison(before.text, after.text, changes, followed)


def _choices(essay: Essay, viewer: User) -> list[Essay]:
    authors = coursework.behind(essay.assignment, [essay.pk]).get(essay.pk, [])
    ids = {
        pk for work in authors for pk, one in work.attempts.items() if one.attempt < essay.attempt
    }
    essays = Essay.objects.filter(
        pk__in=ids - set(access.own_essay_ids(viewer, essay.assignment_id))
    )
    return list(essays.select_related("grade", "release").defer("text").order_by("attempt", "pk"))
