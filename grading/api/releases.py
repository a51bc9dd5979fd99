"""Showing marks to students, and taking them back."""

from http import HTTPStatus

from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field, StrictFloat

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api import essays
from grading.api.errors import refusing_with
from grading.api.inputs import Input
from grading.api.outputs import Count, Output
from grading.api.paging import Cursor
from grading.models import Assignment, Essay, State
from grading.services.marks import dashboard, offers, releases, suggestions
from grading.services.marks.result_parts import Point
from grading.services.modelling import score_bar

router = Router(tags=["Release"])

WITH_SCORES = Field(True, description="False releases only the grades that people gave.")

ONLY_OUTDATED = Field(False, description="Only what corrects a mark that a student has now.")


class PreviewChoice(Cursor):
    with_scores: bool = WITH_SCORES
    only_outdated: bool = ONLY_OUTDATED


class BulkRelease(Input):
    token: str = Field(description="From the preview, which is exactly what is released.")
    with_scores: bool = WITH_SCORES
    only_outdated: bool = ONLY_OUTDATED


class OneRelease(Input):
    expected: StrictFloat = Field(description="The value of the grade, or else score, you saw.")


class LeftOut(Output):
    count: int
    reason: str


class ReleaseOutcome(Output):
    graded: int
    scored: int
    left_out: list[LeftOut]


class ToRelease(Output):
    essay_id: int
    student_id: int | None = Field(description="A group's essay is listed for each member.")
    mark: Point = Field(description="After any penalty.")
    automatic: bool = Field(description="It is the model's score, and not a person's grade.")


class ReleasePreview(ReleaseOutcome):
    token: str
    scores_barred: str = Field(description="Why the model's scores are left out. Empty if not.")
    items: list[ToRelease]
    next: str | None


@router.get("/assignments/{int:assignment_id}/release", response=ReleasePreview)
@access.rule(Rule.INSTRUCTOR)
def preview_release(
    request: SignedInRequest, assignment_id: int, chosen: Query[PreviewChoice]
) -> ReleasePreview:
    """What a release would give out now, a page at a time. The `token` stands for all of it."""
    assignment = _assignment(request, assignment_id)
    preview = releases.preview(
        assignment, with_scores=chosen.with_scores, only_outdated=chosen.only_outdated
    )
    ids, following = chosen.cut_list(request, preview.essay_ids)
    rows, scale = dashboard.rows(assignment, ids), assignment.scale
    offered = offers.for_essays(assignment, rows)
    if assignment.is_exam and preview.scored:
        suggestions.note_all_seen(request.user, assignment)
    suggestions.note_seen(request.user, (row for row in rows if not row.grade_id))
    return ReleasePreview.of(
        preview,
        left_out=_left_out(preview),
        scores_barred="" if assignment.is_exam else score_bar.why_scores_are_barred(assignment),
        items=[
            ToRelease(
                essay_id=row.pk,
                student_id=None if assignment.hide_names else offer.work.student_id,
                mark=essays.point(scale, offer.value),
                automatic=row.state != State.GRADED,
            )
            for row in rows
            for offer in offered.get(row.pk, [])
        ],
        next=following,
    )


@router.post("/assignments/{int:assignment_id}/release", response=ReleaseOutcome)
@access.rule(Rule.INSTRUCTOR)
def release_all(request: SignedInRequest, assignment_id: int, body: BulkRelease) -> ReleaseOutcome:
    """409, and nothing is released, if any of it has changed since the preview. Sent twice,
    it releases once."""
    assignment = _assignment(request, assignment_id)
    with refusing_with(HTTPStatus.CONFLICT):
        done = releases.release_all(assignment, **body.given(), by=request.user)
    return ReleaseOutcome.of(done, left_out=_left_out(done))


@router.delete("/assignments/{int:assignment_id}/release", response=Count)
@access.rule(Rule.INSTRUCTOR)
def withdraw_all(request: SignedInRequest, assignment_id: int) -> Count:
    """Hide every mark from students again."""
    return Count(count=releases.withdraw(_assignment(request, assignment_id), by=request.user))


@router.post("/essays/{int:essay_id}/release", response=essays.EssayOut)
@access.rule(Rule.INSTRUCTOR)
def release_one(request: SignedInRequest, essay_id: int, body: OneRelease) -> essays.EssayOut:
    """409 if its mark is no longer the one expected, or it has no grade and is held or its
    model is not usable."""
    essay = _essay(request, essay_id)
    with refusing_with(HTTPStatus.CONFLICT):
        releases.release_one(essay, by=request.user, expected=body.expected)
    return essays.described(_essay(request, essay_id), request.user)


@router.delete("/essays/{int:essay_id}/release", response=Count)
@access.rule(Rule.INSTRUCTOR)
def withdraw_one(request: SignedInRequest, essay_id: int) -> Count:
    essay = _essay(request, essay_id)
    return Count(count=releases.withdraw(essay.assignment, [essay.pk], by=request.user))


def _assignment(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)


def _essay(request: SignedInRequest, essay_id: int) -> Essay:
    return get_object_or_404(access.essays_taught_by(request.user), pk=essay_id)


def _left_out(preview: releases.Preview) -> list[LeftOut]:
    return [LeftOut(count=count, reason=reason) for count, reason in preview.left_out]
