"""Sample downloads, and documents made by real programs, read where they lie."""

import pytest

from lsa_core.files.class_lists import read_class_list
from lsa_core.files.uploads.paths import read_domain_texts, read_essays
from lsa_core.scale import Scale

HEART, PUMP, VALVES = "The heart has four", "Blood goes in the ", "Valves stop blood "


@pytest.mark.parametrize(
    ("platform", "essays", "unreadable"),
    [
        ("canvas", {"1001": HEART, "1002": PUMP, "1003": VALVES}, []),
        ("moodle", {"2001": HEART, "2002": PUMP, "2003": VALVES}, ["2004"]),
        ("blackboard", {"jexample": HEART, "li_test": VALVES}, []),
        ("brightspace", {"4001": HEART, "4002": PUMP}, []),
    ],
)
def test_each_platforms_download_gives_its_students(shared, platform, essays, unreadable):
    batch = read_essays([shared / "inputs" / f"{platform}_submissions.zip"])
    assert {essay.id: essay.text[:18] for essay in batch.essays} == essays
    assert all(essay.text.endswith((" body.", "café’s fountain.")) for essay in batch.essays)
    assert [essay.id for essay in batch.essays if essay.late] == ["1002"] * (platform == "canvas")
    assert [problem.id for problem in batch.problems] == unreadable


def test_the_table_from_excel_keeps_its_ids_halves_and_accents(shared):
    batch = read_essays([shared / "inputs" / "graded_from_excel.csv"], Scale(0, 4, 0.5))
    assert {essay.id: essay.grade for essay in batch.essays} == {"007": 3.5, "008": 1, "009": None}
    assert "café’s" in batch.essays[1].text


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("canvas_gradebook.csv", ["007", "008", "009", "011"]),
        ("moodle_worksheet.csv", ["", "", "", ""]),
        ("blackboard_gradebook.xls", ["jexample", "li_test"]),
        ("brightspace_gradebook.csv", ["007", "008"]),
    ],
)
def test_a_gradebook_serves_as_a_class_list(shared, name, ids):
    listed = read_class_list(name, (shared / "inputs" / name).read_bytes())
    assert [student.person.id for student in listed] == ids
    assert "José" in listed[0].person.name


WHOLE = {
    "comments": "Ouch.",
    "footnotes": "Ouch.\n\nA tachyon walks into a bar.\n\nFin.",
    "endnotes": "Ouch.\n\nA tachyon walks into a bar.\n\nFin.",
    "simple-list": "Apple\n\nBanana",
    "single-paragraph": "Walking on imported air",
    "strict-format": "Test",
    "strikethrough": "Today's Special: Salmon Sold out",
    "tables": "Above\n\nTop left\n\nTop right\n\nBottom left\n\nBottom right\n\nBelow",
    "text-box": "Datum plane",
    "utf8-bom": "This XML has a byte order mark.",
    "hello": "Hello",
    "line_break_textedit_mac": "A\n\nB\n\nC",
    "test_line_breaks_google_docs": "Asdf\n\nAsdf\n\nAsdf",
    "simple_table": "foo\n\nbar\n\n1\n\n1",
    "unicode": "柔道",
}
PART = {
    "ansicpg1250": "Proszę o zapoznanie się",
    "french": "a 10‘000 b c!",
    "specialchars": "non breaking spaces. Optional hyphenfoo. Non breaking hyphen-foo.",
    "004-pdflatex-4-pages": "what a printed text will look like",
    "011-google-doc-document": "# Example document\n\nBeautiful is better than ugly.\n\nExplicit",
    "021-crazyones-pdfa": "The misfits. The rebels.",
    "026-multicolumn": "consectetuer adipiscing elit. Ut purus",
    **dict.fromkeys(
        ["015-habibi", "015-habibi-rotated", "015-habibi-oneline-cmap"], "habibi حَبيبي"
    ),
}
REFUSED = {
    "empty.docx": "no text",
    "tiny-picture.docx": "no text",
    "005-libreoffice-writer-password.pdf": "password",
    "019-grayscale-image.pdf": "only pictures",
}


def test_every_sample_document_gives_its_text_or_its_refusal(shared):
    read, problems = read_domain_texts(sorted((shared / "data" / "documents").glob("*/*")))
    texts = dict(read)
    assert {name: texts[name] for name in WHOLE} == WHOLE
    assert [name for name, part in PART.items() if part not in texts[name]] == []
    one_text = [
        "001-minimal-document",
        "002-002-trivial-libre-office-writer",
        "002-source",
        "005-source",
    ]
    assert len({texts[name] for name in one_text}) == 1
    assert not any(letter.isdigit() for letter in texts["004-pdflatex-4-pages"])
    assert {p.place: REFUSED[p.place] in p.message for p in problems} == dict.fromkeys(
        REFUSED, True
    )


def test_teams_forms_and_a_moodle_group_give_their_students(shared):
    def read(name):
        return read_essays([shared / "inputs" / "misread" / name]).essays

    assert [(essay.name, essay.attempt) for essay in read("teams.zip")] == [
        ("Ann Arden", "0002"),
        ("Bo Birch", "0001"),
        ("Cy Cole", "0001"),
    ]
    assert read("forms_week2.xlsx")[0].id == "bo.lee@school.example"
    [essay] = read("moodle_group.zip")
    assert [str(one) for one in (essay.person, *essay.partners)] == ["Ann Arden", "Bo Birch"]
