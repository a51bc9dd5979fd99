"""Where stored files go, and that they go when their row does."""

from contextvars import ContextVar
from functools import partial
from typing import Any
from uuid import uuid4

from django.db import models, transaction

NewFile = tuple[type[models.Model], str]
# What the present request or job has begun to store, in case it fails before the rows are saved.
new_files: ContextVar[list[NewFile]] = ContextVar("new_files")


def stored_name(instance: models.Model, filename: str) -> str:
    """A random name, so that no user's file name becomes a path."""
    name = f"{instance._meta.model_name}/{uuid4().hex}"
    new_files.get([]).append((type(instance), name))
    return name


def file_fields(model: type[models.Model]) -> list[str]:
    return [field.name for field in model._meta.fields if isinstance(field, models.FileField)]


def delete_files(sender: type[models.Model], instance: models.Model, **kwargs: Any) -> None:
    for name in file_fields(sender):
        if file := getattr(instance, name):
            transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
