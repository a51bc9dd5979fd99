"""The parts of a document that may hold words which were not read. This runs in the sandbox."""

from collections.abc import Iterator
from itertools import islice

from lsa_core.files.documents import docx
from lsa_core.files.documents.pictures import Picture, pictures_in

# In square inches. A logo or a signature is smaller than the first. The second is nearly half of
# a sheet, which is more than a chart across a page's whole width.
SMALLEST_WRITING, PAGE_SIZED = 5, 40
# A scanner's stamp, or a caption, is no sign that the page under it has been read.
STAMP_LINES = 2
# Naming more would help nobody, and each page takes time to look at.
MOST_PARTS = 5
_SIDE = 1400


def read(data: bytes, kind: str) -> list[str]:
    """Each part as a clause, such as "page 2 has writing that is only a picture"."""
    return list(islice(_pages(data) if kind == "pdf" else _parts(data, kind), MOST_PARTS))


def _parts(data: bytes, kind: str) -> Iterator[str]:
    if kind == "docx" and docx.holds_another_document(data):
        yield "another document is embedded in it"
    for number, picture in enumerate(pictures_in(data, kind), 1):
        large_enough = picture.area is None or picture.area >= SMALLEST_WRITING
        if large_enough and (fault := _fault(picture)):
            yield f"picture {number} {fault}"


def _fault(picture: Picture) -> str:
    from lsa_core.files.documents import previews, writing

    image = previews.decoded(picture.data, _SIDE)
    if image is None:
        # What cannot be looked at is cleared only by being small.
        large = picture.area is None or picture.area >= PAGE_SIZED
        return ("cannot be opened" if picture.data else "is not in the file") if large else ""
    # With no size given, a browser shows 96 pixels to the inch.
    area = picture.area or image.width * image.height / 96**2
    if area >= SMALLEST_WRITING and writing.lines_of_writing(image):
        return "shows writing"
    return (
        "looks like a written page" if area >= PAGE_SIZED and writing.is_marked_paper(image) else ""
    )


def _pages(data: bytes) -> Iterator[str]:
    from lsa_core.files.documents import pdf_pages

    with pdf_pages.opened(data) as document:
        for number, page in enumerate(document, 1):
            regions = pdf_pages.drawn_regions(page)
            boxes = [box for box in regions if pdf_pages.area(box) >= SMALLEST_WRITING]
            if pdf_pages.has_unknown_letters(page):
                yield f"page {number} is in a font whose letters cannot be told"
            elif boxes:
                from lsa_core.files.documents import writing

                # A scan that has been through text recognition has typed lines over its own.
                typed = [pdf_pages.typed_lines_in(page, box) for box in boxes]
                images = pdf_pages.without_text(page, boxes, _SIDE)
                if any(
                    writing.lines_of_writing(image) > 2 * lines
                    or (
                        pdf_pages.area(box) >= PAGE_SIZED
                        and lines <= STAMP_LINES
                        and writing.is_marked_paper(image)
                    )
                    for box, lines, image in zip(boxes, typed, images, strict=True)
                ):
                    yield f"page {number} has writing that is only a picture"
            page.close()
