"""Handing essays in, and all that a student is told of their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from http import HTTPStatus
from typing import Annotated

from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import AfterValidator, Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import Refusal, refusing_with
from grading.api.inputs import NO_NUL, Id, Input, checked, example, optional
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page
from grading.forms.student import ReviewRequestForm
from grading.models import Assignment
from grading.services.essays import (
    allowances,
    bulk_submissions,
    drafts,
    review_requests,
    submissions,
)
from grading.services.marks import results
from grading.services.marks.result_parts import Mark, Result
from grading.views.results import own_attempt
from lsa_core.screening.boilerplate import counted_words
from lsa_core.text.size import check_essay_length

router = Router(tags=["Submissions"])

MOST_AT_ONCE = 1000


def within_limit(text: str) -> str:
    check_essay_length(text)
    return text


EssayText = Annotated[str, Field(min_length=1), AfterValidator(within_limit)]
Name = Annotated[str, Field(max_length=200, pattern=NO_NUL)]


class Keyed(Input):
    key: str = Field(
        "",
        max_length=100,
        pattern=NO_NUL,
        description="Any text of your own for this attempt. Sent again, it returns that attempt.",
    )


class Handing(Keyed):
    any_length: bool = Field(False, description="Take it though it is outside the word limits.")


class NewSubmission(Handing):
    text: EssayText


class StudentIn(Input):
    student_id: Id = optional("From the class list. Or else give `external_id`.")
    external_id: Name = Field("", description="The school's id. An unknown one adds a student.")
    name: Name = Field("", description="For a student who is added.")


class ForStudent(StudentIn):
    model_config = example(external_id="007", name="Sample Student", text="The axis is tilted.")

    text: EssayText


class BulkSubmissions(Input):
    essays: list[ForStudent] = Field(min_length=1, max_length=MOST_AT_ONCE)


class Stored(Output):
    essay_id: int
    student_id: int
    is_new: bool = Field(description="False if this student had handed in this text before.")


class BulkReceipt(Output):
    essays: list[Stored] = Field(description="In the order that they were sent.")


class Review(Input):
    reason: str


class TermsOut(Output):
    due_at: datetime | None
    excused: bool
    attempts_left: int | None
    refusal: str = Field(description="Why you cannot submit now. Empty if you can.")
    mark: Mark | None = Field(description="Your mark for the assignment, once it is released.")
    marked_essay_id: int | None = Field(description="The attempt that the mark is for.")


class Receipt(Output):
    id: int
    assignment_id: int
    attempt: int
    counts: bool
    submitted_at: datetime
    late: bool
    word_count: int


class Attempt(Receipt):
    mark: Mark | None


class SubmissionOut(Receipt):
    text: str
    result: Result


@router.get("/assignments/{int:assignment_id}/terms", response=TermsOut)
@access.rule(Rule.STUDENT)
def get_terms(request: SignedInRequest, assignment_id: int) -> TermsOut:
    """What the assignment allows you, with any extension, and your mark."""
    allowance = _allowance(request, assignment_id)
    marked = results.marked_attempt(allowance)
    return TermsOut.of(
        allowance, mark=marked and results.mark_of(marked), marked_essay_id=marked and marked.pk
    )


@router.get("/assignments/{int:assignment_id}/submissions", response=Page[Attempt])
@access.rule(Rule.STUDENT)
def list_submissions(
    request: SignedInRequest, assignment_id: int, cursor: Query[Cursor]
) -> Page[Attempt]:
    """Your own attempts."""
    attempts = _allowance(request, assignment_id).attempts
    results.load_marks(attempts)
    return cursor.page(request, attempts, lambda own: Attempt.of(own, mark=results.mark_of(own)))


@router.post("/assignments/{int:assignment_id}/submissions", response={201: SubmissionOut})
@access.rule(Rule.STUDENT)
def submit(request: SignedInRequest, assignment_id: int, body: NewSubmission) -> SubmissionOut:
    """Repeating your latest text, or an earlier `key`, returns that attempt and uses up nothing."""
    return _submit(request, _set(request, assignment_id), body, body.text)


@router.post("/assignments/{int:assignment_id}/submissions/file", response={201: SubmissionOut})
@access.rule(Rule.STUDENT)
def submit_file(
    request: SignedInRequest, assignment_id: int, handing: Form[Handing], file: File[UploadedFile]
) -> SubmissionOut:
    """A Word, PDF, ODT, RTF, HTML or text file. The answer has the text that was read."""
    assignment = _set(request, assignment_id)
    document = drafts.read(request.user, file)
    return _submit(request, assignment, handing, document.text, document)


@router.post("/assignments/{int:assignment_id}/submissions/bulk", response={201: BulkReceipt})
@access.rule(Rule.INSTRUCTOR)
def submit_in_bulk(
    request: SignedInRequest, assignment_id: int, body: BulkSubmissions
) -> BulkReceipt:
    """Hand in essays for students: all of them, or none. A text that its student has handed in
    before is not stored again. Due dates and attempts do not apply."""
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    entries = [bulk_submissions.BulkEssay(**essay.given()) for essay in body.essays]
    with refusing_entries_of("essays"):
        stored = bulk_submissions.store(assignment, entries)
    return BulkReceipt(essays=[Stored.of(one) for one in stored])


@router.get("/submissions/{int:essay_id}", response=SubmissionOut)
@access.rule(Rule.AUTHOR)
def get_submission(request: SignedInRequest, essay_id: int) -> SubmissionOut:
    """Your essay, and its result as far as you may see it."""
    return _described(request, essay_id)


@router.post("/submissions/{int:essay_id}/review-request", response={201: SubmissionOut})
@access.rule(Rule.AUTHOR)
def request_review(request: SignedInRequest, essay_id: int, body: Review) -> SubmissionOut:
    """Ask for a person to grade it."""
    essay, _ = own_attempt(request, essay_id)
    form = checked(ReviewRequestForm(body.given()))
    with refusing_with(HTTPStatus.CONFLICT):
        review_requests.ask(essay, **form.cleaned_data)
    return _described(request, essay_id)


@contextmanager
def refusing_entries_of(field: str) -> Iterator[None]:
    """Name each unusable entry by its place in this list of the request."""
    try:
        yield
    except bulk_submissions.UnusableEssays as refusal:
        problems = [(f"{field}.{index}", why) for index, why in refusal.problems.items()]
        raise Refusal(422, str(refusal), problems) from refusal


def _allowance(request: SignedInRequest, assignment_id: int) -> allowances.Allowance:
    item = get_object_or_404(access.gradebook_items_set_for(request.user), pk=assignment_id)
    return allowances.of(item, request.user)


def _set(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.assignments_set_for(request.user), pk=assignment_id)


def _described(request: SignedInRequest, essay_id: int) -> SubmissionOut:
    essay, _ = own_attempt(request, essay_id)
    return SubmissionOut.of(essay, result=results.result_of(essay))


def _submit(
    request: SignedInRequest,
    assignment: Assignment,
    handing: Handing,
    text: str,
    document: drafts.Document | None = None,
) -> SubmissionOut:
    words = counted_words(text)
    if words and allowances.outside_word_limits(assignment, words) and not handing.any_length:
        why = f"It has {words:,} words, outside the limits. Set any_length to submit it as it is."
        raise Refusal(422, problems=[("text", why)])
    with refusing_with(HTTPStatus.CONFLICT if words else HTTPStatus.UNPROCESSABLE_ENTITY):
        essay = submissions.submit(
            assignment, request.user, text, document=document, key=handing.key
        )
    return _described(request, essay.pk)
