"""A PDF's pages, or another document's pictures, drawn afresh as JPEGs. This runs in the sandbox,
so a browser is never sent a byte of the file itself."""

import base64
from io import BytesIO
from itertools import islice

from PIL import Image, ImageOps

from lsa_core.errors import InputError
from lsa_core.files.documents import pdf_pages
from lsa_core.files.documents.pictures import pictures_in

SIDE = 1600
# What word processors embed. Pillow's other readers are little used, and one runs a program.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF")


def count(data: bytes, kind: str) -> int:
    if kind != "pdf":
        return sum(1 for _ in pictures_in(data, kind))
    with pdf_pages.opened(data) as document:
        return len(document)


def jpeg(data: bytes, kind: str, index: int) -> str:
    """In base 64, since answers leave the sandbox as JSON."""
    image: Image.Image | None
    if kind == "pdf":
        with pdf_pages.opened(data) as document:
            image = pdf_pages.rendered(document[index], SIDE)
    else:
        image = decoded(next(islice(pictures_in(data, kind), index, None)).data, SIDE)
    if image is None:
        raise InputError("This picture cannot be shown here. Open the original file.")
    output = BytesIO()
    image.save(output, "JPEG", quality=85)
    return base64.b64encode(output.getvalue()).decode()


def decoded(data: bytes, side: int) -> Image.Image | None:
    """Upright, on white and no larger than `side`; None if it is damaged or in another format."""
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as stored:
            stored.thumbnail((side, side))
            image = ImageOps.exif_transpose(stored).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
