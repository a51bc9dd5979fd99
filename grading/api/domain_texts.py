"""A course's readings."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.inputs import Id, Input, TypedId, checked, optional
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page
from grading.forms.domain_texts import PastedTextForm, TitleForm, UsedByForm
from grading.models import Course, DomainText
from grading.services.assignments import domain_texts

router = Router(tags=["Domain texts"])


STAFF_ONLY = (
    "False shares it: students can then read all of it. "
    "If left out, a new text is kept from students, and a stored one stays as it is."
)


class DomainTextChanges(Input):
    title: str = optional()
    used_by: list[Id] = optional("The assignments that are to use it.")
    staff_only: bool = optional(STAFF_ONLY)


class NewDomainText(DomainTextChanges):
    title: str
    text: str = Field(description="A line that starts with '# ' is a section's heading.")


class FileUse(Input):
    used_by: list[TypedId] = []
    staff_only: bool | None = Field(None, description=STAFF_ONLY)


class DomainTextOut(Output):
    id: int
    title: str
    word_count: int
    staff_only: bool
    created_at: datetime


class WholeDomainText(DomainTextOut):
    text: str


class UnreadFile(Output):
    name: str
    problem: str = Field(description="Why it cannot be read. Empty while it is being read.")


@router.get("/courses/{int:course_id}/domain-texts", response=Page[DomainTextOut])
@access.rule(Rule.MEMBER)
def list_domain_texts(
    request: SignedInRequest, course_id: int, cursor: Query[Cursor]
) -> Page[DomainTextOut]:
    course = get_object_or_404(access.courses_of(request.user), pk=course_id)
    texts = access.domain_texts_readable_by(request.user).filter(course=course).defer("text")
    return cursor.page(request, texts, DomainTextOut.of)


@router.post("/courses/{int:course_id}/domain-texts", response={201: DomainTextOut})
@access.rule(Rule.INSTRUCTOR)
def add_domain_text(request: SignedInRequest, course_id: int, body: NewDomainText) -> DomainTextOut:
    """The same text is kept once, however often it is sent."""
    course = _course(request, course_id)
    form = checked(PastedTextForm(course, body.given()))
    return DomainTextOut.of(domain_texts.add(course, **_choices(form)))


@router.post("/courses/{int:course_id}/domain-text-files", response={202: Page[UnreadFile]})
@access.rule(Rule.INSTRUCTOR)
def upload_domain_texts(
    request: SignedInRequest,
    course_id: int,
    files: File[list[UploadedFile]],
    use: Form[FileUse],
) -> Page[UnreadFile]:
    """Documents, or ZIPs of them. Answers with the files that have not become texts: an empty
    list means that all is read."""
    course = _course(request, course_id)
    form = checked(UsedByForm(course, use.given()))
    domain_texts.upload(course, files, **_choices(form))
    return Cursor().page(request, course.domain_text_files.all(), UnreadFile.of)


@router.get("/courses/{int:course_id}/domain-text-files", response=Page[UnreadFile])
@access.rule(Rule.INSTRUCTOR)
def list_unread_files(
    request: SignedInRequest, course_id: int, cursor: Query[Cursor]
) -> Page[UnreadFile]:
    """Files that are still being read, and those of the last upload that could not be."""
    return cursor.page(request, _course(request, course_id).domain_text_files.all(), UnreadFile.of)


@router.get("/domain-texts/{int:domaintext_id}", response=WholeDomainText)
@access.rule(Rule.MEMBER)
def get_domain_text(request: SignedInRequest, domaintext_id: int) -> WholeDomainText:
    texts = access.domain_texts_readable_by(request.user)
    return WholeDomainText.of(get_object_or_404(texts, pk=domaintext_id))


@router.patch("/domain-texts/{int:domaintext_id}", response=DomainTextOut)
@access.rule(Rule.INSTRUCTOR)
def change_domain_text(
    request: SignedInRequest, domaintext_id: int, body: DomainTextChanges
) -> DomainTextOut:
    text = _taught(request, domaintext_id)
    now = {"title": text.title, "used_by": text.assignments.all()}
    domain_texts.change(text, **_choices(checked(TitleForm(text.course, now | body.given()))))
    return DomainTextOut.of(text)


@router.delete("/domain-texts/{int:domaintext_id}", response={204: None})
@access.rule(Rule.INSTRUCTOR)
def remove_domain_text(request: SignedInRequest, domaintext_id: int) -> None:
    domain_texts.remove(_taught(request, domaintext_id))


def _choices(form: UsedByForm) -> dict[str, Any]:
    return form.choices() | {"staff_only": form.data.get("staff_only")}


def _taught(request: SignedInRequest, domaintext_id: int) -> DomainText:
    texts = access.domain_texts_taught_by(request.user).defer("text")
    return get_object_or_404(texts, pk=domaintext_id)


def _course(request: SignedInRequest, course_id: int) -> Course:
    return get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
