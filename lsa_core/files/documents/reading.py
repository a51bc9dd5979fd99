"""Essays and domain texts, from any of the formats that people write them in."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from lsa_core import limits
from lsa_core.errors import InputError
from lsa_core.files import refusals
from lsa_core.files.decoding import decode
from lsa_core.files.documents.paragraphs import Document, Paragraph, printable
from lsa_core.files.sandbox import LARGE_FILE_CAP, SMALL_FILE_CAP, Sandbox
from lsa_core.text.size import check_essay_length

_KINDS = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".docx": "docx",
    ".odt": "odt",
    ".rtf": "rtf",
    ".pdf": "pdf",
    ".html": "html",
    ".htm": "html",
}
SUFFIXES = tuple(_KINDS)
PICTURED_KINDS = ("pdf", "docx", "odt", "rtf", "html")
_PROPERTIES = ("docProps/", "meta.xml")
ZIP_SIGNATURE = b"PK\x03\x04"
# The container of Office's old formats, and of its new ones when they have a password.
COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class EssayFile:
    text: str
    outlined: str
    # What of the file may hold words that are not in the text, as a sentence; or nothing.
    unread: str
    digest: str


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Start any refusal with the file's name."""
    try:
        yield
    except InputError as refusal:
        raise InputError(f"{printable(name)}: {refusal}") from None


def read_document(name: str, data: bytes, limit: int = limits.ESSAY_BYTES) -> Document:
    """Read one file. A refusal starts with its name."""
    with naming(name), Sandbox() as sandbox:
        return parse_document(name, data, sandbox, limit)


def read_essay(name: str, data: bytes) -> EssayFile:
    with naming(name), Sandbox() as sandbox:
        essay = parse_essay(name, data, sandbox)
        check_essay_length(essay.text)
        return essay


def parse_essay(name: str, data: bytes, sandbox: Sandbox) -> EssayFile:
    document = parse_document(name, data, sandbox, limits.ESSAY_BYTES)
    parts, kind = [], kind_of(name, data)
    if kind in PICTURED_KINDS:
        try:
            parts = sandbox.parse("documents.unread", data, SMALL_FILE_CAP, {"kind": kind})
        except InputError:
            parts = ["its pictures could not be checked for writing"]
    unread = f"Only part of the file could be read: {'; '.join(parts)}." if parts else ""
    return EssayFile(document.text, document.outlined, unread, file_digest(name, data))


def file_digest(name: str, data: bytes) -> str:
    """Tells a corrected file from the same one again, even where their words are the same.

    Plain text has none, since its words are all that there is to correct.
    """
    if kind_of(name, data) not in PICTURED_KINDS:
        return ""
    # Each download of a document from an online editor is zipped anew, with new dates.
    if data.startswith(ZIP_SIGNATURE):
        with suppress(BadZipFile):
            parts = ZipFile(BytesIO(data)).infolist()
            lasting = (part for part in parts if not part.filename.startswith(_PROPERTIES))
            data = repr(sorted((part.filename, part.CRC) for part in lasting)).encode()
    return hashlib.sha256(data).hexdigest()


def joint_digest(digests: Iterable[str]) -> str:
    """For the several files of one essay. One file keeps its own."""
    present = sorted(filter(None, digests))
    joined = "".join(present)
    return hashlib.sha256(joined.encode()).hexdigest() if len(present) > 1 else joined


def parse_document(name: str, data: bytes, sandbox: Sandbox, limit: int) -> Document:
    """Read one of many files, in a sandbox that they share."""
    refusals.check_size(len(data), limit)
    kind = kind_of(name, data)
    if kind == "text":
        # Indents stay, since they may be all that marks a paragraph.
        lines = printable(decode(data)).replace("\xa0", " ").split("\n")
        text = "\n".join(line.rstrip() for line in lines)
        document = Document(text, text)
    else:
        cap = SMALL_FILE_CAP if limit <= limits.ESSAY_BYTES else LARGE_FILE_CAP
        document = Document.of(
            Paragraph(*found) for found in sandbox.parse(f"documents.{kind}", data, cap)
        )
    if not document.text:
        raise InputError(refusals.EMPTY)
    return document


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def check_not_encrypted(data: bytes) -> None:
    if data.startswith(COMPOUND_SIGNATURE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(refusals.ENCRYPTED)


def is_named_as_text(name: str) -> bool:
    """A kind of file that has no pages or pictures."""
    kind = _KINDS.get(suffix_of(name))
    return kind is not None and kind not in PICTURED_KINDS


def kind_of(name: str, data: bytes) -> str:
    """What a file holds outranks what it is called: people rename files to convert them."""
    if not data:
        raise InputError(refusals.EMPTY)
    check_not_encrypted(data)
    suffix = suffix_of(name)
    if data.startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(b"{\\rtf"):
        return "rtf"
    if data.startswith(ZIP_SIGNATURE):
        if b"application/vnd.oasis.opendocument.text" in data[:200]:
            return "odt"
        if b"word/document" in data and suffix != ".zip":
            return "docx"
    if data.startswith(COMPOUND_SIGNATURE) and suffix in _KINDS:
        suffix = ".doc"
    if suffix in _KINDS:
        return _KINDS[suffix]
    # "J. Doe essay" has no suffix, whatever follows its last dot.
    if not suffix[1:].isalnum():
        return "text"
    raise InputError(refusals.BY_SUFFIX.get(suffix, refusals.OTHER_KIND))
