"""How a command ends when it was given something that it cannot use."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ImproperlyConfigured

from lsa_core.errors import InputError


@contextmanager
def told_in_one_line() -> Iterator[None]:
    try:
        yield
    except (ImproperlyConfigured, InputError) as error:
        sys.exit(f"gradeserver: {error}")
