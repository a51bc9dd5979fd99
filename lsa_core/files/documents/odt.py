"""OpenDocument text, as LibreOffice and Google Docs save it."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from lsa_core.errors import InputError
from lsa_core.files.documents.package import Element, attributes, local_name, read_part
from lsa_core.files.documents.paragraphs import (
    SMALLEST_VISIBLE_POINTS,
    Paragraph,
    is_coloured,
    is_white,
    reads_as_heading,
)
from lsa_core.files.refusals import ENCRYPTED

Look = dict[str, str]

_NOT_THE_TEXT = (
    *("tracked-changes", "annotation", "hidden-text", "note-citation", "ruby-text"),
    *("table-of-content", "binary-data", "desc", "number", "placeholder"),
)
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


def read(data: bytes) -> list[Paragraph]:
    package = ZipFile(BytesIO(data))
    if read_part(package, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise InputError(ENCRYPTED)
    content = read_part(package, "content.xml")
    styles = {
        attributes(style)["name"]: {
            key: value for part in style.iter() for key, value in attributes(part).items()
        }
        for root in (read_part(package, "styles.xml"), content)
        for style in root.iter("{*}style")
    }
    (body,) = content.findall("{*}body/{*}text")
    etree.strip_elements(body, *(f"{{*}}{name}" for name in _NOT_THE_TEXT), with_tail=False)
    fields = body.findall("{*}forms//{*}textarea") + body.findall("{*}forms//{*}text")
    typed = {attributes(box).get("id"): attributes(box).get("current-value") for box in fields}
    for control in body.iter("{*}control"):
        control.text = f" {typed.get(attributes(control).get('control')) or ''} "
    blocks = sorted(body.iter("{*}p", "{*}h"), key=lambda block: _is_inside(block, "{*}note"))
    return [_paragraph(block, styles) for block in blocks if not _is_switched_off(block)]


def _paragraph(block: Element, styles: dict[str, Look]) -> Paragraph:
    boxed = _is_inside(block, "{*}table-cell", "{*}frame")
    pieces = list(_pieces(block, {}, styles))
    text = "".join(piece for piece, look in pieces if not _is_hidden(look, boxed))
    bold = all(look.get("font-weight") == "bold" for piece, look in pieces if piece.strip())
    style = _look(block, styles)
    styled = local_name(block.tag) == "h" or "Title" in (
        style.get("name"),
        style.get("parent-style-name"),
    )
    return Paragraph(text, styled or (bold and not boxed and reads_as_heading(text)))


def _pieces(element: Element, outer: Look, styles: dict[str, Look]) -> Iterator[tuple[str, Look]]:
    look = outer | _look(element, styles)
    yield (element.text or "").replace("\n", " "), look
    for child in element:
        name = local_name(child.tag)
        if name in _CHARACTERS:
            yield _CHARACTERS[name], look
        # The paragraphs of a note or a frame are read in their own turn.
        elif name not in ("p", "h", "note", "frame"):
            yield from _pieces(child, look, styles)
        yield (child.tail or "").replace("\n", " "), look


def _look(element: Element, styles: dict[str, Look]) -> Look:
    look: Look = {}
    name, seen = attributes(element).get("style-name"), set()
    while name in styles and name not in seen:
        seen.add(name)
        look, name = styles[name] | look, styles[name].get("parent-style-name")
    return look


def _is_hidden(look: Look, boxed: bool) -> bool:
    size = re.fullmatch(r"([\d.]+)pt", look.get("font-size", ""))
    backed = boxed or is_coloured(look.get("background-color"))
    return (
        look.get("display") == "none"
        or (size is not None and float(size[1]) < SMALLEST_VISIBLE_POINTS)
        or (is_white(look.get("color")) and not backed)
    )


def _is_switched_off(block: Element) -> bool:
    marks = [*block.iterancestors("{*}section"), *block.iter("{*}hidden-paragraph")]
    return any(
        values.get("display") == "none" or values.get("is-hidden") == "true"
        for values in map(attributes, marks)
    )


def _is_inside(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None
