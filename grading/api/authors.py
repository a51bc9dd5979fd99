"""Who wrote an essay."""

from http import HTTPStatus

from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api import essays
from grading.api.errors import refusing_with
from grading.api.inputs import Id, Input
from grading.models import Student
from grading.services.essays import authors

router = Router(tags=["Essays and assessments"])

LARGEST_GROUP = 200


class Authors(Input):
    student_ids: list[Id] = Field(
        min_length=1, max_length=LARGEST_GROUP, description="One student, or a group's members."
    )


@router.put("/essays/{int:essay_id}/authors", response=essays.EssayOut)
@access.rule(Rule.INSTRUCTOR)
def change_authors(request: SignedInRequest, essay_id: int, body: Authors) -> essays.EssayOut:
    """Its grades go with it. A released mark is withdrawn from anyone who is no longer one."""
    essay = get_object_or_404(access.essays_taught_by(request.user), pk=essay_id)
    with refusing_with(HTTPStatus.CONFLICT):
        authors.change(essay, [Student(pk=pk) for pk in body.student_ids], by=request.user)
    return essays.described(essays.staffed(request, essay_id), request.user)
