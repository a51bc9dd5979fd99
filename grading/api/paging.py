"""Lists go by id, so a late page costs what the first does, and no row is skipped or repeated."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from pydantic import BaseModel, Field

from grading.api.inputs import LARGEST_ID

Item = TypeVar("Item")

USUAL_SIZE, LARGEST_SIZE = 50, 500


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The address of the next page, if there is one.")


class Cursor(BaseModel):
    after: int = Field(
        default=0, ge=0, le=LARGEST_ID, description="Follow `next` and this is set for you."
    )
    limit: int = Field(default=USUAL_SIZE, ge=1, le=LARGEST_SIZE)

    def cut(self, request: HttpRequest, rows: QuerySet[Any]) -> tuple[list[Any], str | None]:
        """This page's rows, and the next page's address."""
        found = list(rows.filter(pk__gt=self.after).order_by("pk")[: self.limit + 1])
        shown = found[: self.limit]
        return shown, _address(request, shown[-1].pk) if len(found) > self.limit else None

    def cut_list(self, request: HttpRequest, rows: Sequence[Any]) -> tuple[list[Any], str | None]:
        """The same for rows that have no id, and go by their position."""
        end = self.after + self.limit
        return list(rows[self.after : end]), _address(request, end) if end < len(rows) else None

    def page(
        self,
        request: HttpRequest,
        rows: QuerySet[Any] | Sequence[Any],
        describe: Callable[[Any], Item],
    ) -> Page[Item]:
        shown, following = (
            self.cut(request, rows) if isinstance(rows, QuerySet) else self.cut_list(request, rows)
        )
        return page_of(map(describe, shown), following)


def page_of(items: Iterable[Item], following: str | None) -> Page[Item]:
    return Page(items=list(items), next=following)


def _address(request: HttpRequest, after: int) -> str:
    query = request.GET.copy()
    query["after"] = str(after)
    return request.build_absolute_uri(f"{request.path}?{query.urlencode()}")
