"""Markdown, read as the page that it stands for."""

from codecs import BOM_UTF8

from markdown_it import MarkdownIt

from lsa_core.files.decoding import decode
from lsa_core.files.documents import html
from lsa_core.files.documents.paragraphs import Paragraph, printable

# Writers indent paragraphs far more often than they quote code.
_MARKDOWN = MarkdownIt().enable(["table", "strikethrough"]).disable("code")


def read(data: bytes) -> list[Paragraph]:
    return html.read(as_html(data))


def as_html(data: bytes) -> bytes:
    return BOM_UTF8 + _MARKDOWN.render(printable(decode(data))).encode()
