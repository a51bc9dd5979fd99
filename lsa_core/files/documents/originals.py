"""A handed-in file as its reader would see it: a PDF's pages, or another document's pictures."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from lsa_core.errors import InputError
from lsa_core.files.documents.reading import PICTURED_KINDS, kind_of
from lsa_core.files.sandbox import SMALL_FILE_CAP, Sandbox


@dataclass(frozen=True)
class PagePicture:
    """One page or picture. `index` counts from 0 within its file."""

    data: bytes
    kind: str
    index: int

    @property
    def label(self) -> str:
        return f"{'Page' if self.kind == 'pdf' else 'Picture'} {self.index + 1}"

    def jpeg(self, sandbox: Sandbox) -> bytes:
        options = {"kind": self.kind, "index": self.index}
        answer = sandbox.parse("documents.previews:jpeg", self.data, SMALL_FILE_CAP, options)
        return base64.b64decode(answer)


def previews_of(name: str, data: bytes, sandbox: Sandbox) -> Iterator[PagePicture]:
    """A file that cannot be read has none."""
    with suppress(InputError):
        kind = kind_of(name, data)
        if kind in PICTURED_KINDS:
            count = sandbox.parse("documents.previews:count", data, SMALL_FILE_CAP, {"kind": kind})
            yield from (PagePicture(data, kind, index) for index in range(count))
