"""Writing that is only a picture is never passed over in silence, and a figure is no such thing."""

import io
import math
from itertools import pairwise

import pytest
from PIL import Image
from sklearn.datasets import load_sample_images

from lsa_core import InputError
from lsa_core.files.documents import writing
from lsa_core.files.documents.originals import previews_of
from lsa_core.files.documents.reading import file_digest, parse_essay
from lsa_core.files.sandbox import Sandbox
from tests.lsa_core.files import makers, pictures
from tests.lsa_core.files.pictures import TYPED, drawn_pdf, illustrated, place

FORMATS = ["pdf", "docx", "odt", "rtf", "html"]


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as shared:
        yield shared


def typed_page(canvas):
    canvas.drawString(72, 720, TYPED)


def scanned_page(canvas):
    place(canvas, pictures.writing(), 0, 0, 612, 792)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_picture_of_writing_is_told_of_and_a_figure_or_logo_is_not(sandbox, suffix):
    def read(*picture):
        return parse_essay(f"a.{suffix}", illustrated(suffix, *picture), sandbox)

    paragraph = read(pictures.writing((850, 300), lines=5), 6, 2.1)
    assert paragraph.text == TYPED
    assert "page 1" in paragraph.unread or "picture 1" in paragraph.unread
    assert not read(pictures.chart(), 6.5, 4).unread
    assert not read(pictures.writing((850, 300)), 1.5, 0.5).unread


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_files_pages_or_pictures_can_be_shown(sandbox, suffix):
    data = illustrated(suffix, Image.new("RGB", (60, 80), "#0000ff"), 6, 8)
    [preview] = previews_of(f"a.{suffix}", data, sandbox)
    shown = Image.open(io.BytesIO(preview.jpeg(sandbox)))
    red, _, blue = shown.getpixel((shown.width // 2, shown.height // 2))
    assert (shown.format, red < 9, blue > 240) == ("JPEG", True, True)


def test_writing_is_found_however_it_was_photographed():
    dark = pictures.writing(paper="#202020", ink="#e0e0e0")
    sideways = pictures.photographed().rotate(90, expand=True)
    assert all(map(writing.lines_of_writing, (pictures.photographed(), sideways, dark)))
    photos = map(Image.fromarray, load_sample_images().images)
    for other in (*photos, Image.new("RGB", (9, 9), "white")):
        assert not writing.lines_of_writing(other)
        assert not writing.is_marked_paper(other)


def test_a_page_written_with_a_stylus_or_scanned_in_strips_is_unread(sandbox):
    def stylus(canvas):
        for top in range(700, 400, -30):
            loops = [(72 + t + 4 * math.cos(t), top + 6 * math.sin(t)) for t in range(440)]
            canvas.lines([(*a, *b) for a, b in pairwise(loops)])

    def strips(canvas):
        page = pictures.writing()
        for n in range(22):
            place(canvas, page.crop((0, 50 * n, 850, 50 * n + 50)), 0, 756 - 36 * n, 612, 36)

    unread = parse_essay("a.pdf", drawn_pdf(typed_page, stylus, typed_page, strips), sandbox).unread
    assert [f"page {n}" in unread for n in (1, 2, 3, 4)] == [False, True, False, True]


def test_a_scan_is_refused_despite_a_stamp_and_read_once_its_text_is_recognised(sandbox):
    def stamped(canvas):
        scanned_page(canvas)
        canvas.drawString(400, 30, "Scanned with a phone")

    def recognised(canvas):
        scanned_page(canvas)
        text = canvas.beginText(43, 745)
        text.setTextRenderMode(3)
        text.textLines([TYPED] * 11)
        canvas.drawText(text)

    with pytest.raises(InputError, match="as a scan does"):
        parse_essay("a.pdf", drawn_pdf(stamped), sandbox)
    assert "page 2" in parse_essay("a.pdf", drawn_pdf(typed_page, stamped), sandbox).unread
    essay = parse_essay("a.pdf", drawn_pdf(recognised), sandbox)
    assert (TYPED in essay.text, essay.unread) == (True, "")


def test_what_cannot_be_looked_at_is_cleared_only_by_being_small(sandbox):
    def unread(picture):
        return parse_essay("a.html", f"<p>{TYPED}</p>{picture}".encode(), sandbox).unread

    assert "picture 1 is not in the file" in unread('<img src="rest.jpg">')
    assert not unread('<img src="chart.png" width="400" height="300">')
    assert not unread('<img class="equation_image" src="/equation_images/x">')
    inserted = makers.word_file(f'<w:p>{makers.word_run(TYPED)}</w:p><w:altChunk w:id="r1"/>')
    assert "another document" in parse_essay("a.docx", inserted, sandbox).unread


def test_the_command_gives_no_essay_for_a_file_read_in_part(tmp_path):
    batch = makers.read(tmp_path, {"ann.pdf": drawn_pdf(typed_page, scanned_page)})
    assert not batch.essays
    assert [(p.id, "page 2" in p.message) for p in batch.problems] == [("ann", True)]


def test_a_file_differs_by_its_picture_and_not_by_when_it_was_downloaded():
    red, green = (illustrated("docx", Image.new("RGB", (9, 9), c), 1, 1) for c in ("red", "green"))
    again = pictures.with_parts(red, {"docProps/core.xml": "<modified>today</modified>"})
    assert (
        file_digest("a.docx", red) == file_digest("a.docx", again) != file_digest("a.docx", green)
    )
