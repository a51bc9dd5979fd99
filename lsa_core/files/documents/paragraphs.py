"""What is kept of a document: its paragraphs, and which of them are headings."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

LONGEST_HEADING_WORDS = 12
# Below this size in points, or above this brightness on a white page, a reader sees nothing.
SMALLEST_VISIBLE_POINTS = 3
BRIGHTEST_VISIBLE = 0xF0

# Control codes, optional hyphens and halves of characters; a database refuses some of them.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\xad\ud800-\udfff\ufeff\ufffe\uffff]")
_SPACES = re.compile(r"[^\S\n]+")
_LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "‑": "-"}
)
# Word's PDFs give each of these ligatures as the letter that has its glyph's number in the font.
CALIBRI_LIGATURES = {"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "Ō": "ft"}
# Only within a word in small letters, where no language has them. "Ō" may start a name.
_CALIBRI_LIGATURE = re.compile(r"(?<=[A-Za-z])[ƟƩƫƞ]|(?<=[a-z])Ō|(?<=\b[A-Z])Ō(?=[a-z])|Ɵ(?=[a-z])")


class Paragraph(NamedTuple):
    text: str
    heading: bool = False


@dataclass(frozen=True)
class Document:
    """`text` is for essays. `outlined`, for domain texts, starts each heading with "# "."""

    text: str
    outlined: str

    @classmethod
    def of(cls, paragraphs: Iterable[Paragraph]) -> Self:
        tidied = (Paragraph(_tidy(text), heading) for text, heading in paragraphs)
        kept = [paragraph for paragraph in tidied if paragraph.text]
        outline = (f"# {' '.join(text.split())}" if heading else text for text, heading in kept)
        return cls("\n\n".join(paragraph.text for paragraph in kept), "\n\n".join(outline))


def printable(text: str) -> str:
    """The text with plain line ends and composed accents, and otherwise as it was typed."""
    lines = "\n".join(text.splitlines())
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", lines)).strip()


def reads_as_heading(text: str) -> bool:
    """Whether a line that stands out, by weight or by size, is a heading and not a sentence."""
    words = text.split()
    return 0 < len(words) <= LONGEST_HEADING_WORDS and words[-1][-1] not in ".,;。"


def is_white(colour: str | None) -> bool:
    """Whether a colour, as CSS or a word processor writes it, is lost on a white page."""
    name = (colour or "").strip().lower().removeprefix("#")
    if re.fullmatch(r"[0-9a-f]{3}", name):
        name = "".join(digit * 2 for digit in name)
    if re.fullmatch(r"[0-9a-f]{6}", name):
        return min(bytes.fromhex(name)) > BRIGHTEST_VISIBLE
    if channels := re.match(r"rgba?\((\d+)\D+(\d+)\D+(\d+)", name):
        return min(map(int, channels.groups())) > BRIGHTEST_VISIBLE
    return name == "white"


def is_coloured(background: str | None) -> bool:
    """Whether white text would show against this background."""
    return (background or "none") not in ("auto", "none", "transparent") and not is_white(
        background
    )


def _tidy(text: str) -> str:
    spelled = _CALIBRI_LIGATURE.sub(lambda found: CALIBRI_LIGATURES[found[0]], printable(text))
    lines = _SPACES.sub(" ", spelled.translate(_LIGATURES)).split("\n")
    return "\n".join(line.strip() for line in lines)
