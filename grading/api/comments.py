"""Comments on an essay's words as staff have them, and the bank of saved ones."""

from typing import Annotated, Self
from uuid import uuid4

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field, StrictInt, model_validator

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import Refusal
from grading.api.essays import staffed
from grading.api.exports import DOWNLOAD
from grading.api.inputs import NO_NUL, Id, Input, Text, example, optional
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page
from grading.models import Comment, SavedComment, Trait
from grading.models.comments import LONGEST_KEY
from grading.services.marks.comments import bank, places, writing
from grading.views import word_files

router = Router(tags=["Comments"])

Key = Annotated[str, Field(min_length=1, max_length=LONGEST_KEY, pattern=NO_NUL)]


class NewComment(Input):
    model_config = example(start=0, end=12, text="Say this more plainly.")

    start: StrictInt = Field(ge=0, description="In characters of the essay's `text`.")
    end: StrictInt = Field(ge=1)
    text: Text = Field("", description="Leave it out to use the saved comment's words.")
    saved_comment_id: Id = optional()
    key: Key = optional("Any text of your own. Sent again, it replaces that comment.")

    @model_validator(mode="after")
    def _has_words(self) -> Self:
        if not (self.text or self.saved_comment_id):
            raise ValueError("Give a text, or a saved comment.")
        return self


class CommentChange(Input):
    text: Text


class CommentOut(Output):
    id: int
    essay_id: int
    start: int = Field(description="In characters of the essay's `text`.")
    end: int
    text: str
    saved_comment_id: int | None
    by: str | None


class NewSavedComment(Input):
    model_config = example(text="What is your evidence for this?")

    text: Text
    trait_id: Id | None = Field(None, description="The rubric's row that it is about.")
    shared: bool = Field(True, description="With the course's other staff.")


class SavedCommentChange(Input):
    model_config = example(text="Which reading says so?")

    text: Text = optional()
    trait_id: Id | None = optional()
    shared: bool = optional()
    reword_in: list[Id] = Field(
        [], max_length=1000, description="The assignments in which its uses take its words."
    )


class SavedCommentOut(Output):
    id: int
    course_id: int
    text: str
    trait_id: int | None
    shared: bool


@router.get("/essays/{int:essay_id}/comments", response=list[CommentOut])
@access.rule(Rule.STAFF)
def list_comments(request: SignedInRequest, essay_id: int) -> list[CommentOut]:
    """In the order of the text. The student has those in their result's `comments`."""
    essay = staffed(request, essay_id)
    shown = places.ShownText(essay)
    return [_described(comment, shown) for comment in essay.comments.select_related("by")]


@router.post("/essays/{int:essay_id}/comments", response={201: CommentOut})
@access.rule(Rule.STAFF)
def add_comment(request: SignedInRequest, essay_id: int, body: NewComment) -> CommentOut:
    """The student gets it with the next release."""
    essay = staffed(request, essay_id)
    shown, saved = places.ShownText(essay), None
    if body.saved_comment_id:
        usable = bank.of(essay.assignment, request.user)
        if (saved := usable.filter(pk=body.saved_comment_id).first()) is None:
            raise Refusal(422, problems=[("saved_comment_id", "This course has no such one.")])
    start, end = shown.own(body.start, body.end)
    entry = writing.CommentEntry(start, end, body.text, saved, body.key or uuid4().hex)
    return _described(writing.put(essay, entry, by=request.user), shown)


@router.patch("/comments/{int:comment_id}", response=CommentOut)
@access.rule(Rule.STAFF)
def change_comment(request: SignedInRequest, comment_id: int, body: CommentChange) -> CommentOut:
    """An assistant can change only their own."""
    old = get_object_or_404(access.comments_staffed_by(request.user), pk=comment_id)
    entry = writing.CommentEntry(old.start, old.end, body.text, key=old.key)
    return _described(writing.put(old.essay, entry, by=request.user), places.ShownText(old.essay))


@router.delete("/comments/{int:comment_id}", response={204: None})
@access.rule(Rule.STAFF)
def delete_comment(request: SignedInRequest, comment_id: int) -> None:
    comment = get_object_or_404(access.comments_staffed_by(request.user), pk=comment_id)
    writing.remove(comment.essay, comment.key, by=request.user)


@router.get("/courses/{int:course_id}/saved-comments", response=Page[SavedCommentOut])
@access.rule(Rule.STAFF)
def list_saved_comments(
    request: SignedInRequest, course_id: int, cursor: Query[Cursor]
) -> Page[SavedCommentOut]:
    """Your own, and those that others share."""
    course = get_object_or_404(access.courses_staffed_by(request.user), pk=course_id)
    usable = access.saved_comments_usable_by(request.user).filter(course=course)
    return cursor.page(request, usable, _saved)


@router.post("/courses/{int:course_id}/saved-comments", response={201: SavedCommentOut})
@access.rule(Rule.STAFF)
def save_comment(
    request: SignedInRequest, course_id: int, body: NewSavedComment
) -> SavedCommentOut:
    """If the bank has these words already, that one is returned."""
    course = get_object_or_404(access.courses_staffed_by(request.user), pk=course_id)
    criterion, by = _trait(course.pk, body.trait_id), request.user
    return _saved(bank.save(course, body.text, by=by, criterion=criterion, shared=body.shared))


@router.patch("/saved-comments/{int:saved_comment_id}", response=SavedCommentOut)
@access.rule(Rule.STAFF)
def change_saved_comment(
    request: SignedInRequest, saved_comment_id: int, body: SavedCommentChange
) -> SavedCommentOut:
    saved = get_object_or_404(access.saved_comments_usable_by(request.user), pk=saved_comment_id)
    given = _saved(saved).model_dump() | body.given()
    assignments = list(saved.course.assignments.filter(pk__in=body.reword_in))
    if len(assignments) < len(set(body.reword_in)):
        raise Refusal(422, problems=[("reword_in", "This course has no such assignment.")])
    bank.change(
        saved,
        text=given["text"],
        criterion=_trait(saved.course_id, given["trait_id"]),
        shared=given["shared"],
        by=request.user,
        reword_in=assignments,
    )
    return _saved(saved)


@router.delete("/saved-comments/{int:saved_comment_id}", response={204: None})
@access.rule(Rule.STAFF)
def delete_saved_comment(request: SignedInRequest, saved_comment_id: int) -> None:
    """Its uses stay on their essays."""
    usable = access.saved_comments_usable_by(request.user)
    bank.delete(get_object_or_404(usable, pk=saved_comment_id), by=request.user)


@router.get("/essays/{int:essay_id}/feedback.docx", openapi_extra=DOWNLOAD)
@access.rule(Rule.AUTHOR_OR_STAFF)
def download_word_file(request: SignedInRequest, essay_id: int) -> HttpResponseBase:
    """The released mark, and the essay with its comments in the margin. 404 until the release."""
    return word_files.of_essay(request, essay_id)


@router.get("/assignments/{int:assignment_id}/feedback.zip", openapi_extra=DOWNLOAD)
@access.rule(Rule.INSTRUCTOR)
def export_word_files(request: SignedInRequest, assignment_id: int) -> HttpResponseBase:
    """A Word file for each student who has a mark."""
    return word_files.of_class(request, assignment_id)


def _trait(course_id: int, trait_id: int | None) -> Trait | None:
    found = Trait.objects.filter(assignment__course=course_id, pk=trait_id or 0).first()
    if trait_id and found is None:
        raise Refusal(422, problems=[("trait_id", "No rubric of this course has such a row.")])
    return found


def _described(comment: Comment, shown: places.ShownText) -> CommentOut:
    start, end = shown.shown(comment.start, comment.end)
    by = str(comment.by) if comment.by else None
    return CommentOut.of(comment, start=start, end=end, saved_comment_id=comment.saved_id, by=by)


def _saved(saved: SavedComment) -> SavedCommentOut:
    return SavedCommentOut.of(saved, trait_id=saved.criterion_id)
