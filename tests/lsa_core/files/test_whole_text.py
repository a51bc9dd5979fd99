"""None of the writer's words is deleted or broken, and nothing else is added."""

import pytest

from lsa_core.files.documents import docx, html, odt, pdf, rtf
from lsa_core.files.documents.paragraphs import Document
from tests.lsa_core.files import makers
from tests.lsa_core.files.makers import word_run
from tests.lsa_core.files.pictures import TYPED, drawn_pdf

FULL = "Blood leaves the left side of the heart and travels all the way round the body, as we"


def text_of(*pages):
    return Document.of(pdf.read(drawn_pdf(*pages))).text


def page(*lines, top=708, leading=28, extra=None):
    def draw(canvas):
        for number, line in enumerate(lines):
            canvas.drawString(72, top - leading * number, line)
        if extra:
            extra(canvas, canvas.getPageNumber())

    return draw


@pytest.mark.parametrize("last", ["1945.", "1945", "12.", "(2019)", "1", "Apollo 11", "it."])
def test_a_sentences_end_at_the_foot_of_each_page_is_kept(last):
    assert text_of(*[page(*[FULL] * 22, last)] * 2).count(last) == 2


@pytest.mark.parametrize("top", [708, 745])
@pytest.mark.parametrize("heading", ["Question %d", "Part %d:", "%d."])
def test_numbered_headings_at_the_top_of_each_page_are_kept(heading, top):
    text = text_of(*(page(heading % n, TYPED, TYPED, top=top) for n in (1, 2, 3)))
    assert all(heading % n in text for n in (1, 2, 3))


@pytest.mark.parametrize(
    "furniture",
    [
        lambda canvas, n: canvas.drawRightString(540, 745, f"Arden {n}"),
        lambda canvas, n: canvas.drawCentredString(306, 90, str(n + 40)),
        lambda canvas, n: canvas.drawString(72, 40, f"- {n} -"),
        lambda canvas, n: canvas.drawString(72, 745, f"THE HEART AND ITS VALVES {n}"),
        lambda canvas, n: canvas.drawString(72, 40, f"Page {n} of 2"),
    ],
)
def test_page_numbers_and_running_heads_are_left_out(furniture):
    assert text_of(*[page(TYPED, TYPED, extra=furniture)] * 2).split() == TYPED.split() * 4


@pytest.mark.parametrize(("angle", "grey"), [(45, 0), (45, 0.8), (0, 0.8)])
def test_a_watermark_is_no_paragraph(angle, grey):
    def watermark(canvas, _):
        canvas.translate(200, 300)
        canvas.rotate(angle)
        canvas.setFillGray(grey)
        canvas.setFontSize(80)
        canvas.drawString(0, 0, "DRAFT")

    assert text_of(page(TYPED, extra=watermark)) == TYPED


def test_an_address_is_whole_across_line_ends():
    lines = [
        "Anybody can read all about it at https://example.org/heart/photosyn-",
        "thesis-and-the-circulation-of-the-blood-in-animals-and-in-people/all/",
        "index.html and see.",
    ]
    assert text_of(page(*lines)) == "".join(lines)


def test_text_typed_into_a_form_follows_its_question():
    def fields(canvas, _):
        for y, value, flags in (
            (600, TYPED, "print"),
            (300, "Valves.", "print"),
            (99, "x", "hidden"),
        ):
            canvas.acroForm.textfield(
                name=str(y), value=value, x=72, y=y, width=460, height=90, annotationFlags=flags
            )
        canvas.freeTextAnnotation("Added in a viewer.", "/Helv 12 Tf", (72, 150, 500, 200))

    assert text_of(page("First?", "Second?", leading=300, extra=fields)).split("\n\n") == [
        *("First?", TYPED, "Second?", "Valves.", "Added in a viewer.")
    ]


def test_other_formats_give_what_was_typed_in_a_field_and_not_its_prompt():
    def control(properties, text):
        content = f"<w:sdtContent><w:p>{word_run(text)}</w:p></w:sdtContent>"
        return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr>{content}</w:sdt>"

    word = makers.word_file(control("", TYPED) + control("<w:showingPlcHdr/>", "Click here."))
    field = f'<f:textarea xmlns:f="f" f:id="c1" f:current-value="{TYPED}"/>'
    form = f"<office:forms>{field}</office:forms>"
    open_document = makers.open_document(
        "text", f'{form}<text:p><d:control xmlns:d="d" d:control="c1"/></text:p>'
    )
    web = f'<input value="{TYPED}"><input type="submit" value="Send">'.encode()
    for paragraphs in (docx.read(word), odt.read(open_document), html.read(web)):
        assert Document.of(paragraphs).text == TYPED


@pytest.mark.parametrize(
    ("initial", "rest", "whole"),
    [("T", "he heart", "The heart"), ("A", "long vein", "A long vein"), ("A", "nother", "Another")],
)
@pytest.mark.parametrize("baseline", [708, 680])
def test_a_drop_cap_in_a_pdf_starts_its_paragraph(initial, rest, whole, baseline):
    def draw(canvas):
        canvas.setFontSize(48)
        canvas.drawString(72, baseline, initial)
        canvas.setFontSize(12)
        canvas.drawString(118, 708, f"{rest} is one of the things that we can see in the body")
        canvas.drawString(118, 694, "of a person.")

    assert text_of(draw) == f"{whole} is one of the things that we can see in the body of a person."


def test_a_drop_cap_in_word_starts_its_paragraph():
    frame = '<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>'
    word = makers.word_file(f"<w:p>{frame}{word_run('T')}</w:p><w:p>{word_run(TYPED[1:])}</w:p>")
    rich = makers.rich_text(rf"\pard\dropcapli3\dropcapt1 T\par\pard {TYPED[1:]}\par")
    assert Document.of(docx.read(word)).text == Document.of(rtf.read(rich)).text == TYPED


def test_calibris_ligatures_are_spelled_out_and_real_letters_stay():
    garbled = "Ɵlt, aŌer beƩer seƫng, plaƞorm, ﬁne. OŌen in Ōsaka, Ʃ is a sum."
    spelled = "tilt, after better setting, platform, fine. Often in Ōsaka, Ʃ is a sum."
    assert Document.of([(garbled, False)]).text == spelled


def test_a_pdfs_footnotes_come_last_and_part_no_sentence():
    notes = ["1 Ann Arden, The Heart (Leeds: Sample Press, 2019), 12.", "2 Arden, The Heart, 31."]

    def footnotes(canvas, _):
        canvas.setFontSize(10)
        page(*notes, top=90, leading=12)(canvas)

    text = text_of(page(*[FULL] * 20, extra=footnotes), page("know."))
    assert text.split("\n\n") == [" ".join([FULL] * 20) + " know.", *notes]
