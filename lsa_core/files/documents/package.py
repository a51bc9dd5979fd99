"""The XML parts of a zipped office file."""

from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

Element: TypeAlias = etree._Element

_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


def read_part(package: ZipFile, name: str) -> Element:
    """A part that the package lacks reads as an empty one."""
    if name not in package.namelist():
        return etree.Element("absent")
    with package.open(name) as part:
        try:
            return etree.parse(part, _PARSER).getroot()
        except etree.XMLSyntaxError as error:
            # lxml reports a lack of memory as a fault in the file.
            if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
                raise MemoryError from error
            raise


def local_name(qualified: object) -> str:
    """Office formats come in several editions, which differ only in their namespaces."""
    return str(qualified).rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {local_name(name): value for name, value in element.items()}
