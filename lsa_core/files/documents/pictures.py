"""The pictures in a document that has no fixed pages, and how large each is shown."""

import base64
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZipFile

from lsa_core.files.documents import docx, html
from lsa_core.files.documents.package import attributes, read_part

# How many of each unit make an inch.
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "pc": 6, "px": 96, "": 96}
_EMU, _TWIPS = 914_400, 1440
_RTF_PICTURE = re.compile(
    rb"(\\nonshppict\s*\{)?\\pict\b((?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+)\}"
)
_RTF_WORD = re.compile(rb"\\([a-z]+)(-?\d+)? ?")
# Platforms put these in typed text as linked pictures.
_SYMBOL = re.compile(r"emoji|emoticon|icon|equation|texrender|logo", re.IGNORECASE)


@dataclass(frozen=True)
class Picture:
    """`data` is empty if the file only links to it. `area` is in square inches, if it is given."""

    data: bytes
    area: float | None


def pictures_in(data: bytes, kind: str) -> Iterator[Picture]:
    """Those of the text, and not of a page's header or footer."""
    readers: dict[str, Callable[[bytes], Iterator[Picture]]]
    readers = {"docx": _in_docx, "odt": _in_odt, "rtf": _in_rtf, "html": _in_html}
    return readers[kind](data) if kind in readers else iter(())


def _in_docx(data: bytes) -> Iterator[Picture]:
    package = ZipFile(BytesIO(data))
    main = docx.main_part(package)
    folder, name = posixpath.split(main)
    targets = {
        relation.get("Id"): posixpath.normpath(posixpath.join(folder, relation.get("Target")))
        for relation in read_part(package, f"{folder}/_rels/{name}.rels")
        if relation.get("Type").endswith("/image")
    }
    if not targets:
        return
    for image in read_part(package, main).iter("{*}blip", "{*}imagedata"):
        if next(image.iterancestors("{*}del", "{*}moveFrom"), None) is not None:
            continue
        values = attributes(image)
        # A fallback repeats a picture for older programs, under the same id.
        target = targets.pop(values.get("embed") or values.get("link") or values.get("id"), None)
        frame = next(image.iterancestors("{*}inline", "{*}anchor"), None)
        if frame is not None and (extent := frame.find("{*}extent")) is not None:
            area: float | None = int(extent.get("cx")) * int(extent.get("cy")) / _EMU**2
        else:
            area = _area(html.declarations(image.getparent().get("style", "")))
        if target:
            yield Picture(_member(package, target), area)


def _in_odt(data: bytes) -> Iterator[Picture]:
    package = ZipFile(BytesIO(data))
    for frame in read_part(package, "content.xml").iterfind("{*}body//{*}frame"):
        # A drawing comes first in its own format, and last as a plain picture.
        for image in frame.findall("{*}image")[-1:]:
            inline = base64.b64decode(image.findtext("{*}binary-data") or "")
            stored = _member(package, attributes(image).get("href", ""))
            yield Picture(inline or stored, _area(attributes(frame)))


def _in_rtf(data: bytes) -> Iterator[Picture]:
    for repeated, group in (found.groups() for found in _RTF_PICTURE.finditer(data)):
        if repeated:
            continue
        words = {word: int(value or 0) for word, value in _RTF_WORD.findall(group)}
        width, height = (
            words.get(goal, 0) / _TWIPS * words.get(scale, 100) / 100
            for goal, scale in ((b"picwgoal", b"picscalex"), (b"pichgoal", b"picscaley"))
        )
        digits = re.sub(rb"[^0-9a-fA-F]", b"", _RTF_WORD.sub(b"", group.rpartition(b"}")[2]))
        yield Picture(
            bytes.fromhex(digits[: len(digits) // 2 * 2].decode()), width * height or None
        )


def _in_html(data: bytes) -> Iterator[Picture]:
    for image in html.page(data).iter("img"):
        encoded = re.match(r"data:[^,]*;base64,", source := image.get("src", ""))
        size = dict(image.attrib) | html.declarations(image.get("style", ""))
        if encoded:
            yield Picture(base64.b64decode(source[encoded.end() :] + "=="), _area(size))
        elif source and not _SYMBOL.search(f"{image.get('class', '')} {source}"):
            yield Picture(b"", _area(size))


def _member(package: ZipFile, name: str) -> bytes:
    name = name.removeprefix("./").lstrip("/")
    return package.read(name) if name in package.namelist() else b""


def _area(size: dict[str, str]) -> float | None:
    """From a width and a height as CSS writes them. With only one, it is taken for a square."""
    lengths = (
        re.fullmatch(r"(\d*\.?\d+)(\w*)", size.get(side, "")) for side in ("width", "height")
    )
    inches = [float(one[1]) / _PER_INCH[one[2]] for one in lengths if one and one[2] in _PER_INCH]
    return inches[0] * inches[-1] if inches else None
