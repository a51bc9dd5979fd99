"""Why a file cannot be read, and what to do instead."""

from lsa_core.errors import InputError
from lsa_core.limits import MEGABYTE

ENCRYPTED = "It is protected by a password. Open it, save a copy with no password, and use that."
NO_TEXT = (
    "This PDF has no text, only pictures, as a scan does. Use the document that it was made "
    "from, or run it through text recognition (OCR) first."
)
LINK_ONLY = "The student handed in a link, not an essay. Ask them for the document itself."
EMPTY = "There is no text in it. Check that it is the right file, and that it was saved."
DAMAGED = (
    "It is damaged, or is not the kind of file that its name says. "
    "Open it in the program that made it and save it again."
)
DAMAGED_CHARACTERS = "Some of its characters are damaged. Save it again as UTF-8."
_PICTURE = "This is a picture, and has no text to read. Use the typed document instead."
_GOOGLE = "This is only a link to a Google file. Open it there, and choose File, Download."
BY_SUFFIX = {
    ".doc": "This is Word's old .doc format. Open it in Word and use Save As to make a .docx.",
    ".pages": "This is an Apple Pages file. In Pages, choose File, Export To, Word or PDF.",
    ".numbers": "This is an Apple Numbers file. In Numbers, choose File, Export To, Excel.",
    **dict.fromkeys((".gdoc", ".gsheet"), _GOOGLE),
    **dict.fromkeys((".7z", ".rar", ".gz", ".tar"), "Only ZIP archives are read. Unpack it first."),
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".gif", ".heic", ".webp", ".tif", ".tiff"), _PICTURE),
}
OTHER_KIND = "This kind of file is not read as a document. Save it as DOCX, PDF or plain text."


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"It is larger than the limit of {limit // MEGABYTE:,} MB. "
            "Remove its pictures, or split it into smaller files."
        )
