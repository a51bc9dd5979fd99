"""Files in each format, made in memory."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

from lsa_core.files.uploads.archives import LazyFile
from lsa_core.files.uploads.paths import read_essays
from lsa_core.scale import Scale

HALVES = Scale(0, 10, 0.5)
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OPEN_DOCUMENT = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [
        *((name, name) for name in ("office", "text", "style", "table", "manifest")),
        ("fo", "xsl-fo-compatible"),
    ]
)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def sources(files):
    return [LazyFile.of(name, as_bytes(data)) for name, data in files.items()]


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def read(folder, files, scale=HALVES, **options):
    """What the command makes of these files."""
    for name, data in files.items():
        (folder / name).write_bytes(as_bytes(data))
    return read_essays([folder / name for name in files], scale, **options)


def word_run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def word_file(body, **parts):
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    styles = (
        '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Heir"><w:basedOn w:val="Secret"/></w:style>'
    )
    parts |= {"document": f"<w:body>{body}</w:body>", "styles": styles}
    return zipped(
        {
            "_rels/.rels": f'<R><R Type="{relation}" Target="word/document.xml"/></R>',
            **{f"word/{n}.xml": f"<w:{n} {WORD}>{xml}</w:{n}>" for n, xml in parts.items()},
        }
    )


def open_document(kind, body, styles="", manifest=""):
    content = (
        f"<office:document-content {OPEN_DOCUMENT}>"
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
        "</office:document-content>"
    )
    listing = f"<manifest:manifest {OPEN_DOCUMENT}>{manifest}</manifest:manifest>"
    files = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "META-INF/manifest.xml": listing,
        "content.xml": content,
    }
    return zipped(files, zipfile.ZIP_STORED)


def rich_text(body):
    return rb"{\rtf1\ansi{\colortbl;\red255\green255\blue255;}" + body.encode() + b"}"


def pdf_file(paragraphs, indent=0, gap=8, leading=14, decorate=None, **options):
    """Typeset, so that lines wrap and paragraphs run over the ends of pages."""
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    body = ParagraphStyle("b", fontSize=12, leading=leading, firstLineIndent=indent, spaceAfter=gap)
    heading = ParagraphStyle("h", fontSize=16, leading=24)
    story = [
        Paragraph(escape(text.removeprefix("# ")), heading if text.startswith("# ") else body)
        for text in paragraphs
    ]
    file = io.BytesIO()
    pages = {"onFirstPage": decorate, "onLaterPages": decorate} if decorate else {}
    SimpleDocTemplate(file, **options).build(story, **pages)
    return file.getvalue()


def document(suffix, paragraphs):
    """Paragraphs that start with "# " are headings."""
    blocks = [(text.startswith("# "), text.removeprefix("# ")) for text in paragraphs]

    def joined(heading, plain, spell=escape):
        return "".join((heading if marked else plain) % spell(text) for marked, text in blocks)

    def as_rtf(text):
        return "".join(letter if letter.isascii() else rf"\u{ord(letter)}?" for letter in text)

    if suffix == "docx":
        heading = '<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr>%s</w:p>'
        return word_file(joined(heading, "<w:p>%s</w:p>", word_run))
    if suffix == "odt":
        return open_document("text", joined("<text:h>%s</text:h>", "<text:p>%s</text:p>"))
    if suffix == "rtf":
        return rich_text(joined(r"\pard\outlinelevel0 %s\par ", r"\pard %s\par ", as_rtf))
    if suffix == "html":
        return joined("<h2>%s</h2>", "<p>%s</p>").encode()
    return pdf_file(paragraphs) if suffix == "pdf" else "\r\n\r\n".join(paragraphs).encode()


def delimited(rows, delimiter=",", line_end="\r\n", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\r\n").writerows(rows)
    return text.getvalue().replace("\r\n", line_end).encode(encoding)


def workbook(suffix, sheets):
    """A cell is a value, or a number with its format and how that shows it."""
    return {"xlsx": _xlsx, "xls": _xls, "ods": _ods}[suffix](sheets)


def _cells(rows):
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            yield r, c, *(cell[:2] if isinstance(cell, tuple) else (cell, "General"))


def _xlsx(sheets):
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for r, c, value, code in _cells(rows):
                sheet.write(r, c, value, book.add_format({"num_format": code}))
    return file.getvalue()


def _xls(sheets):
    import xlwt

    file, book = io.BytesIO(), xlwt.Workbook(style_compression=2)
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, c, value, code in _cells(rows):
            sheet.write(r, c, value, xlwt.easyxf(num_format_str=code))
    book.save(file)
    return file.getvalue()


def _ods(sheets):
    def cell(given):
        value, code, shown = given if isinstance(given, tuple) else (given, "", str(given))
        kind = "percentage" if "%" in code else "float"
        typed = '"string"' if isinstance(value, str) else f'"{kind}" office:value="{value}"'
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in shown.split("\n"))
        return f"<table:table-cell office:value-type={typed}>{lines}</table:table-cell>"

    def table(name, rows):
        body = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{"".join(body)}</table:table>'

    return open_document("spreadsheet", "".join(table(*sheet) for sheet in sheets.items()))


def every_way(rows):
    """A table of ids, essays and grades, by file name, as different people would save it."""
    commas = [
        [str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row]
        for row in rows
    ]
    header = [f" {cell.upper()} " for cell in rows[0]]
    untidy = [["Class 9B, autumn"], [], [*header, "Seat"], *([*row, "4"] for row in rows[1:]), [""]]
    notes = {"Read me": [["Marked on Friday"]]}
    return {
        "plain.csv": delimited(rows, line_end="\n"),
        "marked.csv": delimited(rows, encoding="utf-8-sig"),
        "european.csv": delimited(commas, ";", encoding="cp1252"),
        "old-mac.csv": delimited(rows, line_end="\r"),
        "declared.csv": b"sep=;\r\n" + delimited(rows, ";"),
        "untidy.csv": delimited(untidy),
        "tabs.tsv": delimited(rows, "\t"),
        "unicode.txt": delimited(rows, "\t", encoding="utf-16"),
        "text.xls": delimited(rows, "\t", encoding="utf-16"),
        **{f"book.{s}": workbook(s, notes | {"Marks": untidy}) for s in ("xlsx", "xls", "ods")},
    }
