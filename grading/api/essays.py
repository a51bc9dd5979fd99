"""Essays and their assessments, as staff see them."""

from datetime import datetime
from http import HTTPStatus
from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import Refusal, refusing_with
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page, page_of
from grading.models import Essay, State, User
from grading.services.essays import attempts, storing
from grading.services.marks import (
    anonymity,
    dashboard,
    evidence,
    grades,
    student_marks,
    suggestions,
)
from grading.services.marks.result_parts import Point
from lsa_core.scale import Scale

router = Router(tags=["Essays and assessments"])


class Selection(Cursor):
    show: Literal["class", "attempts", "examples", "late", "mine", "outdated", "later"] = Field(
        "class", description="`class` is each student's attempt that counts."
    )
    state: State | None = None
    with_scores: bool = Field(
        True, description="False leaves `score` null, so that your grades can still be blind."
    )


class Score(Output):
    score: Point
    low: Point
    high: Point


class EssaySummary(Output):
    id: int
    author: str = Field(description="Only the essay's number, while names are hidden.")
    student_id: int | None
    partner_ids: list[int] = Field(description="A group's other members, who get its mark too.")
    external_id: str | None
    attempt: int
    counts: bool
    state: State
    late: bool
    outdated: bool = Field(description="Its student still has a mark from before a change.")
    awaits_choice: bool = Field(description="It came after a graded attempt, which still counts.")
    word_count: int
    submitted_at: datetime
    blind: bool = Field(description="Its marks are hidden until a person grades it.")
    score: Score | None = Field(description="Null if it is held, or you are kept blind.")
    grade: Point | None
    released: Point | None = Field(
        description="What its student sees, after any penalty. Null for a group whose members' "
        "marks differ: `grades.csv` has each."
    )


class EssayOut(EssaySummary):
    assignment_id: int
    text: str
    has_file: bool
    last_grade_id: int = Field(description="Send it as `last_seen` with your grade.")
    review_request: str | None = Field(description="The student's reason, while it is unanswered.")
    hold_reasons: list[str]
    near_copies: list[int] = Field(description="Classmates' essays that share its wording.")


class FlagOut(Output):
    reason: str
    message: str
    holds: bool
    start: int | None = Field(description="In characters of the essay's text.")
    end: int | None


class NeighbourOut(Output):
    essay_id: int
    cosine: float
    grade: float


class AssessmentOut(Output):
    model_number: int
    held: bool
    score: Score | None = Field(description="Null if it is held.")
    provisional: Score | None = Field(description="A held essay's score. It must not be used.")
    classic: Point
    doubt: float
    learned_from: bool = Field(description="The model knew its grade: this is no second opinion.")
    traits: dict[str, Score]
    explanation: dict[str, float] = Field(description="Parts that add up to the score.")
    flags: list[FlagOut]
    neighbours: list[NeighbourOut]
    created_at: datetime


@router.get("/assignments/{int:assignment_id}/essays", response=Page[EssaySummary])
@access.rule(Rule.STAFF)
def list_essays(
    request: SignedInRequest, assignment_id: int, chosen: Query[Selection]
) -> Page[EssaySummary]:
    """Each with its score, grade and released mark."""
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    listing = dashboard.listing(
        assignment, request.user, show=chosen.show, state=chosen.state or "", search="", order=""
    )
    shown, following = chosen.cut(request, listing.values_list("pk", named=True))
    scale, rows = assignment.scale, dashboard.rows(assignment, [row.pk for row in shown])
    kept_blind = suggestions.is_kept_blind(assignment, request.user)
    if with_scores := chosen.with_scores and not kept_blind:
        suggestions.note_seen(request.user, (row for row in rows if not row.held))
    marks = (_author_and_marks(row, scale, with_scores, kept_blind) for row in rows)
    return page_of(
        (EssaySummary.of(row, **own) for row, own in zip(rows, marks, strict=True)), following
    )


@router.get("/essays/{int:essay_id}", response=EssayOut)
@access.rule(Rule.STAFF)
def get_essay(request: SignedInRequest, essay_id: int, with_score: bool = True) -> EssayOut:
    """With `with_score=false`, a grade that you then give can still count as blind."""
    return described(staffed(request, essay_id), request.user, with_score=with_score)


@router.delete("/essays/{int:essay_id}", response={204: None})
@access.rule(Rule.INSTRUCTOR)
def delete_essay(request: SignedInRequest, essay_id: int) -> None:
    essay = get_object_or_404(access.essays_taught_by(request.user), pk=essay_id)
    with refusing_with(HTTPStatus.CONFLICT):
        storing.remove_one(essay)


@router.post("/essays/{int:essay_id}/count", response=EssayOut)
@access.rule(Rule.STAFF)
def choose_attempt(request: SignedInRequest, essay_id: int) -> EssayOut:
    """Make this attempt the one that counts. Its mark reaches the student when it is released."""
    with refusing_with(HTTPStatus.CONFLICT):
        attempts.choose(staffed(request, essay_id))
    return described(staffed(request, essay_id), request.user)


@router.get("/essays/{int:essay_id}/assessment", response=AssessmentOut)
@access.rule(Rule.STAFF)
def get_assessment(request: SignedInRequest, essay_id: int) -> AssessmentOut:
    """The model's score and its evidence. 409 if there is none, or it is hidden from you."""
    essay = in_sight(staffed(request, essay_id))
    if suggestions.is_kept_blind(essay.assignment, request.user):
        raise Refusal(409, "Assistants grade this assignment blind, and are shown no score.")
    if (found := essay.assessment) is None:
        raise Refusal(409, essay.problem or "This essay has not been scored.")
    suggestions.note_seen(request.user, [essay])
    scale = essay.assignment.scale
    score = _score(scale, found.score, found.low, found.high)
    return AssessmentOut.of(
        found,
        held=essay.held,
        score=None if essay.held else score,
        provisional=score if essay.held else None,
        classic=point(scale, found.classic),
        traits={
            trait.name: _score(trait.scale, **found.traits[trait.key])
            for trait in essay.assignment.traits.all()
            if trait.key in found.traits
        },
        flags=_placed(essay, found.flags),
        neighbours=evidence.nearest(essay, found, request.user),
    )


def staffed(request: SignedInRequest, essay_id: int) -> Essay:
    found = access.essays_staffed_by(request.user).select_related("assessment", "grade", "release")
    return get_object_or_404(found, pk=essay_id)


def in_sight(essay: Essay) -> Essay:
    if essay.blind:
        raise Refusal(409, "This essay's marks are hidden until a person has graded it.")
    return essay


def point(scale: Scale, value: float) -> Point:
    return Point(value, scale.label(value))


def described(essay: Essay, viewer: User, *, with_score: bool = True) -> EssayOut:
    kept_blind = suggestions.is_kept_blind(essay.assignment, viewer)
    with_score = with_score and not kept_blind and not essay.held
    if with_score:
        suggestions.note_seen(viewer, [essay])
    asked = essay.open_request()
    pairs = [] if essay.blind else evidence.copies_of(essay).values_list("first", "second")
    return EssayOut.of(
        essay,
        **_author_and_marks(essay, essay.assignment.scale, with_score, kept_blind),
        text=anonymity.text_shown(essay),
        has_file=bool(essay.file),
        last_grade_id=grades.latest_id(essay),
        review_request=asked.reason if asked else None,
        hold_reasons=[] if essay.blind else evidence.hold_reasons(essay),
        near_copies=[pk for pair in pairs for pk in pair if pk != essay.pk],
    )


def _author_and_marks(
    essay: Essay, scale: Scale, with_score: bool, kept_blind: bool
) -> dict[str, Any]:
    student = None if essay.assignment.hide_names else essay.student
    shown: dict[str, Any] = dict.fromkeys(("score", "grade", "released", "external_id")) | {
        "author": access.author_shown(essay),
        "student_id": student.pk if student else None,
        "partner_ids": [partner.pk for partner in essay.partners.all()] if student else [],
    }
    if student or essay.student is None:
        shown["external_id"] = (student and student.external_id) or essay.external_id or None
    if not essay.blind:
        if with_score and (found := essay.assessment) and not essay.held:
            shown["score"] = _score(scale, found.score, found.low, found.high)
        shown["grade"] = essay.grade and point(scale, essay.grade.value)
        hidden = kept_blind and essay.release is not None and essay.release.automatic
        if not hidden and len(released := student_marks.released_for(essay)) == 1:
            shown["released"] = point(scale, released[0])
    return shown


def _score(scale: Scale, score: float, low: float, high: float) -> Score:
    return Score(score=point(scale, score), low=point(scale, low), high=point(scale, high))


def _placed(essay: Essay, flags: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The flags at their places in the text as it is shown, which lacks any hidden name."""
    shown = anonymity.position_shown(essay)
    return [
        flag | {edge: shown(flag[edge]) for edge in ("start", "end") if flag[edge] is not None}
        for flag in flags
    ]
