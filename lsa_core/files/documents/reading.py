"""Essays and domain texts, from any of the formats that people write them in."""

from pathlib import PurePosixPath

from lsa_core import limits
from lsa_core.errors import InputError
from lsa_core.files import refusals
from lsa_core.files.decoding import decode
from lsa_core.files.documents.paragraphs import Document, Paragraph, printable
from lsa_core.files.sandbox import LARGE_FILE_CAP, SMALL_FILE_CAP, Sandbox
from lsa_core.text.length import count_words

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
ZIP_SIGNATURE = b"PK\x03\x04"
# The container of Office's old formats, and of its new ones when they have a password.
COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_document(name: str, data: bytes, limit: int = limits.ESSAY_BYTES) -> Document:
    """Read one file. A refusal starts with its name."""
    try:
        with Sandbox() as sandbox:
            return parse_document(name, data, sandbox, limit)
    except InputError as refusal:
        raise InputError(f"{printable(name)}: {refusal}") from None


def read_essay_text(name: str, data: bytes) -> str:
    text = read_document(name, data).text
    check_essay_length(text)
    return text


def parse_document(name: str, data: bytes, sandbox: Sandbox, limit: int) -> Document:
    """Read one of many files, in a sandbox that they share."""
    refusals.check_size(len(data), limit)
    kind = _kind(suffix_of(name), data)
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


def check_essay_length(text: str) -> None:
    # No word is shorter than one character, which spares nearly every essay the count.
    if len(text) > limits.ESSAY_WORDS and count_words(text) > limits.ESSAY_WORDS:
        raise InputError(f"The essay is longer than the limit of {limits.ESSAY_WORDS:,} words.")


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def check_not_encrypted(data: bytes) -> None:
    if data.startswith(COMPOUND_SIGNATURE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(refusals.ENCRYPTED)


def _kind(suffix: str, data: bytes) -> str:
    """What a file holds outranks what it is called: people rename files to convert them."""
    if not data:
        raise InputError(refusals.EMPTY)
    check_not_encrypted(data)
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
