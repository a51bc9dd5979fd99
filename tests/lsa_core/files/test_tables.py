import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_core import InputError, limits
from lsa_core.files.tables.columns import guess_columns
from lsa_core.files.tables.grids import read_grids
from lsa_core.scale import Scale, Trait
from tests.lsa_core.files import makers
from tests.lsa_core.files.makers import read

ROWS = [
    ["id", "name", "essay", "grade"],
    ["007", "José", 'The café’s pump, he said, is "like a heart"; it never rests.', 2.5],
    ["008", "Ann", "Valves stop blood, mostly.\nThe wall is thick; very thick.", 3.5],
    ["009", "Li", "Blood goes in, and then it comes out again.", ""],
]
WAYS = makers.every_way(ROWS)


@pytest.mark.parametrize("name", WAYS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name):
    batch = read(tmp_path, {name: WAYS[name]})
    found = [[e.id, e.name, e.text, "" if e.grade is None else e.grade] for e in batch.essays]
    assert (found, batch.problems) == (ROWS[1:], [])


@given(
    st.lists(
        st.text('ab ,;\t"\n|', min_size=1).map(lambda text: f"A{text}z"), min_size=1, max_size=6
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_no_punctuation_in_an_essay_changes_how_its_table_is_split(essays, delimiter, encoding):
    rows = [["essay", "grade"], *([essay, "3"] for essay in essays)]
    [grid] = read_grids("a.csv", makers.delimited(rows, delimiter, encoding=encoding))
    assert (grid.rows, grid.layout.delimiter) == (rows, delimiter)


@given(st.binary(max_size=60) | st.text('a,;\t"\r\n\0', max_size=30).map(str.encode))
def test_any_bytes_are_read_or_refused_with_a_message(data):
    try:
        outcome = read_grids("a.csv", data)[0].rows
    except InputError as refusal:
        outcome = str(refusal).startswith("a.csv: ")
    assert outcome


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_number_means_what_its_cell_shows(tmp_path, suffix):
    rows = [
        ["id", "essay", "grade"],
        [(7, "000", "007"), "One.", (0.5, "0%", "50%")],
        [12, "Two.", 1],
    ]
    batch = read(tmp_path, {f"a.{suffix}": makers.workbook(suffix, {"Marks": rows})})
    assert [(essay.id, essay.grade) for essay in batch.essays] == [("007", 5), ("12", 1)]


def test_every_sheet_of_essays_is_read_and_any_other_is_named(tmp_path):
    sheets = {"9A": ROWS[:2], "Summary": [["mean", "n"], [3, 2]], "9B": [ROWS[0], ROWS[2]]}
    batch = read(tmp_path, {"a.xlsx": makers.workbook("xlsx", sheets)})
    assert [essay.place for essay in batch.essays] == [
        f"a.xlsx, sheet {s}, row 2" for s in ("9A", "9B")
    ]
    assert "Summary" in batch.notes[0]


def test_grades_are_read_in_each_spelling_and_an_empty_one_is_not_zero(tmp_path):
    spellings = {"3": 3, "3.0": 3, "3,5": 3.5, "7/10": 7, "85%": 8.5, "0": 0, "": None, "N/A": None}
    spellings |= {"3.5E+00": 3.5, "1,00E+01": 10, "7 pts": 7, "8分": 8, "Absent": None}
    table = makers.delimited([["Response", "Points"], *(["Text.", cell] for cell in spellings)])
    assert [essay.grade for essay in read(tmp_path, {"a.csv": table}).essays] == [
        *spellings.values()
    ]
    letters = read(tmp_path, {"a.csv": "answer,mark\nText.,b+"}, Scale.labelled(["B", "B+", "A"]))
    assert letters.essays[0].grade == 1


def test_halves_are_refused_by_row_if_the_scale_has_none(tmp_path):
    batch = read(tmp_path, {"a.csv": WAYS["plain.csv"]}, Scale(0, 4))
    assert [str(problem)[:41] for problem in batch.problems] == [
        "a.csv, row 2: The grade '2.5' is not on t",
        "a.csv, row 3: The grade '3.5' is not on t",
    ]
    assert [essay.id for essay in batch.essays] == ["009"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,,3", "essay is blank"),
        ("2,Text.,2026-07-10", "is a date"),
        ("2,First, second,3", "more cells than the header"),
        ("2,#NAME?,3", "starts with ="),
        ("2,https://example.org/d/1/edit,3", "a link, not an essay"),
        ("2,Text.,#REF!", "'#REF!' is not on the scale"),
    ],
)
def test_a_bad_row_is_listed_with_its_place_and_the_rest_go_on(tmp_path, row, cause):
    batch = read(tmp_path, {"a.csv": f"Title\n\nid,essay,grade\n1,One.,1\n{row}\n3,Three.,3"})
    [problem] = batch.problems
    assert (problem.place, problem.id) == ("a.csv, row 5", "2")
    assert cause in problem.message
    assert [essay.id for essay in batch.essays] == ["1", "3"]


def test_an_open_quotation_mark_does_not_swallow_later_rows(tmp_path):
    batch = read(tmp_path, {"a.csv": 'id,essay,grade\n1,One.,1\n2,"Two.,2\n3,Three.,3\n'})
    assert not batch.essays
    assert "Row 3 has a quotation mark" in batch.problems[0].message


def test_tabs_with_no_quoting_keep_their_quotation_marks(tmp_path):
    batch = read(tmp_path, {"a.tsv": 'essay\tgrade\n"Stop," he said.\t1\n"Never closed\t2\n'})
    assert [essay.text for essay in batch.essays] == ['"Stop," he said.', '"Never closed']


def test_one_column_of_essays_is_not_split_at_commas(tmp_path):
    batch = read(tmp_path, {"a.csv": "essay\nOne, two.\nThree, four.\n"}, None)
    assert [(e.id, e.text) for e in batch.essays] == [("1", "One, two."), ("2", "Three, four.")]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,essay\n1,Text.", "no grade column"),
        ("id,grade\n1,3", "no essay column"),
        ("id,essay,grade\n", "no rows"),
        ("essay,grade,overall\nText.,9,3", "'grade' or 'overall'"),
        ("essay,Grade,Total\nText.,4,3", "'Grade' or 'Total'"),
        ("essay,Grade,Rubric score\nOne.,9,3\nTwo.,10,4", "'Grade' or 'Rubric score'"),
        ("essay,score,grade\nText.,3,9", "'grade' or 'score'"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(tmp_path, table, cause):
    with pytest.raises(InputError, match=f"^a.csv.*{cause}"):
        read(tmp_path, {"a.csv": table})


def test_named_columns_settle_a_doubt_and_traits_are_found_by_name(tmp_path):
    table = "essay,score,grade,Word choice (1-4),Second mark\nText.,3,9,2,"
    traits = [Trait("word_choice", Scale(1, 4))]
    [essay] = read(tmp_path, {"a.csv": table}, traits=traits, columns={"grade": "Score"}).essays
    assert (essay.grade, essay.traits, essay.second_grade) == (3, {"word_choice": 2}, None)


def test_a_second_rater_is_compared_with_the_first_and_never_with_their_sum(tmp_path):
    table = {"a.csv": "essay,score,rater1,rater2\nText.,7,3,4"}
    [summed] = read(tmp_path, table).essays
    [first] = read(tmp_path, table, columns={"grade": "rater1"}).essays
    assert (summed.grade, summed.second_grade, first.grade, first.second_grade) == (7, None, 3, 4)


@pytest.mark.parametrize(
    "table",
    ["essay,grade" + "," * 5000 + "\nWords" * 5000, "a\n" * 2_000_001],
    ids=["wide", "long"],
)
def test_a_small_file_of_endless_cells_is_refused(tmp_path, table):
    assert "limit of" in read(tmp_path, {"a.csv": table}).problems[0].message


def test_an_essay_with_a_name_block_is_not_taken_for_a_table(tmp_path):
    [essay] = read(tmp_path, {"a.txt": "Name\tJane\tPeriod\t3\n\tThe heart pumps."}).essays
    assert essay.text.endswith("pumps.")


PROSE = [
    "The heart pumps blood around the whole body.",
    "It has four chambers and four valves too.",
]


@pytest.mark.parametrize(
    ("header", "roles"),
    [
        ("Timestamp|Email Address|Score|How does the heart work?", "-|email|grade|essay"),
        ("id|score1|score2|text", "id|grade|second_grade|essay"),
        ("rater1|rater2|Final Grade|full_text", "-|-|grade|essay"),
        ("Name|Vorname|Note|Aufsatz", "last_name|first_name|grade|essay"),
        ("Student ID|Period|Mark /20|Their work", "id|group|grade|essay"),
        ("Aluno|Turma|Nota final|Redação", "name|group|grade|essay"),
        ("Matrícula|Nombre del alumno|Calificación|Redacción", "id|name|grade|essay"),
        ("学生姓名|班级|得分（满分60）|作文内容", "name|group|grade|essay"),
        ("Name|Points possible|Points earned|Essay", "name|-|grade|essay"),
        ("Student|Maximum grade|Grade|Feedback comments", "name|-|grade|-"),
    ],
)
def test_columns_are_guessed_from_headers_and_cells(header, roles):
    guess = guess_columns(header.split("|"), [["1", "2", "3", text] for text in PROSE])
    assert guess.columns == {role: i for i, role in enumerate(roles.split("|")) if role != "-"}
    assert not guess.rivals


@pytest.mark.parametrize(
    ("limit", "most"), [("TABLE_ROWS", 6), ("TABLE_CELLS", 12), ("TABLE_BYTES", 60)]
)
def test_an_uploads_tables_share_limits_that_ignore_empty_rows(tmp_path, monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)
    table = "essay,grade\n" + "Text.,3\n" * 5 + ",\n" * 3
    batch = read(tmp_path, {"a.csv": table, "b.csv": table})
    assert len(batch.essays) == 5
    assert [(p.place, f"limit of {most} " in p.message) for p in batch.problems] == [
        ("b.csv", True)
    ]
