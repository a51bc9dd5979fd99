"""The lines that a reader sees on each page of a PDF, and where they stand."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from lsa_core.files.documents import pdf_pages
from lsa_core.files.documents.paragraphs import (
    BRIGHTEST_VISIBLE,
    CALIBRI_LIGATURES,
    SMALLEST_VISIBLE_POINTS,
)
from lsa_core.files.documents.pdf_fields import fields_on

# PDFium puts this in place of a hyphen and the line end after it.
_BREAK = "\x02"
_LINE = re.compile(rf"[^\r\n{_BREAK}]+{_BREAK}?")
_WORD = re.compile(r"\S+")
_LEFTWARD = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_FORWARD_RUN = re.compile(r"[A-Za-z\d]+")
_HEAVY = re.compile(rb"bold|black|heavy|cmbx|sfbx", re.IGNORECASE)
# A watermark is in type at least this large, and is slanted or no darker than this, of 255.
_WATERMARK_POINTS, _WATERMARK_SHADE = 30, 0x98
# A drop cap is at least this many times the size of the text beside it.
DROP_CAP = 1.8


@dataclass(frozen=True)
class PrintedLine:
    """Positions are in points from the page's lower left corner."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    first_word_width: float
    # From the nearer of the page's top and foot, as a share of its height.
    inset: float
    # All that was typed into one field of a form, which is a paragraph by itself.
    in_field: bool = False


class PrintedPage(NamedTuple):
    lines: list[PrintedLine]
    is_scan: bool


def read_pages(data: bytes) -> list[PrintedPage]:
    pages = []
    with pdf_pages.opened(data) as document:
        for number, page in enumerate(document):
            pages.append(PrintedPage(_Page(page, number).lines(), pdf_pages.is_scan(page)))
            page.close()
    return pages


class _Page:
    def __init__(self, page: pypdfium2.PdfPage, number: int) -> None:
        self.page, self.number, self.box = page, number, page.get_bbox()
        self.characters = page.get_textpage()
        self.handle = self.characters.raw

    def lines(self) -> list[PrintedLine]:
        # One character to an index, which the text as a whole does not promise.
        text = "".join(map(self._character, range(self.characters.count_chars())))
        lines = []
        for line in _LINE.finditer(text):
            words = _WORD.finditer(text, line.start(), line.end())
            if seen := [word for word in words if self._is_visible(word.start())]:
                initial = self._starts_with_drop_cap(seen)
                lines += [self._line(part) for part in (seen[:initial], seen[initial:]) if part]
        for field in sorted(fields_on(self.page), key=lambda field: (-field.top, field.left)):
            # A field follows the words above it, and its label, which may stand beside it.
            below = (at for at, line in enumerate(lines) if line.baseline < field.top - 20)
            place = field.left, field.left, field.top
            typed = PrintedLine(field.text, self.number, *place, 0, False, 0, 0.5, in_field=True)
            lines.insert(next(below, len(lines)), typed)
        return lines

    def _starts_with_drop_cap(self, words: list[re.Match[str]]) -> bool:
        first, last = words[0], words[-1]
        return len(first[0]) == 1 and self._size(first.start()) > DROP_CAP * self._size(
            last.start()
        )

    def _character(self, index: int) -> str:
        code = raw.FPDFText_GetUnicode(self.handle, index)
        # For a glyph that stands for no letter, PDFium gives its number in the font.
        if code > 0x10FFFF:
            return "\x01"
        unmapped = code > 0xFF and raw.FPDFText_HasUnicodeMapError(self.handle, index)
        return "\x01" if unmapped and chr(code) not in CALIBRI_LIGATURES else chr(code)

    def _line(self, words: list[re.Match[str]]) -> PrintedLine:
        leftward = 2 * sum(_runs_leftward(word[0]) for word in words) > len(words)
        if leftward:
            words = sorted(words, key=lambda word: -self._origin(word.start())[0])
        first, middle, last = words[0], words[len(words) // 2].start(), words[-1]
        (left, first_right), (last_left, right) = self._span(first), self._span(last)
        if leftward:
            # Mirrored, so that paragraphs are found by the same rules in either direction.
            width = self.box[2]
            left, first_right, right = width - first_right, width - left, width - last_left
        baseline = self._origin(middle)[1]
        _, bottom, _, top = self.box
        text = " ".join(map(self._spelling, words)).replace(_BREAK, "-")
        return PrintedLine(
            text=text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
            page=self.number,
            left=left,
            right=right,
            baseline=baseline,
            size=round(self._size(middle), 1),
            bold=self._is_bold(first.start()) and self._is_bold(last.start()),
            first_word_width=first_right - left,
            inset=min(baseline - bottom, top - baseline) / (top - bottom),
        )

    def _span(self, word: re.Match[str]) -> tuple[float, float]:
        boxes = [self.characters.get_charbox(i, loose=True) for i in (word.start(), word.end() - 1)]
        return min(box[0] for box in boxes), max(box[2] for box in boxes)

    def _spelling(self, word: re.Match[str]) -> str:
        """Programs write Arabic and Hebrew letters in either order, so their places decide."""
        if not _runs_leftward(word[0]):
            return word[0]
        in_order = sorted(range(*word.span()), key=lambda index: self._origin(index)[0])[::-1]
        letters = "".join(word.string[index] for index in in_order)
        forward = _FORWARD_RUN.sub(lambda run: run[0][::-1], letters)
        return unicodedata.normalize("NFKC", forward)

    def _is_visible(self, index: int) -> bool:
        if (size := self._size(index)) < SMALLEST_VISIBLE_POINTS:
            return False
        x, y = self._origin(index)
        if not _holds(self.box, x, y):
            return False
        *colour, alpha = channels = [ctypes.c_uint() for _ in range(4)]
        raw.FPDFText_GetFillColor(self.handle, index, *channels)
        if size >= _WATERMARK_POINTS and self._is_watermark(index, colour, alpha.value):
            return False
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self.handle, index))
        unpainted = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or not alpha.value
        if unpainted or min(channel.value for channel in colour) > BRIGHTEST_VISIBLE:
            # White on a coloured band shows, and a scan keeps its recognised text unpainted.
            return any(_holds(box, x, y) for box in self._backdrops)
        return True

    def _is_watermark(self, index: int, colour: list[ctypes.c_uint], alpha: int) -> bool:
        slant = math.degrees(raw.FPDFText_GetCharAngle(self.handle, index)) % 90
        on_white = 0xFF - (0xFF - min(channel.value for channel in colour)) * alpha / 0xFF
        # White type is a title on a coloured band.
        return 15 < slant < 75 or _WATERMARK_SHADE <= on_white <= BRIGHTEST_VISIBLE

    @cached_property
    def _backdrops(self) -> list[tuple[float, ...]]:
        kinds = (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING, raw.FPDF_PAGEOBJ_PATH)
        return [shape.get_bounds() for shape in self.page.get_objects(kinds) if _is_painted(shape)]

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self.handle, index, x, y)
        return x.value, y.value

    def _size(self, index: int) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        return abs(raw.FPDFText_GetFontSize(self.handle, index)) * math.hypot(matrix.c, matrix.d)

    def _is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self.handle, index, name, len(name), None)
        return _HEAVY.search(name.value) is not None


def _runs_leftward(word: str) -> bool:
    return _LEFTWARD.search(word) is not None


def _is_painted(shape: pypdfium2.PdfObject) -> bool:
    if shape.type != raw.FPDF_PAGEOBJ_PATH:
        return True
    filled = ctypes.c_int()
    raw.FPDFPath_GetDrawMode(shape, filled, ctypes.c_int())
    *colour, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(shape, *channels)
    darkest = min(channel.value for channel in colour)
    return bool(filled.value and alpha.value and darkest <= BRIGHTEST_VISIBLE)


def _holds(box: tuple[float, ...], x: float, y: float) -> bool:
    left, bottom, right, top = box
    return left - 2 <= x <= right + 2 and bottom - 2 <= y <= top + 2
