"""The pages and pictures of the file that an essay was read from, drawn when they are asked for."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from grading.models import Essay
from lsa_core import InputError, limits
from lsa_core.files.documents.originals import PagePicture, previews_of
from lsa_core.files.documents.reading import is_named_as_text
from lsa_core.files.sandbox import Sandbox
from lsa_core.files.uploads.archives import LazyFile, unpack

# More than any essay has. The rest are in the file itself.
MOST_SHOWN = 200


def may_have_any(essay: Essay) -> bool:
    """Without opening the file. One that was not read whole may be another kind, renamed."""
    return bool(essay.file) and bool(essay.problem or not is_named_as_text(essay.file_name))


def labels(essay: Essay) -> list[str]:
    """Such as "Page 2", in order. The first is number 1."""
    with Sandbox() as sandbox:
        return [preview.label for preview in _previews(essay, sandbox)]


def jpeg(essay: Essay, number: int) -> bytes:
    with Sandbox() as sandbox:
        for at, preview in enumerate(_previews(essay, sandbox), 1):
            if at == number:
                return preview.jpeg(sandbox)
    raise InputError("The file has no such page or picture.")


def _previews(essay: Essay, sandbox: Sandbox) -> Iterator[PagePicture]:
    def of_each_file() -> Iterator[PagePicture]:
        stored = essay.file
        # Several files from one student are kept as one ZIP.
        for file in unpack(
            [LazyFile(essay.file_name, stored.size, partial(stored.storage.open, stored.name))]
        ):
            with suppress(InputError):
                yield from previews_of(file.name, file.read(limits.ESSAY_BYTES), sandbox)

    present = essay.file and essay.file.storage.exists(essay.file.name)
    return islice(of_each_file(), MOST_SHOWN if present else 0)
