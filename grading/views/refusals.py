"""Where a service's refusal is shown. The rest of the `with` block is skipped."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest

from lsa_core.errors import InputError


@contextmanager
def on_form(form: BaseForm, field: str | None = None) -> Iterator[None]:
    try:
        yield
    except InputError as refusal:
        form.add_error(field, str(refusal))


@contextmanager
def as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as refusal:
        messages.error(request, str(refusal))
