"""A PDF's pages as they look, and what is on them besides typed text."""

import re
from typing import TYPE_CHECKING

import pypdfium2
from pypdfium2 import raw

from lsa_core.errors import InputError
from lsa_core.files.refusals import ENCRYPTED

if TYPE_CHECKING:
    from PIL.Image import Image

Box = tuple[float, float, float, float]

# A few words written with a stylus, or turned into outlines, take this many pieces of line.
_SEGMENTS_OF_WRITING = 300
# A scan fills its page but for the margins, and an illustration leaves room for text.
_SCANNED_SHARE = 0.7
_DRAWN_ON = (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP)
# What comes out of a font that does not say which letters its shapes are.
_NO_LETTER = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(ENCRYPTED) from None
        raise
    document.init_forms()
    return document


def rendered(page: pypdfium2.PdfPage, side: int) -> "Image":
    picture: Image = page.render(scale=side / max(page.get_size())).to_pil().convert("RGB")
    return picture


def is_scan(page: pypdfium2.PdfPage) -> bool:
    images = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
    return sum(area(_bounds(image)) for image in images) > _SCANNED_SHARE * area(page.get_bbox())


def has_unknown_letters(page: pypdfium2.PdfPage) -> bool:
    """More than a formula's or a list's few symbols."""
    text = "".join(page.get_textpage().get_text_range().split())
    return len(_NO_LETTER.findall(text)) > max(20, len(text) / 5)


def drawn_regions(page: pypdfium2.PdfPage) -> list[Box]:
    """Where the page has pictures, and where it has enough drawing to be writing."""
    images = [_bounds(image) for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    paths = list(page.get_objects([raw.FPDF_PAGEOBJ_PATH]))
    drawn = _annotation_boxes(page)
    if sum(map(raw.FPDFPath_CountSegments, paths)) >= _SEGMENTS_OF_WRITING:
        drawn += map(_bounds, paths)
    # A scanner may store a page in strips, so pictures that touch are one.
    regions: list[Box] = []
    for box in images:
        if regions and _touch(regions[-1], box):
            box = _around([regions.pop(), box])
        regions.append(box)
    return regions + ([_around(drawn)] if drawn else [])


def typed_lines_in(page: pypdfium2.PdfPage, box: Box) -> int:
    return len(page.get_textpage().get_text_bounded(*box).strip().splitlines())


def without_text(page: pypdfium2.PdfPage, boxes: list[Box], side: int) -> list["Image"]:
    """These parts of the page with its typed text taken off, which spoils the page for reading."""
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_SetIsActive(text, False)
    page.set_rotation(0)
    left, _, right, top = page.get_bbox()
    whole = rendered(page, side)
    scale = whole.width / (right - left)

    def part(box: Box) -> "Image":
        x, y = max(0, (box[0] - left) * scale), max(0, (top - box[3]) * scale)
        far_x, far_y = (box[2] - left) * scale, (top - box[1]) * scale
        return whole.crop(
            (x, y, max(x + 2, min(far_x, whole.width)), max(y + 2, min(far_y, whole.height)))
        )

    return list(map(part, boxes))


def area(box: Box) -> float:
    """In square inches."""
    return (box[2] - box[0]) * (box[3] - box[1]) / 72**2


def _bounds(shape: pypdfium2.PdfObject) -> Box:
    """On the page, through any groups that hold it."""
    box: Box = shape.get_bounds()
    while shape := shape.container:
        box = shape.get_matrix().on_rect(*box)
    return box


def _annotation_boxes(page: pypdfium2.PdfPage) -> list[Box]:
    boxes = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        if raw.FPDFAnnot_GetSubtype(annotation) in _DRAWN_ON:
            raw.FPDFAnnot_GetRect(annotation, box)
            boxes.append((box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top)))
        raw.FPDFPage_CloseAnnot(annotation)
    return boxes


def _touch(first: Box, second: Box) -> bool:
    return all(
        first[low] - 2 < second[low + 2] and second[low] - 2 < first[low + 2] for low in (0, 1)
    )


def _around(boxes: list[Box]) -> Box:
    left, bottom, right, top = zip(*boxes, strict=True)
    return min(left), min(bottom), max(right), max(top)
