import csv
from io import BytesIO, StringIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core import InputError
from lsa_core.files.gradebooks import read_gradebook
from lsa_core.files.tables.spreadsheets import FORMULA_STARTS, csv_text, xlsx_bytes

CANVAS = (
    "Student,ID,Section,Final Grade Essay (71),Essays Current Score (2026),Final Score\n"
    "    Points Possible,,,20.00,(read only),(read only)\n"
    '"Sample, One",11,A,,,\n'
)
GERMAN_MOODLE = (
    "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;"
    "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\r\n"
    "Teilnehmer/in21;Jörg Muster;Abgegeben;;50,00;Ja;-;-;\r\n"
)


@pytest.mark.parametrize(
    ("name", "platform", "maximum", "first_id", "students"),
    [
        ("canvas_gradebook.csv", "Canvas", 20, "1001", 4),
        ("moodle_worksheet.csv", "Moodle", 100, "2001", 4),
        ("blackboard_gradebook.xls", "Blackboard", 50, "jexample", 2),
        ("brightspace_gradebook.csv", "Brightspace", 10, "007", 2),
    ],
)
def test_each_sample_gradebook_is_filled_and_otherwise_unchanged(
    shared, name, platform, maximum, first_id, students
):
    book = read_gradebook(name, (shared / "inputs" / name).read_bytes())
    column, line = book.columns[-1], book.lines[0]
    assert (book.platform, column.maximum, len(book.lines)) == (platform, maximum, students)
    assert (line.ids[0].value, book.grade_in(line, column)) == (first_id, "")
    assert "José" in line.name

    again = read_gradebook(name, book.filled(column, {line.row: "7.5"}, {}))
    book.rows[line.row][column.index] = "7.5"
    assert (again.rows, again.layout) == (book.rows, book.layout)


def test_an_assignment_titled_final_grade_essay_reaches_canvas():
    book = read_gradebook("grades.csv", CANVAS.encode())
    [column] = book.columns
    header = book.filled(column, {2: "15"}, {}).decode().splitlines()[0]
    assert header.split(",")[3] == "Final-Grade Essay (71)"


@pytest.mark.parametrize(("points", "cell"), [(4, "+4"), (0, "+0"), (50 / 3, "+16.67")])
def test_canvas_gets_signed_points_which_no_grading_scheme_takes_for_a_name(points, cell):
    assert read_gradebook("grades.csv", CANVAS.encode()).written(points) == cell


def test_a_translated_worksheet_keeps_its_encoding_separator_and_decimal_comma():
    book = read_gradebook("Bewertungen.csv", GERMAN_MOODLE.encode("cp1252"))
    filled = book.filled(book.columns[0], {1: book.written(37.5)}, {1: "=1<2 ✓"})
    expected = GERMAN_MOODLE.replace(";;50", ";37,5;50").removesuffix("\r\n")
    assert filled.decode("cp1252") == f'{expected}"<p>=1&lt;2 &#10003;</p>"\r\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,grade\nSample,3\n", "not a gradebook"),
        ("Student,ID,Section,Final Score\nSample,1,A,\n", "no column that takes points"),
    ],
)
def test_a_file_that_cannot_be_filled_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_gradebook("grades.csv", text.encode())


@given(st.text('=+-@ \t\r\n",a1'))
def test_no_text_becomes_a_formula_in_a_csv(text):
    [[cell, number]] = csv.reader(StringIO(csv_text([[text, -2.5]]), newline=""))
    assert not cell.lstrip().startswith(FORMULA_STARTS)
    assert (cell.removeprefix("'"), number) == (text, "-2.5")


def test_text_stays_text_in_a_workbook():
    sheet = openpyxl.load_workbook(BytesIO(xlsx_bytes([["=1+1", "007", 3.5, None]]))).active
    assert [(cell.value, cell.data_type) for cell in sheet[1]] == [
        ("=1+1", "s"),
        ("007", "s"),
        (3.5, "n"),
    ]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (
            "ID,Volledige naam,ID-nummer (idnumber),Status,Cijfer,Maximumcijfer,Kan wijzigen,"
            "Laatst gewijzigd (inzending),Laatst gewijzigd (beoordeling),Feedback (opmerkingen)",
            'Deelnemer 21,Jan Voorbeeld,2024001,Ingestuurd,,"50,00",Ja,"10 oktober 2026, 10:22",-,',
        ),
        (
            "Identificador,Nome completo,Número de identificação (ID),Estado,Nota,Nota máxima,"
            "Pode ser alterada,Última alteração (submissão),Última alteração (nota),Comentários",
            'Participante 21,Ana Exemplo,,Submetido,,"50,00",Sim,10 de outubro de 2026 às 10h22,-,',
        ),
    ],
    ids=["Dutch", "Portuguese"],
)
def test_a_moodle_worksheet_may_have_brackets_in_any_header(header, row):
    book = read_gradebook("a.csv", f"{header}\n{row}\n".encode())
    assert [(column.index, column.maximum) for column in book.columns] == [(4, 50)]
    assert book.comment_column == 9
