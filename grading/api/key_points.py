"""An assignment's answer key, and what is found of its points in each essay."""

from http import HTTPStatus
from typing import Annotated

from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import Field, StrictFloat, StrictInt

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import Refusal, refusing_with
from grading.api.essays import staffed
from grading.api.inputs import Id, Input, Text, example, optional
from grading.api.outputs import Count, Output
from grading.models import Assignment, KeyPoint, Tick
from grading.services.assignments import editing, key_editing
from grading.services.assignments.key_editing import EditedKey, EditedPoint
from grading.services.base import answer_keys
from grading.services.base.answer_keys import Key
from grading.services.key_points import checking
from grading.services.key_points.checking import CheckingProgress
from grading.services.marks.key_points import for_staff, new_points
from grading.services.marks.key_points.for_staff import Hint
from lsa_core import limits
from lsa_core.key_points import proposing

router = Router(tags=["Key points"])

MOST_AT_ONCE = 100


class NewPoint(Input):
    id: Id = optional("Of a stored point, which keeps its ticks.")
    text: Text
    other_wordings: list[Text] = Field([], max_length=limits.WORDINGS_OF_A_POINT)
    worth: StrictFloat = Field(1, description="In marks. Negative for a misconception.")
    capped: bool = Field(True, description="If false, it counts beyond the cap.")


class NewKey(Input):
    model_config = example(points=[{"text": "The axis is tilted.", "worth": 2}])

    points: list[NewPoint] = Field(
        max_length=limits.KEY_POINTS, description="A stored point that is left out is deleted."
    )
    cap: Annotated[StrictInt, Field(ge=1, le=limits.KEY_POINTS)] | None = Field(
        None, description="3 for 'any three of these'."
    )
    sets_grade: bool = Field(True, description="If false, the points are only a checklist.")
    shared: bool = Field(
        False,
        description="Students see them while anyone can still hand in: with their released mark "
        "or, in practice, with every draft.",
    )
    model_answer: Text = Field("", description="Its words are no copy. Students never see it.")
    fit_scale: bool = Field(False, description="Make the scale run from 0 to the full marks.")
    last_seen: Text = Field("", description="The key's `version` when you read it.")
    token: Text = Field("", description="From the preview, if grades already given would change.")

    def draft(self) -> EditedKey:
        points = [EditedPoint(**point.model_dump()) for point in self.points]
        settings = self.cap, self.sets_grade, self.shared, self.model_answer, self.fit_scale
        return EditedKey(points, *settings)


class ModelAnswer(Input):
    model_config = example(model_answer="The axis is tilted, so sunlight comes in at an angle.")

    model_answer: Text


class NewTick(Input):
    grade_id: Id = Field(description="The grade that the essay had when you read it.")
    tick: Tick


class NewTicks(Input):
    ticks: list[NewTick] = Field(min_length=1, max_length=MOST_AT_ONCE)


class PointOut(Output):
    id: int
    text: str
    other_wordings: list[str]
    worth: float
    capped: bool


class KeyOut(Output):
    points: list[PointOut]
    cap: int | None
    sets_grade: bool
    shared: bool
    model_answer: str
    full_marks: float | None = Field(description="These give the top of the scale.")
    version: str
    checking: CheckingProgress | None = Field(description="Null while there are no points.")


class Proposal(Output):
    text: str
    worth: float = Field(description="What the model answer says that it is worth, or 1.")
    advice: str = Field(description="Empty if the wording is fine.")


class TotalChange(Output):
    before: str
    after: str
    count: int


class KeyPreview(Output):
    changes: list[TotalChange]
    released: int = Field(description="Of those that change, the marks that go out of date.")
    awaiting: int = Field(description="They keep their grade until a new point is ticked.")
    by_hand: int = Field(description="Grades that are no total of ticks, and stay.")
    losing_ticks: int
    new_scale: str = Field(description="Empty unless the assignment's scale changes.")
    token: str


class Found(Output):
    point_id: int
    tick: Tick
    probability: float = Field(description="That the point is made.")
    start: int = Field(description="In characters of the essay's `text`.")
    end: int
    sentence: str = Field(description="That shows it, or for a missing point the closest.")
    objection: str = Field(description="Why the point's words earn nothing here, if so.")


class SuggestedOut(Output):
    blind: bool = Field(description="Nothing is suggested, since you are to grade it blind.")
    findings: list[Found] = Field(description="A point that is not checked yet has none.")
    total: float | None = Field(description="Null if a point is unchecked, or the essay is held.")
    caution: str


class Unticked(Output):
    essay_id: int
    grade_id: int
    finding: Found | None


@router.get("/assignments/{int:assignment_id}/key-points", response=KeyOut)
@access.rule(Rule.STAFF)
def get_key_points(request: SignedInRequest, assignment_id: int) -> KeyOut:
    """A student has them in their result's `key_points`."""
    assignments = access.assignments_staffed_by(request.user)
    return _described(get_object_or_404(assignments, pk=assignment_id))


@router.put("/assignments/{int:assignment_id}/key-points", response=KeyOut)
@access.rule(Rule.INSTRUCTOR)
def set_key_points(request: SignedInRequest, assignment_id: int, body: NewKey) -> KeyOut:
    """The whole key. 409 if it changed since `last_seen`, or needs the `token` of its preview."""
    assignment = _taught(request, assignment_id)
    try:
        key_editing.save(assignment, body.draft(), token=body.token, last_seen=body.last_seen)
    except (key_editing.PreviewNeeded, editing.ChangedMeanwhile) as refusal:
        raise Refusal(409, str(refusal)) from refusal
    return _described(assignment)


@router.post("/assignments/{int:assignment_id}/key-points/preview", response=KeyPreview)
@access.rule(Rule.INSTRUCTOR)
def preview_key_points(request: SignedInRequest, assignment_id: int, body: NewKey) -> KeyPreview:
    """What this key would do to the grades already given. Nothing is saved."""
    effect, token = key_editing.preview(_taught(request, assignment_id), body.draft())
    changes = [TotalChange(before=old, after=new, count=n) for old, new, n in effect.changes]
    return KeyPreview.of(effect, changes=changes, token=token)


@router.post("/assignments/{int:assignment_id}/key-points/proposals", response=list[Proposal])
@access.rule(Rule.INSTRUCTOR)
def propose_key_points(
    request: SignedInRequest, assignment_id: int, body: ModelAnswer
) -> list[Proposal]:
    """A point for each idea of a model answer. Nothing is saved."""
    language = _taught(request, assignment_id).language
    points = proposing.propose_key(body.model_answer, language or None).points
    return [Proposal.of(one, advice=proposing.advice(one.text, language or "en")) for one in points]


@router.get("/essays/{int:essay_id}/key-points", response=SuggestedOut)
@access.rule(Rule.STAFF)
def get_suggested_ticks(request: SignedInRequest, essay_id: int) -> SuggestedOut:
    """Once you have read them, your grade for this essay is not blind."""
    essay = staffed(request, essay_id)
    if (key := answer_keys.of(essay.assignment)) is None:
        return SuggestedOut(blind=False, findings=[], total=None, caution="")
    panel = for_staff.open_for(key, essay, request.user)
    return SuggestedOut.of(panel, findings=[_found(int(at), h) for at, h in panel.hints.items()])


@router.get("/key-points/{int:key_point_id}/ticks", response=list[Unticked])
@access.rule(Rule.STAFF)
def list_unticked(request: SignedInRequest, key_point_id: int) -> list[Unticked]:
    """Up to 100 essays that were ticked before this point was added, likeliest first."""
    key, point = _point(request, key_point_id)
    return [
        Unticked.of(
            one.essay, essay_id=one.essay.pk, finding=one.hint and _found(point.pk, one.hint)
        )
        for one in new_points.first(key, point, request.user, MOST_AT_ONCE)
    ]


@router.post("/key-points/{int:key_point_id}/ticks", response=Count)
@access.rule(Rule.STAFF)
def tick_new_point(request: SignedInRequest, key_point_id: int, body: NewTicks) -> Count:
    """Each makes a new grade. An essay that has another grade by now is passed over."""
    _, point = _point(request, key_point_id)
    ticks = {one.grade_id: one.tick for one in body.ticks}
    with refusing_with(HTTPStatus.CONFLICT):
        return Count(count=new_points.record(point, ticks, by=request.user))


def _taught(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)


def _point(request: SignedInRequest, key_point_id: int) -> tuple[Key, KeyPoint]:
    point = get_object_or_404(access.key_points_staffed_by(request.user), pk=key_point_id)
    if (key := answer_keys.of(point.assignment)) is None:
        raise Refusal(404, "This key point has been deleted.")
    return key, point


def _found(point_id: int, hint: Hint) -> Found:
    return Found.of(hint, point_id=point_id)


def _described(assignment: Assignment) -> KeyOut:
    key = answer_keys.of(assignment)
    draft = EditedKey.of(key)
    return KeyOut.of(
        draft,
        points=[PointOut.of(point) for point in draft.points],
        full_marks=key.scheme.full_marks if key else None,
        version=key_editing.version_of(key),
        checking=checking.progress(key) if key else None,
    )
