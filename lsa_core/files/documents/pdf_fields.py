"""Text typed into a PDF's form fields, or into boxes added to a worksheet."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from lsa_core.files.documents.paragraphs import SMALLEST_VISIBLE_POINTS

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Field(NamedTuple):
    text: str
    left: float
    top: float


def fields_on(page: pypdfium2.PdfPage) -> Iterator[Field]:
    left, bottom, right, top = page.get_bbox()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(annotation, box)
        low, high = sorted((box.bottom, box.top))
        shown = min(min(box.right, right) - max(box.left, left), min(high, top) - max(low, bottom))
        seen = shown >= SMALLEST_VISIBLE_POINTS and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
        if seen and (text := _typed(annotation, page.formenv).strip()):
            yield Field(text, box.left, high)
        raw.FPDFPage_CloseAnnot(annotation)


def _typed(annotation: Any, form: Any) -> str:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    if kind != raw.FPDF_ANNOT_WIDGET:
        return ""
    # A form that a program has saved without its list of fields still has each field's value.
    if form is None:
        typed = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"FT")) == "Tx"
        return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"V")) if typed else ""
    if raw.FPDFAnnot_GetFormFieldType(form, annotation) != raw.FPDF_FORMFIELD_TEXTFIELD:
        return ""
    return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))


def _string(fill: Callable[[Any, int], int]) -> str:
    """PDFium first tells a string's size, and then writes it in UTF-16 with a closing zero."""
    buffer = ctypes.create_string_buffer(size := fill(None, 0))
    fill(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
