"""An essay's automatic corrections as staff see them, and dismissing them."""

from http import HTTPStatus
from typing import Self

from django.db.models import Q
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field, StrictInt, model_validator

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import Refusal, refusing_with
from grading.api.essays import staffed
from grading.api.inputs import Input, example, optional
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page
from grading.models import Dismissal
from grading.services.marks.corrections import dismissals, for_staff, showing
from grading.services.marks.result_parts import Check
from grading.services.modelling import reading_queue
from lsa_core.proofreading.correction import Kind

router = Router(tags=["Proofreading"])


class CorrectionOut(Output):
    start: int = Field(description="In characters of the essay's `text`.")
    end: int
    kind: Kind
    message: str
    suggestions: list[str] = Field(description="Each takes its place. None if none is sure.")
    dismissal_id: int | None = Field(description="If there is one, the student does not see this.")


class CorrectionsOut(Output):
    check: Check = Field(description="Unless it is `complete`, an empty list is no all-clear.")
    corrections: list[CorrectionOut]


class OneCorrection(Input):
    model_config = example(start=12, kind="spelling")

    start: StrictInt
    kind: Kind


class WordOrKind(Input):
    model_config = example(word="analemma")

    word: str = optional("Nothing is marked on this word, whatever its capitals.")
    kind: Kind = optional()

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("Give a word or a kind, but not both.")
        return self


class DismissalOut(Output):
    id: int
    essay_id: int | None = Field(description="Null for a word or a kind in the whole assignment.")
    word: str | None
    kind: Kind | None


@router.get("/essays/{int:essay_id}/corrections", response=CorrectionsOut)
@access.rule(Rule.STAFF)
def list_corrections(request: SignedInRequest, essay_id: int) -> CorrectionsOut:
    """In the order of the text, dismissed or not. 409 if the assignment has proofreading off."""
    essay = staffed(request, essay_id)
    if (overview := for_staff.of(essay)) is None:
        raise Refusal(409, "This assignment has proofreading turned off.")
    if overview.check == Check.PENDING:
        reading_queue.hurry(essay)
    return CorrectionsOut(
        check=overview.check,
        corrections=[
            CorrectionOut.of(
                each.correction, start=each.start, end=each.end, dismissal_id=each.dismissal_id
            )
            for each in overview.entries
        ],
    )


@router.post("/essays/{int:essay_id}/dismissals", response={201: DismissalOut})
@access.rule(Rule.STAFF)
def dismiss_correction(
    request: SignedInRequest, essay_id: int, body: OneCorrection
) -> DismissalOut:
    """The student no longer sees it, even if it was released. 409 if there is no such one."""
    essay = staffed(request, essay_id)
    with refusing_with(HTTPStatus.CONFLICT):
        return _described(dismissals.dismiss(essay, showing.at(essay, body.start, body.kind)))


@router.get("/assignments/{int:assignment_id}/dismissals", response=Page[DismissalOut])
@access.rule(Rule.STAFF)
def list_dismissals(
    request: SignedInRequest, assignment_id: int, cursor: Query[Cursor]
) -> Page[DismissalOut]:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    readable = Q(essay=None) | Q(essay__in=access.essays_staffed_by(request.user))
    return cursor.page(request, assignment.dismissals.filter(readable), _described)


@router.post("/assignments/{int:assignment_id}/dismissals", response={201: DismissalOut})
@access.rule(Rule.INSTRUCTOR)
def dismiss_word_or_kind(
    request: SignedInRequest, assignment_id: int, body: WordOrKind
) -> DismissalOut:
    """In every essay of the assignment, now and later."""
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    if body.kind:
        return _described(dismissals.dismiss_kind(assignment, body.kind))
    return _described(dismissals.dismiss_word(assignment, body.word))


@router.delete("/dismissals/{int:dismissal_id}", response={204: None})
@access.rule(Rule.STAFF)
def undo_dismissal(request: SignedInRequest, dismissal_id: int) -> None:
    """Only an instructor can bring back a word or a kind."""
    theirs = access.dismissals_restorable_by(request.user)
    dismissals.restore(theirs.filter(pk=get_object_or_404(theirs, pk=dismissal_id).pk))


def _described(dismissal: Dismissal) -> DismissalOut:
    return DismissalOut.of(dismissal, word=dismissal.word or None, kind=dismissal.kind or None)
