import csv
import io

import pytest

from lsa_core.applications.explaining import explaining_passages
from lsa_core.cli import main
from lsa_core.key_points.proposing import advice, ideas, propose, propose_key
from tests.grading.factories import sample_text


def test_a_model_answer_becomes_a_point_for_each_idea():
    model_answer = (
        "Award marks for:\n"
        "1. Osmosis moves water, and it needs no energy. (2 marks)\n"
        "2. mRNA leaves the nucleus; ribosomes read its codons [1]\n"
        "- Finally, pumps move ions because they use ATP.\n"
        "- Osmosis moves water."
    )
    assert propose(model_answer) == [
        "Osmosis moves water.",
        "Osmosis needs no energy.",
        "mRNA leaves the nucleus.",
        "Ribosomes read its codons.",
        "Pumps move ions because they use ATP.",
    ]


@pytest.mark.parametrize(
    ("scheme", "worths", "cap"),
    [
        ("- Water leaves cells. (2 marks)\n- Cells lose pressure [1]", [2, 1], None),
        ("Water leaves cells (1,5 pts). Cells lose pressure (3 marks).", [1.5, 3], None),
        ("(2 marks) Water leaves cells.\n\nCells lose pressure.", [2, 1], None),
        ("Water leaves cells. Cells lose pressure. (4 marks)", [2, 2], None),
        ("Any one of the following (2 marks each):\n- Water leaves\n- Cells shrink", [2, 2], 1),
        ("1 mark each for any 2 of these:\r\n1. Water leaves\r\n2. Cells shrink", [1, 1], 2),
        ("Any two from: water leaves the cells; the cells lose pressure", [1, 1], 2),
        ("Any two:\n- Water leaves\n\nAny one:\n- Cells shrink", [1, 1], None),
        ("The voltage is zero between any two of the terminals.", [1], None),
    ],
)
def test_a_marking_scheme_keeps_its_marks_and_its_cap(scheme, worths, cap):
    key = propose_key(scheme, "en")
    assert ([point.worth for point in key.points], key.cap) == (worths, cap)


def test_points_before_any_of_these_always_count():
    key = propose_key("Water leaves cells.\nThen any one from:\n- Cells shrink\n- Roots wilt", "en")
    assert [point.capped for point in key.points] == [False, True, True]


@pytest.mark.parametrize(
    "point",
    [
        "Plants need light, water, and carbon dioxide.",
        "If the string is shorter, then the pitch is higher.",
        "The ring is metal but not iron.",
        "Bulbs A and B are in a closed path.",
    ],
)
def test_one_idea_is_left_whole(point):
    assert (ideas(point), advice(point)) == ([point], "")


def test_a_point_of_several_ideas_is_told_to_the_teacher():
    assert "2 ideas" in advice("Black absorbs heat, while white reflects it.")


def test_a_point_is_explained_by_a_passage_of_the_readings_or_by_none():
    readings = [("The seasons", sample_text("reading.md"))]
    points = [["The axis is tilted."], ["Osmosis moves water."]]
    found, absent = explaining_passages(points, readings, "en")
    assert found[0].passage.section == "A tilted planet"
    assert not absent


def test_the_command_proposes_a_key_and_checks_answers_against_it(tmp_path, capsys):
    key, answers = tmp_path / "key.txt", tmp_path / "answers.csv"
    key.write_text("The axis is tilted, and summer days are longer.")
    assert main(["points", str(key), "--propose"]) == 0
    assert capsys.readouterr().out == "The axis is tilted.\nSummer days are longer.\n"

    key.write_text(
        "the axis is tilted | the planet leans over [2]\nsummer days are longer\n"
        "we are closer to the sun [-1]\n"
    )
    answers.write_text(
        "id,answer\na,The planet leans over. Summer days are longer.\n"
        "b,The axis is tilted. We are closer to the sun.\nc,No idea at all.\n"
    )
    assert main(["points", str(key), str(answers), "--words-only"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [float(row["total"]) for row in rows] == [3, 1, 0]
    assert rows[0]["1 sentence"] == "The planet leans over."
