"""The lines that a reader sees on each page of a PDF, and where they stand."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import pypdfium2
from pypdfium2 import raw

from lsa_core.errors import InputError
from lsa_core.files.documents.paragraphs import BRIGHTEST_VISIBLE, SMALLEST_VISIBLE_POINTS
from lsa_core.files.refusals import ENCRYPTED

# PDFium puts this in place of a hyphen and the line end after it.
_BREAK = "\x02"
_LINE = re.compile(rf"[^\r\n{_BREAK}]+{_BREAK}?")
_WORD = re.compile(r"\S+")
_LEFTWARD = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_FORWARD_RUN = re.compile(r"[A-Za-z\d]+")
_HEAVY = re.compile(rb"bold|black|heavy|cmbx|sfbx", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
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


def read_lines(data: bytes) -> list[list[Line]]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(ENCRYPTED) from None
        raise
    pages = []
    with document:
        for number, page in enumerate(document):
            pages.append(_Page(page, number).lines())
            page.close()
    return pages


class _Page:
    def __init__(self, page: pypdfium2.PdfPage, number: int) -> None:
        self.page, self.number, self.box = page, number, page.get_bbox()
        self.characters = page.get_textpage()
        self.handle = self.characters.raw

    def lines(self) -> list[Line]:
        # One character to an index, which the text as a whole does not promise.
        text = "".join(map(self._character, range(self.characters.count_chars())))
        lines = []
        for line in _LINE.finditer(text):
            words = _WORD.finditer(text, line.start(), line.end())
            if seen := [word for word in words if self._is_visible(word.start())]:
                lines.append(self._line(seen))
        return lines

    def _character(self, index: int) -> str:
        code = raw.FPDFText_GetUnicode(self.handle, index)
        # For a glyph that stands for no letter, PDFium gives its number in the font.
        if code > 0xFF and (code > 0x10FFFF or raw.FPDFText_HasUnicodeMapError(self.handle, index)):
            return "\x01"
        return chr(code)

    def _line(self, words: list[re.Match[str]]) -> Line:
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
        return Line(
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
        if self._size(index) < SMALLEST_VISIBLE_POINTS:
            return False
        x, y = self._origin(index)
        if not _holds(self.box, x, y):
            return False
        *colour, alpha = channels = [ctypes.c_uint() for _ in range(4)]
        raw.FPDFText_GetFillColor(self.handle, index, *channels)
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self.handle, index))
        unpainted = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or not alpha.value
        if unpainted or min(channel.value for channel in colour) > BRIGHTEST_VISIBLE:
            # White on a coloured band shows, and a scan keeps its recognised text unpainted.
            return any(_holds(box, x, y) for box in self._backdrops)
        return True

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
