"""Web pages, and text typed into a learning platform."""

import re
from collections.abc import Iterator

from lxml import html

from lsa_core.files.decoding import decode
from lsa_core.files.documents.paragraphs import (
    SMALLEST_VISIBLE_POINTS,
    Paragraph,
    is_coloured,
    is_white,
    printable,
)

Style = dict[str, str]

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "blockquote", "body", "caption", "center", "dd", "div", "dl", "dt"),
    *("figcaption", "figure", "header", "hr", "li", "main", "ol", "p", "pre", "section"),
    *("table", "td", "th", "tr", "ul", "aside", "details", "summary", "textarea"),
}
_NOT_THE_TEXT = {
    *("head", "title", "script", "style", "template", "noscript", "svg", "iframe", "object"),
    *("del", "nav", "footer", "button", "select", "rt", "comment"),
}
# How LibreOffice, Word and Google Docs mark page furniture, comments and note numbers.
_FURNITURE = re.compile(
    r"(?:^| )(?:header|footer|cmnt(?:_ref)?\d+|sd\w+note(?:anc|sym)|msocom\w+)(?: |$)"
)
_INHERITED = ("color", "font-size", "visibility", "background", "background-color")


def page(data: bytes) -> html.HtmlElement:
    # Wrapping the page keeps an empty one, and one that declares an encoding, from being errors.
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    return html.document_fromstring(f"<html>{printable(decode(data))}".encode(), parser)


def read(data: bytes) -> list[Paragraph]:
    root = page(data)
    for field in root.xpath("//input[@value][not(@type) or @type='text']"):
        field.text = f" {field.get('value')} "
    for comment in root.xpath("//div[p/a[starts-with(@href, '#cmnt_ref')]]"):
        comment.drop_tree()
    paragraphs, pieces = [], []
    for piece in _pieces(root, {}, _class_styles(root), preformatted=False):
        if isinstance(piece, str):
            pieces.append(piece)
        else:
            paragraphs.append(Paragraph("".join(pieces), piece))
            pieces.clear()
    return [*paragraphs, Paragraph("".join(pieces))]


def _pieces(
    element: html.HtmlElement, outer: Style, classes: dict[str, Style], preformatted: bool
) -> Iterator[str | bool]:
    """Visible text, and at the end of each paragraph whether it was a heading."""
    style = {name: outer[name] for name in _INHERITED if name in outer}
    for name in element.get("class", "").split():
        style |= classes.get(name, {})
    for attribute, name in (("color", "color"), ("bgcolor", "background")):
        if attribute in element.attrib:
            style[name] = element.get(attribute)
    style |= declarations(element.get("style", ""))
    if _is_left_out(element, style):
        return
    preformatted = preformatted or element.tag in ("pre", "textarea")
    visible = _is_visible(style)

    def shown(text: str | None) -> str:
        return "" if not (text and visible) else text if preformatted else text.replace("\n", " ")

    if element.tag in _BLOCKS:
        yield False
    yield "\n" if element.tag == "br" else shown(element.text)
    for child in element:
        yield from _pieces(child, style, classes, preformatted)
        yield shown(child.tail)
    if element.tag in _BLOCKS:
        yield element.tag in _HEADINGS


def _is_left_out(element: html.HtmlElement, style: Style) -> bool:
    marks = " ".join(element.get(name, "") for name in ("id", "title", "type"))
    anchor = element.get("class", "") if element.tag == "a" else ""
    return (
        not isinstance(element.tag, str)
        or element.tag in _NOT_THE_TEXT
        or "hidden" in element.attrib
        or style.get("display") == "none"
        or style.get("opacity") in ("0", "0.0")
        or style.get("mso-element") == "comment-list"
        or _FURNITURE.search(f"{marks} {anchor}".lower()) is not None
    )


def _is_visible(style: Style) -> bool:
    size = re.fullmatch(r"(\d*\.?\d+)(pt|px|)", style.get("font-size", ""))
    backed = is_coloured(style.get("background-color", style.get("background")))
    return not (
        style.get("visibility") == "hidden"
        or style.get("color") == "transparent"
        or (size and float(size[1]) < SMALLEST_VISIBLE_POINTS)
        or (is_white(style.get("color")) and not backed)
    )


def _class_styles(root: html.HtmlElement) -> dict[str, Style]:
    """The rules that name one class, which is how word processors write their pages."""
    sheets = " ".join(sheet.text or "" for sheet in root.iter("style"))
    classes: dict[str, Style] = {}
    for rule in sheets.split("}"):
        selectors, _, body = rule.partition("{")
        for selector in selectors.split(","):
            if named := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()):
                classes.setdefault(named[1], {}).update(declarations(body))
    return classes


def declarations(css: str) -> Style:
    pairs = (part.partition(":") for part in css.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}
