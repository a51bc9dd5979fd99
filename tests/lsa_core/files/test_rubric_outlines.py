"""Rubrics that are written as a list, and not as a table."""

import random
from contextlib import suppress

import pytest

from lsa_core import InputError
from lsa_core.files.tables.rubrics import outlines
from lsa_core.files.tables.rubrics.criteria import Cell, Criterion, trait_of
from lsa_core.files.tables.rubrics.reading import read_rubric


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "level",
    ["Score {}: {}", "Score Point {}: {}", "•\t{} points - {}", "- **{}** = {}", "{}\r\n{}"],
)
def test_each_name_takes_the_levels_under_it(level, order):
    levels = [(2, "Clear, and exact."), (1, "Vague, or thin."), (0, "Lost: it is absent.")]
    under = [level.format(*each) for each in levels[::order]]
    text = ["Essay rubric", "Ideas (points doubled)", *under, "", "2. Style:", *under]
    cells = tuple(Cell("", str(points), words) for points, words in levels)
    rubric = read_rubric("\n".join(text))
    assert rubric.criteria == [Criterion("Ideas", cells, "x2"), Criterion("Style", cells)]
    assert [trait_of(one).weight for one in rubric.criteria] == [2, 1]
    assert rubric.notes == []


def test_levels_keep_their_names_and_lines_and_what_is_left_out_is_noted():
    rubric = read_rubric(
        "Thesis (10 points)\nIs there a claim?\n"
        "Good (9-10): Clear.\nIt is argued.\nWeak (0-8): Not.\n"
        "Style\n4 - Excellent: Exact.\n1 - Poor: Loose.\nLate work\nIt loses a point a day."
    )
    assert rubric.criteria == [
        Criterion(
            "Thesis", (Cell("Good", "9–10", "Clear.\nIt is argued."), Cell("Weak", "0–8", "Not."))
        ),
        Criterion("Style", (Cell("Excellent", "4", "Exact."), Cell("Poor", "1", "Loose."))),
    ]
    assert ["first line" in rubric.notes[0], "'Late work'" in rubric.notes[1]] == [True, True]


def test_levels_with_no_criterion_are_one_and_among_others_are_refused():
    levels = "Score 2: Full.\nScore 1: Partial.\n"
    assert [one.name for one in read_rubric(f"Scoring rubric\n{levels}").criteria] == ["Overall"]
    with pytest.raises(InputError, match="No criterion is named above 'Full"):
        read_rubric(f"Ideas\n{levels}{levels}")


@pytest.mark.parametrize(
    "text",
    [
        "Thesis (20%): a clear claim\nSources (10%): three of them",
        "Levels,Thesis,Style\n4: Good,Clear,Exact\n1: Poor,Vague,Loose",
        "Levels\tThesis\n4: Good\tClear\n1: Poor\tVague",
    ],
)
def test_a_checklist_or_a_table_is_not_taken_for_levels(text):
    assert outlines.criteria_in(text, []) == []


def test_any_list_is_read_or_refused_and_never_crashes():
    chance = random.Random(0)
    lines = ["Ideas", "(20%)", "3: a", "2 -", "-1", "Good (9-10):", "Level 1 = b", "1.5", ":", "•"]
    read = 0
    for _ in range(300):
        with suppress(InputError):
            read += bool(outlines.criteria_in("\n".join(chance.choices(lines, k=6)), []))
    assert read > 20


@pytest.mark.parametrize(
    "level",
    [
        "● Good ({}): Clear.",
        "\uf0b7\tGood ({}): Clear.",
        "•Good ({}): Clear.",
        "o Good ({}): Clear.",
        "+ Good ({}): Clear.",
        "a)\tGood ({}): Clear.",
        "1) Good ({}): Clear.",
        "{}) Good: Clear.",
        "Good ({}):\tClear.",
        "Good ({})：Clear.",
        "Good ({} pts) Clear.",
        "Good - {} points: Clear.",
        "{}—Good: Clear.",
        "{}- Good: Clear.",
    ],
)
def test_a_level_is_read_however_its_list_was_typed(level):
    rubric = read_rubric("\n".join(["Ideas", level.format(3), level.format(2)]))
    cells = (Cell("Good", "3", "Clear."), Cell("Good", "2", "Clear."))
    assert rubric.criteria == [Criterion("Ideas", cells)]


@pytest.mark.parametrize(
    "name", ["1) Ideas (x2)", "A. Ideas (x2)", "II.\tIdeas (x2)", "__Ideas__ (x2)", "Ideas\t(x2)"]
)
def test_a_name_loses_its_numbering_and_emphasis(name):
    [read] = read_rubric(f"{name}\n2: Clear.\n1: Vague.").criteria
    assert (read.name, read.weight) == ("Ideas", "x2")


def test_a_band_may_have_spaces_around_its_dash():
    [read] = read_rubric("Ideas\n9 - 10: Clear.\n3-part essays count.\n0 - 8: Vague.").criteria
    assert read.cells == (
        Cell("", "9–10", "Clear.\n3-part essays count."),
        Cell("", "0–8", "Vague."),
    )


def test_a_list_whose_numbers_may_not_be_points_is_told_how_to_write_them():
    with pytest.raises(InputError, match="'Score 3: "):
        read_rubric("Ideas\n1. Clear.\n2. Vague.")


def test_a_levels_number_and_its_points_make_no_band():
    [read] = read_rubric("Ideas\nLevel 2 - 10 points: Clear.\nLevel 1 - 5 points: Vague.").criteria
    assert not any("–" in cell.points for cell in read.cells)
