"""Writing and changing an assignment's answer key."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import lcm
from typing import Self

from django.db import transaction

from grading.models import AnswerKey, Assignment, KeyPoint
from grading.services.assignments import editing, key_totals, rescaling
from grading.services.assignments.conversion import Way
from grading.services.assignments.key_totals import Effect
from grading.services.base import answer_keys, locks
from grading.services.base.answer_keys import Key
from grading.services.base.digests import digest_of
from grading.services.modelling import retraining, versions
from lsa_core import InputError, limits
from lsa_core.files.documents.paragraphs import printable
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.points import as_points
from lsa_core.scale import Scale
from lsa_core.text.size import check_essay_length

MOST_MARKS = 1000


@dataclass(frozen=True)
class EditedPoint:
    text: str
    # Negative for a misconception.
    worth: float = 1
    other_wordings: Sequence[str] = ()
    capped: bool = True
    # None if it is new.
    id: int | None = None


@dataclass(frozen=True)
class EditedKey:
    """The whole key. A stored point that it lacks is deleted."""

    points: Sequence[EditedPoint] = ()
    cap: int | None = None
    sets_grade: bool = True
    shared: bool = False
    model_answer: str = ""
    # Make the assignment's scale run from 0 to the points' full marks.
    fit_scale: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, key: Key | None) -> Self:
        if key is None:
            return cls()
        stored = key.stored
        points = [
            EditedPoint(p.text, p.worth, tuple(p.other_wordings), p.capped, p.pk)
            for p in key.points
        ]
        return cls(points, stored.cap, stored.sets_grade, stored.shared, stored.model_answer)

    @property
    def scheme(self) -> Scheme:
        return Scheme([p.worth for p in self.points], self.cap, [p.capped for p in self.points])

    @property
    def own_scale(self) -> Scale:
        """The coarsest from 0 to full marks that has every total, and every whole mark."""
        worths = [Fraction(abs(point.worth)).limit_denominator(100) for point in self.points]
        step = 1 / lcm(*(w.denominator for w in worths))
        return Scale(0, round(self.scheme.full_marks, 9), step)


class PreviewNeeded(InputError):
    """Nothing was saved. Save again with this `token`, which stands for just this effect."""

    def __init__(self, effect: Effect, token: str) -> None:
        super().__init__("This changes grades already given. Check its effect, and save again.")
        self.effect, self.token = effect, token


def version_of(key: Key | None) -> str:
    """What an editor passes back as `last_seen`, to learn if the key changed meanwhile."""
    return digest_of(EditedKey.of(key))[:16]


def save(
    assignment: Assignment, draft: EditedKey, *, token: str = "", last_seen: str = ""
) -> Effect | None:
    """Save all of it or none. Returns None if that is the key already, as after a double click."""
    draft = _checked(draft)
    with locks.locked(assignment) as current:
        if current.is_exam:
            raise InputError("An exam's key points belong to its questions.")
        old = answer_keys.of(current)
        scale = scale_for(current, draft)
        if _without_ids(draft) == _without_ids(EditedKey.of(old)) and scale == current.scale:
            return None
        if last_seen and last_seen != version_of(old):
            raise editing.ChangedMeanwhile(
                "The key points were changed after you read them, so yours are not saved."
            )
        before = key_totals.before_change(current)
        awaited_before = current.essays.filter(old.awaiting_ticks).count() if old else 0
        new_scale = "" if scale == current.scale else str(scale)
        deleted = _store(current, draft)
        key = answer_keys.of(current)
        retotalled = key is not None and _bring_grades_along(key, scale)
        effect = replace(key_totals.effect(current, key, before, deleted), new_scale=new_scale)
        has_new_points = effect.awaiting > awaited_before
        # Totals that await a new point stand still for now, and take this change with its tick.
        moves_later = bool(effect.awaiting) and _totals_differently(old, key)
        moves_totals = effect.changed or has_new_points or moves_later
        if moves_totals or effect.losing_ticks or (new_scale and before):
            wanted = digest_of((draft, effect))
            if token != wanted:
                raise PreviewNeeded(effect, wanted)
        current.refresh_from_db()
        if current.model_id and (retotalled or (has_new_points and draft.sets_grade)):
            # Its scores are totals of the old points and worths.
            versions.retire(current)
        retraining.retrain_after_pause(current)
        answer_keys.follow(current)
    assignment.refresh_from_db()
    return effect


def preview(assignment: Assignment, draft: EditedKey) -> tuple[Effect, str]:
    """What saving would do, and the token that it needs, if any."""
    with transaction.atomic():
        try:
            effect = save(Assignment.objects.get(pk=assignment.pk), draft)
        except PreviewNeeded as needed:
            return needed.effect, needed.token
        transaction.set_rollback(True)
    return effect or Effect([], 0, 0, 0, 0), ""


def copy(source: Assignment, made: Assignment) -> dict[str, str]:
    """Returns each new point's key, by the old one's. The next class is not shown them."""
    if (key := answer_keys.of(source)) is None:
        return {}
    save(made, replace(_without_ids(EditedKey.of(key)), shared=False))
    return {old.key: new.key for old, new in zip(key.points, made.key_points.all(), strict=True)}


def _totals_differently(old: Key | None, new: Key | None) -> bool:
    return bool(old and new and new.sets_grade and old.meaning != new.meaning)


def _without_ids(draft: EditedKey) -> EditedKey:
    return replace(draft, points=[replace(point, id=None) for point in draft.points])


def _checked(draft: EditedKey) -> EditedKey:
    if not draft.points:
        return EditedKey()
    check_essay_length(draft.model_answer, "The model answer")
    typed = [list(map(printable, [point.text, *point.other_wordings])) for point in draft.points]
    points = [
        replace(point, text=text, other_wordings=tuple(others), worth=round(float(point.worth), 2))
        for point, (text, *others) in zip(draft.points, as_points(typed), strict=True)
    ]
    texts, ids = [point.text.casefold() for point in points], [point.id for point in points]
    for at, point in enumerate(points):
        if not 0 < abs(point.worth) <= MOST_MARKS:
            raise InputError(f"Key point {at + 1} must be worth from 0.01 to {MOST_MARKS} marks.")
        if texts[at] in texts[:at] or (point.id and point.id in ids[:at]):
            raise InputError(f"Key point {at + 1} repeats an earlier one. Remove one of them.")
    if draft.cap is not None and draft.cap > limits.KEY_POINTS:
        raise InputError(f"The cap can be at most {limits.KEY_POINTS}, as a key's points can.")
    checked = replace(draft, points=points, model_answer=printable(draft.model_answer))
    # Making the scheme raises InputError if these worths and this cap can give no total.
    _ = checked.scheme
    return checked


def scale_for(assignment: Assignment, draft: EditedKey) -> Scale:
    totalled = assignment.overall == Assignment.Overall.TOTAL
    if not (draft.fit_scale and draft.points and draft.sets_grade) or totalled:
        return assignment.scale
    own, now = draft.own_scale, assignment.scale
    # A finer scale stays as fine, as for half marks that are given by hand.
    if not now.labels and now.step < own.step and (own.step / now.step).is_integer():
        return Scale(0, own.high, now.step)
    return own


def _store(locked: Assignment, draft: EditedKey) -> set[str]:
    """Returns the keys of the points that it deleted."""
    stored = locked.key_points.in_bulk()
    for position, given in enumerate(draft.points):
        if given.id is not None and given.id not in stored:
            raise InputError(f"Key point {position + 1} was deleted meanwhile. Add it anew.")
        point = KeyPoint(assignment=locked) if given.id is None else stored.pop(given.id)
        if point.pk and point.wordings != [given.text, *given.other_wordings]:
            point.version += 1
        point.text, point.other_wordings = given.text, list(given.other_wordings)
        point.position, point.worth, point.capped = position, given.worth, given.capped
        point.save()
    locked.key_points.filter(pk__in=stored).delete()
    if draft.points:
        names = ("cap", "sets_grade", "shared", "model_answer")
        settings = {name: getattr(draft, name) for name in names}
        AnswerKey.objects.update_or_create(assignment=locked, defaults=settings)
    else:
        AnswerKey.objects.filter(assignment=locked).delete()
        locked.suggested_ticks.all().delete()
    locked.has_key_points = bool(draft.points)
    locked.save(update_fields=["has_key_points"])
    return set(map(str, stored))


def _bring_grades_along(key: Key, scale: Scale) -> bool:
    """In whichever order keeps every total on the stored scale. Returns whether any changed."""
    locked, old = key.assignment, key.assignment.scale
    if scale.high >= old.high and scale != old:
        _rescale(locked, scale)
    locked.scale = scale
    retotalled = key_totals.add_up_again(key)
    if scale.high < old.high:
        _rescale(locked, scale)
    return retotalled


def _rescale(locked: Assignment, scale: Scale) -> None:
    """Grades are kept as written: 3 marks are still 3 marks when the key's total changes."""
    settings = editing.Settings({"scale": scale})
    try:
        editing.change(locked, settings)
    except rescaling.ChoiceNeeded as question:
        if not question.can_keep:
            raise InputError(
                f"Some grades already given are not on a scale of {scale}. Leave the scale as "
                "it is, or change it under Settings, where they can be converted."
            ) from question
        editing.change(locked, settings, Way.KEEP, question.token)
    locked.refresh_from_db()
