import pytest

from lsa_core import InputError, limits
from lsa_core.files.documents.reading import COMPOUND_SIGNATURE, read_document, read_essay
from tests.lsa_core.files import makers
from tests.lsa_core.files.makers import word_run


def read_essay_text(name, data):
    return read_essay(name, data).text


OUTLINE = [
    "# The heart",
    "The heart has four chambers, and José’s well-known drawing shows all of them. " * 3
    + "It beats.",
    "Valves stop blood from flowing backwards & keep the pressure up.",
    "# The lungs",
    "Blood picks up oxygen in the lungs, and then it returns to the left side of the heart.",
]
CHAPTER = [
    f"Paragraph {n} begins here. "
    + f"Blood passes valve {n} and goes on to the body. " * (3 + n % 5)
    + "So."
    for n in range(24)
]


@pytest.mark.parametrize("suffix", ["md", "docx", "odt", "rtf", "html", "pdf"])
def test_every_format_gives_the_same_paragraphs_and_headings(suffix):
    document = read_document(f"Essay.{suffix.upper()}", makers.document(suffix, OUTLINE))
    assert document.outlined == "\n\n".join(OUTLINE)
    assert document.text == read_essay_text(
        "essay.txt", makers.document("txt", [p.removeprefix("# ") for p in OUTLINE])
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_is_read_as_written_in_any_encoding(encoding):
    text = "It’s a pump, like at the café’s fountain.\nIt never rests."
    assert read_essay_text("a.txt", text.replace("\n", "\r\n").encode(encoding)) == text


HIDING = {
    "docx": makers.word_file(
        "<w:p>"
        + word_run("Seen ")
        + word_run("hidden", "<w:vanish/>")
        + word_run("inherited", '<w:rStyle w:val="Heir"/>')
        + word_run("white", '<w:color w:val="FFFFFF"/>')
        + word_run("tiny", '<w:sz w:val="2"/>')
        + f"<w:del>{word_run('deleted')}</w:del><w:moveFrom>{word_run('moved')}</w:moveFrom>"
        + f"<w:ins>{word_run('and ')}</w:ins>"
        + word_run("kept.", '<w:color w:val="FFFFFF"/><w:shd w:val="clear" w:fill="000080"/>')
        + '<w:r><w:footnoteReference w:id="2"/></w:r></w:p>',
        comments=f"<w:comment><w:p>{word_run('comment')}</w:p></w:comment>",
        header1=f"<w:p>{word_run('header')}</w:p>",
        footnotes=f'<w:footnote w:id="2"><w:p>{word_run("A note.")}</w:p></w:footnote>',
    ),
    "odt": makers.open_document(
        "text",
        "<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>"
        '<text:p>Seen<text:s/><text:span text:style-name="off">hidden</text:span>'
        '<text:span text:style-name="white">white</text:span>'
        "<office:annotation><text:p>comment</text:p></office:annotation>and"
        "<text:note><text:note-citation>1</text:note-citation><text:p>A note.</text:p></text:note>"
        " kept.</text:p>",
        '<style:style style:name="off"><style:text-properties text:display="none"/></style:style>'
        '<style:style style:name="white"><style:text-properties fo:color="#ffffff"/></style:style>',
    ),
    "rtf": makers.rich_text(
        r"{\header header\par}Seen {\v hidden}{\deleted deleted}{\cf1 white}\v off\v0 "
        r"{\*\annotation comment}{\field{\*\fldinst{HYPERLINK " + '"x"' + r"}}{\fldrslt{\ul and}}}"
        r"{\footnote A note.} kept.\par"
    ),
    "html": b"""<title>title</title><style>.c1{display:none}</style><nav>menu</nav>
        <p>Seen <span class="c1">hidden</span><del>deleted</del><!-- comment --><script>x</script>
        <span style="color: #FFF">white</span><b hidden>off</b><i style="font-size:0">tiny</i>
        and kept.</p><p>A note.</p><footer>footer</footer>""",
}


@pytest.mark.parametrize("suffix", HIDING)
def test_hidden_deleted_and_surrounding_text_is_not_the_essay(suffix):
    assert read_essay_text(f"a.{suffix}", HIDING[suffix]) == "Seen and kept.\n\nA note."


@pytest.mark.parametrize(
    "layout", [{}, {"indent": 36, "gap": 0, "leading": 28}, {"indent": 20, "gap": 0}]
)
def test_a_pdf_keeps_paragraphs_across_pages_without_furniture_or_unseen_text(layout):
    def decorate(canvas, template):
        canvas.saveState()
        canvas.drawString(72, 800, "Biology A: the heart")
        canvas.drawString(280, 40, f"Page {template.page}")
        canvas.drawString(-900, 400, "off the page")
        unpainted = canvas.beginText(72, 500)
        unpainted.setTextRenderMode(3)
        unpainted.textLine(f"unpainted {'x' * template.page}")
        canvas.drawText(unpainted)
        canvas.restoreState()
        canvas.saveState()
        canvas.setFillGray(1)
        canvas.drawString(72, 400, "white words")
        canvas.restoreState()

    data = makers.pdf_file(CHAPTER, decorate=decorate, **layout)
    assert read_essay_text("a.pdf", data).split("\n\n") == CHAPTER


def test_a_pdf_rejoins_a_broken_word_and_keeps_a_compound():
    def decorate(canvas, template):
        lines = [
            "Green plants live by means of photosyn-",
            "thesis, which is now a rather well-",
            "known fact.",
        ]
        for number, line in enumerate(lines):
            canvas.drawString(72, 600 - 14 * number, line)

    text = read_essay_text("a.pdf", makers.pdf_file([""], decorate=decorate))
    assert (
        text
        == "Green plants live by means of photosynthesis, which is now a rather well-known fact."
    )


@pytest.mark.parametrize(
    ("above", "below", "joined"),
    [
        ("Quando chega o verão, a luz é mais forte e pode-", "se sentir o calor.", "pode-se"),
        ("Wir schreiben heute über die Sonne und das Haus-", "dach der Schule.", "Hausdach"),
    ],
)
def test_a_hyphen_at_a_lines_end_is_judged_in_the_documents_language(above, below, joined):
    def decorate(canvas, _):
        canvas.drawString(72, 600, above)
        canvas.drawString(72, 586, below)

    assert joined in read_essay_text("a.pdf", makers.pdf_file([""], decorate=decorate))


def test_a_renamed_file_is_read_as_what_it_is():
    assert read_essay_text("essay.doc", makers.document("rtf", ["Kept."])) == "Kept."
    assert read_essay_text("J. Doe essay", makers.document("docx", ["Kept."])) == "Kept."


@pytest.mark.parametrize(
    ("name", "data", "way_out"),
    [
        ("scan.pdf", makers.pdf_file([""]), "text recognition"),
        ("locked.pdf", makers.pdf_file(["Text."], encrypt="secret"), "no password"),
        ("locked.docx", COMPOUND_SIGNATURE + "EncryptedPackage".encode("utf-16-le"), "no password"),
        (
            "locked.odt",
            makers.open_document("text", "", manifest="<manifest:encryption-data/>"),
            "no password",
        ),
        ("old.doc", COMPOUND_SIGNATURE + bytes(600), "Save As"),
        ("renamed.docx", COMPOUND_SIGNATURE + bytes(600), "Save As"),
        ("essay.pages", makers.zipped({"Index/Document.iwa": "x"}), "Export To"),
        ("photo.HEIC", b"ftyp", "picture"),
        ("cut.docx", makers.document("docx", ["Text."])[:300], "damaged"),
        ("empty.txt", b"", "no text"),
        ("blank.html", b"<p> </p>", "no text"),
        ("program.txt", bytes(range(8)) * 50, "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_by_name_with_what_to_do(name, data, way_out):
    with pytest.raises(InputError, match=f"^{name}: .*{way_out}"):
        read_document(name, data)


def test_an_essay_past_a_limit_is_refused_by_that_limit():
    assert read_essay_text("a.txt", b"word " * limits.ESSAY_WORDS)
    with pytest.raises(InputError, match="limit of 50,000"):
        read_essay_text("a.txt", b"word " * (limits.ESSAY_WORDS + 1))
    with pytest.raises(InputError, match="25 MB"):
        read_essay_text("a.pdf", bytes(limits.ESSAY_BYTES + 1))
