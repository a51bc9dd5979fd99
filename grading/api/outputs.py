"""The parts that several answers share."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from grading.models import Job


class Output(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    @classmethod
    def of(cls, row: Any, **others: Any) -> Self:
        """Fields that are not given are the row's attributes of the same name."""
        own = {name: getattr(row, name) for name in cls.model_fields if name not in others}
        return cls(**own, **others)


class Work(Output):
    """A job in the background."""

    state: Job.State
    stage: str
    progress: float = Field(description="From 0 to 1.")
    error: str


class Count(Output):
    count: int
