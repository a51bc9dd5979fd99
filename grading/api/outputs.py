"""The parts that several answers share."""

from typing import Any, Self

from django.db.models import TextChoices
from pydantic import BaseModel, ConfigDict, Field

from grading.models import Job


def one_of(states: type[TextChoices]) -> Any:
    """For a model's own `State`: the description knows types by name, and would mix them up."""
    return Field(json_schema_extra={"enum": list(states.values)})


class Output(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    @classmethod
    def of(cls, row: Any, **others: Any) -> Self:
        """Fields that are not given are the row's attributes of the same name."""
        own = {name: getattr(row, name) for name in cls.model_fields if name not in others}
        return cls(**own, **others)


class Work(Output):
    """A job in the background."""

    state: str = one_of(Job.State)
    stage: str
    progress: float = Field(description="From 0 to 1.")
    error: str


class Count(Output):
    count: int
