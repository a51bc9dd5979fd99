"""What requests are made of. Schemas give their types, and the pages' own forms their rules."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from django.forms import BaseForm
from django.http import HttpRequest
from ninja.parser import Parser
from pydantic import BaseModel, ConfigDict, Field, StrictInt
from pydantic_core import from_json

from grading.api.errors import Refusal

Form = TypeVar("Form", bound=BaseForm)

LARGEST_ID = 2**63 - 1
# PostgreSQL cannot store a NUL.
NO_NUL = r"^[^\x00]*$"

Id = Annotated[StrictInt, Field(ge=1, le=LARGEST_ID)]
# In a form, where a number arrives as text.
TypedId = Annotated[int, Field(ge=1, le=LARGEST_ID)]
Text = Annotated[str, Field(pattern=NO_NUL)]


class Input(BaseModel):
    # A misspelt name must not be passed over in silence.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def given(self, *apart_from: str) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, exclude=set(apart_from))


def example(**fields: Any) -> ConfigDict:
    """What the reference offers to try, where a made-up value for every field would be refused."""
    return ConfigDict(json_schema_extra={"examples": [fields]})


def optional(description: str | None = None) -> Any:
    """A field that may be left out, though it may be null only if its type says so."""
    return Field(default_factory=lambda: None, description=description)


class StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        # Python's own parser lets through NaN, and halves of surrogate pairs.
        return from_json(request.body, allow_inf_nan=False)


def checked(form: Form) -> Form:
    if not form.is_valid():
        raise Refusal(422, problems=problems_of(form))
    return form


def problems_of(form: BaseForm) -> Iterator[tuple[str, str]]:
    for name, messages in form.errors.items():
        yield from ((name, str(message)) for message in messages)
