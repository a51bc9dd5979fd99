"""Tables as teachers keep them, with more in them than essays and grades."""

import pytest

from lsa_core.scale import Scale, Trait
from tests.lsa_core.files import makers
from tests.lsa_core.files.makers import read

GRADES = [1, 2.5, 3, 4, 4.5, 5]


def sheet(**columns):
    essays = [f"Essay {number}." for number in range(len(GRADES))]
    header = [name.replace("_", " ") for name in columns]
    return makers.delimited([["essay", *header], *zip(essays, *columns.values(), strict=True)])


@pytest.mark.parametrize(
    "columns",
    [
        {"grade": [8, 9, 10, 11, 12, 12], "overall": GRADES},
        {"Grade": [9, 9, 10, 10, 11, 11], "Rubric_score": GRADES},
        {"Grade": list("FDCBAA"), "Score": GRADES},
        {"Score": ["0 / 5"] * 6, "Teacher_mark": GRADES},
        {"Points": [5] * 6, "Total": GRADES},
    ],
)
def test_a_column_that_cannot_hold_the_grades_is_passed_over_and_named(tmp_path, columns):
    batch = read(tmp_path, {"a.csv": sheet(**columns)}, Scale(0, 5, 0.5))
    assert [essay.grade for essay in batch.essays] == GRADES
    assert f"not from '{next(iter(columns))}'" in batch.notes[0]


def test_two_columns_of_the_same_grades_raise_no_doubt(tmp_path):
    batch = read(tmp_path, {"a.csv": sheet(grade=GRADES, score=GRADES)})
    assert [essay.grade for essay in batch.essays] == GRADES


@pytest.mark.parametrize("grades", [[7, "", 9, "", "", 8], [""] * 6])
def test_only_a_persons_grades_are_read_from_the_sites_export(tmp_path, grades):
    scores = dict.fromkeys(["mark", "score", "score_low", "score_high", "ideas_score"], GRADES)
    table = sheet(given_by=["model"] * 6, grade=grades, **scores)
    batch = read(tmp_path, {"a.csv": table}, traits=[Trait("ideas", makers.HALVES)])
    assert [essay.grade or "" for essay in batch.essays] == grades
    assert not any(essay.traits for essay in batch.essays)


@pytest.mark.parametrize("last", ["Average,,6.5", ",Class average:,6.5", "Média,,#DIV/0!"])
def test_a_row_that_sums_up_the_class_is_no_student(tmp_path, last):
    batch = read(tmp_path, {"a.csv": f"name,essay,grade\nMax,One.,6\nAnn,Average,7\n{last}"})
    assert ([essay.id for essay in batch.essays], batch.problems) == (["Max", "Ann"], [])
    assert "row 4 was left out" in batch.notes[0]


@pytest.mark.parametrize("table", ["id,answer,grade\n1,Median,2", "answer,grade\nMedian,2"])
def test_a_short_answer_is_no_summary(tmp_path, table):
    assert [essay.text for essay in read(tmp_path, {"a.csv": table}).essays] == ["Median"]


def test_an_id_that_a_spreadsheet_shortened_is_pointed_out(tmp_path):
    batch = read(tmp_path, {"a.csv": "id,essay,grade\n2.66504E+10,One.,1\n12E4,Two.,2"})
    assert "lost digits" in batch.notes[0]
    assert [essay.id for essay in batch.essays] == ["2.66504E+10", "12E4"]


def test_an_answer_exported_as_html_is_read_as_it_was_shown(tmp_path):
    rows = [["essay", "grade"], ["<p>It&#39;s <b>so</b>.</p><p>Yes.</p>", 1], ["<p> is a tag.", 2]]
    batch = read(tmp_path, {"a.csv": makers.delimited(rows)})
    assert [essay.text for essay in batch.essays] == ["It's so.\n\nYes.", "<p> is a tag."]


def test_every_table_with_an_essay_column_is_read_and_no_two_rows_share_a_number(tmp_path):
    files = {"a.csv": "essay,grade\nOne.,1\nTwo.,2", "b.csv": "essay\nThree."}
    assert [essay.id for essay in read(tmp_path, files, None).essays] == ["1", "2", "3"]


@pytest.mark.parametrize(
    "table",
    [
        "Nombre,Apellidos,Texto\nJosé,Ruiz Gil,Uno.",
        "Name,Surname,Text\nJosé Ruiz Gil,Ruiz Gil,One.",
    ],
)
def test_a_name_beside_a_last_name_is_read_whole_and_once(tmp_path, table):
    [essay] = read(tmp_path, {"a.csv": table}, None).essays
    assert essay.name == "José Ruiz Gil"
