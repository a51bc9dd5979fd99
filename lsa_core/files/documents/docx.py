"""Word documents: the text that a reader sees once tracked changes are accepted."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile
from zlib import crc32

from lxml import etree

from lsa_core.files.documents.package import Element, attributes, local_name, read_part
from lsa_core.files.documents.paragraphs import (
    SMALLEST_VISIBLE_POINTS,
    Paragraph,
    is_coloured,
    is_white,
    reads_as_heading,
)

Properties = dict[str, str]

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ON = ("", "1", "true", "on")
# Outline levels 0 to 8 are headings.
_BODY_LEVEL = "9"
# Word does not list a bookmark whose name starts with an underscore.
_FEEDBACK = "_Feedback_"
_EMBEDDED_DOCUMENT = re.compile(
    rb'<\w+:altChunk |<\w+:OLEObject [^>]*ProgID="(?:Word\.|Acro|Package)'
)


def feedback_bookmark(text: str, number: int) -> str:
    """Names a paragraph that a marker put round an essay, so that a student who revises in that
    file does not hand it in. Once its words are changed, it is read like any other."""
    return f"{_FEEDBACK}{_checksum(text)}_{number}"


def _checksum(text: str) -> str:
    return f"{crc32(''.join(text.split()).encode()):08x}"


def main_part(package: ZipFile) -> str:
    (main,) = (
        relation.get("Target").lstrip("/")
        for relation in read_part(package, "_rels/.rels")
        if relation.get("Type").endswith("/officeDocument")
    )
    return str(main)


def holds_another_document(data: bytes) -> bool:
    """One that was inserted whole. An embedded chart or equation is only a figure."""
    package = ZipFile(BytesIO(data))
    return _EMBEDDED_DOCUMENT.search(package.read(main_part(package))) is not None


def read(data: bytes) -> list[Paragraph]:
    package = ZipFile(BytesIO(data))
    document = read_part(package, main_part(package))
    if local_name(document.tag) != "document":
        raise ValueError("not a word-processing document")
    styles = _styles(read_part(package, "word/styles.xml"))
    page = _properties(document).get("background")
    paragraphs = list(_paragraphs(document, styles, is_coloured(page)))
    for kind in ("footnote", "endnote"):
        cited = {attributes(mark)["id"] for mark in document.iter(f"{{*}}{kind}Reference")}
        for note in read_part(package, f"word/{kind}s.xml"):
            if attributes(note).get("id") in cited:
                paragraphs += _paragraphs(note, styles, is_coloured(page))
    return paragraphs


def _paragraphs(
    root: Element, styles: dict[str, Properties], coloured_page: bool
) -> Iterator[Paragraph]:
    # A fallback repeats a text box for older programs; "rt" is a reading aid above a word.
    for gone in list(root.iter("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt")):
        if local_name(gone.getparent().tag) != "rPr":
            gone.getparent().remove(gone)
    # An empty field of a form shows "Click or tap here to enter text."
    for empty in root.findall(".//{*}sdtPr/{*}showingPlcHdr"):
        if attributes(empty).get("val", "") in _ON:
            etree.strip_elements(empty.getparent().getparent(), "{*}sdtContent")
    etree.strip_tags(root, "{*}ruby", "{*}rubyBase")
    carried = ""
    for paragraph in root.iter("{*}p"):
        own = _properties(paragraph.find("{*}pPr"))
        style = styles.get(own.get("pStyle", ""), {}) | own
        if style.get("name", "").lower().startswith("toc "):
            continue
        boxed = next(paragraph.iterancestors("{*}tc", "{*}txbxContent"), None) is not None
        text, bold = carried, True
        for run in paragraph.iter("{*}r"):
            if next(run.iterancestors("{*}p")) is not paragraph:
                continue
            direct = _properties(run.find("{*}rPr"))
            look = style | styles.get(direct.get("rStyle", ""), {}) | direct
            if not _is_hidden(look, backed=boxed or coloured_page):
                piece = "".join(map(_characters, run))
                text += piece
                bold &= look.get("b") in _ON or not piece.strip()
        carried = text if _runs_on(paragraph) else ""
        if not carried and not _is_feedback(paragraph, text):
            yield Paragraph(
                text, _is_heading(style) or (bold and not boxed and reads_as_heading(text))
            )
    yield Paragraph(carried)


def _is_feedback(paragraph: Element, text: str) -> bool:
    names = (attributes(mark).get("name", "") for mark in paragraph.iter("{*}bookmarkStart"))
    ours = (name.removeprefix(_FEEDBACK) for name in names if name.startswith(_FEEDBACK))
    return any(name.startswith(_checksum(text)) for name in ours)


def _runs_on(paragraph: Element) -> bool:
    """Its mark is deleted, or it is a drop cap, which Word keeps as a paragraph of its own."""
    frame = paragraph.find("{*}pPr/{*}framePr")
    drop_cap = frame is not None and attributes(frame).get("dropCap", "none") != "none"
    return drop_cap or paragraph.find("{*}pPr/{*}rPr/{*}del") is not None


def _characters(element: Element) -> str:
    name = local_name(element.tag)
    return (element.text or "") if name == "t" else _CHARACTERS.get(name, "")


def _is_heading(style: Properties) -> bool:
    # Built-in styles keep their English names in the file, whatever Word's language.
    named = style.get("name", "").lower().startswith(("heading", "title"))
    return named or style.get("outlineLvl", _BODY_LEVEL) != _BODY_LEVEL


def _is_hidden(look: Properties, backed: bool) -> bool:
    half_points = look.get("sz", "")
    backed = backed or is_coloured(look.get("shd")) or is_coloured(look.get("highlight"))
    return (
        look.get("vanish") in _ON
        or (half_points.isdecimal() and int(half_points) < 2 * SMALLEST_VISIBLE_POINTS)
        or (is_white(look.get("color")) and not backed)
    )


def _properties(element: Element | None) -> Properties:
    found = {}
    for child in () if element is None else element:
        values = attributes(child)
        found[local_name(child.tag)] = values.get(
            "fill", values.get("val", values.get("color", ""))
        )
    return found


def _styles(part: Element) -> dict[str, Properties]:
    """Each style's properties, with those that it inherits."""
    declared = {
        attributes(style).get("styleId", ""): _properties(style)
        | _properties(style.find("{*}pPr"))
        | _properties(style.find("{*}rPr"))
        for style in part.iter("{*}style")
    }
    styles = {}
    for name, own in declared.items():
        merged, parent, seen = own, own.get("basedOn"), {name}
        while parent in declared and parent not in seen:
            seen.add(parent)
            merged, parent = declared[parent] | merged, declared[parent].get("basedOn")
        styles[name] = merged
    return styles
