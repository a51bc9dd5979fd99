"""Rubrics as people paste them, and as they type them into a grid."""

import csv
import io
import random
from html import escape

import pytest

from lsa_core import InputError, Scale
from lsa_core.files.tables.rubrics.criteria import Cell, Criterion, criteria_of, trait_of
from lsa_core.files.tables.rubrics.reading import read_rubric
from lsa_core.scale import weighted_total
from lsa_core.scoring.levels import level_at, levels_of, nearest_level_grade, total_scale

WORDS = ["claim,", "is", '"clear"', "3 sources;", "élan", "<mostly>", "0-1 errors", "and", "中文"]


def outline(text):
    """Each criterion on a line, as "Name weight: Level=points ..."."""
    return [
        f"{one.name} {one.weight}".strip()
        + ":"
        + "".join(f" {c.name}={c.points}" for c in one.cells)
        for one in read_rubric(text.replace(" | ", "\t")).criteria
    ]


def separated(rows, mark):
    text = io.StringIO()
    csv.writer(text, delimiter=mark).writerows(rows)
    return text.getvalue()


def as_html(rows):
    def cell(text):
        lines = (
            f"<p class=MsoNormal><span>{escape(line)}\n</span></p>" for line in text.split("\n")
        )
        return f"<td>{''.join(lines)}</td>"

    return f"<table>{''.join('<tr>' + ''.join(map(cell, row)) for row in rows)}</table>"


def as_markdown(rows):
    lines = ["|".join(escape(cell).replace("\n", "<br>") for cell in row) for row in rows]
    return "\n".join(
        f"|{line}|" for line in [lines[0], "|".join(["---"] * len(rows[0])), *lines[1:]]
    )


@pytest.mark.parametrize("seed", range(120))
def test_a_rubric_reads_the_same_however_it_is_laid_out_and_written(seed):
    chance = random.Random(seed)
    points = sorted(chance.sample(range(21), chance.randint(2, 5)), reverse=True)
    names = ["Excellent", "Good", "Fair", "Needs work", "Not yet"][: len(points)]
    form = chance.choice(["{0} ({1})", "{1} - {0}", "{0}\n{1} pts", "{1} points: {0}", "{0}: {1}"])

    def described():
        return "\n".join(f"The {' '.join(chance.choices(WORDS, k=7))}." for _ in range(2))

    expected = [
        Criterion(
            name,
            tuple(Cell(n, str(p), described()) for n, p in zip(names, points, strict=True)),
            chance.choice(["", "20%"]),
        )
        for name in chance.sample(["Thesis", "Use of data", "Paragraph 2", "Tone"], k=3)
    ]
    in_cells, order = chance.random() < 0.3, chance.choice([1, -1])
    heads = [n if in_cells else form.format(n, p) for n, p in zip(names, points, strict=True)]
    rows = [[chance.choice(["", "Criteria"]), *heads[::order]]]
    for one in expected:
        cells = [f"{c.points} pts\n" * in_cells + c.description for c in one.cells]
        rows.append([f"{one.name} ({one.weight})" if one.weight else one.name, *cells[::order]])
    blank = [""] * len(points)
    rows += [["Total", *blank[1:], "/ 60"]] * chance.randint(0, 1)
    if chance.random() < 0.3:
        rows = [list(column) for column in zip(*rows, strict=True)]
    rows = [["Essay rubric", *[""] * (len(rows[0]) - 1)]] * chance.randint(0, 1) + rows
    writers = [as_html, as_markdown, *(lambda r, mark=mark: separated(r, mark) for mark in "\t,;")]
    assert read_rubric(chance.choice(writers)(rows)).criteria == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" | 9-10 | 6 to 8 | Below 6\nIdeas | a | b | c", "Ideas: =9–10 =6–8 =0–5"),
        ("Skill | Beginning | Developing | Secure\nIdeas | a | b | c",
         "Ideas: Secure=3 Developing=2 Beginning=1"),
        ("Criteria | Level 1 | Level 2\nIdeas x2 | a | b", "Ideas x2: Level 2=2 Level 1=1"),
        ("Criteria | Weight | 4 pts | 2,5 pts | Score\nIdeas | 100 | a | b | 3",
         "Ideas 100%: =4 =2.5"),
        (" | Gold | Tin\n | 5 | 1\nIdeas (20 pts) | a | b", "Ideas 20 pts: Gold=5 Tin=1"),
        ("Criteria | Good | Poor\nIdeas | a | b\n | 10 | 3", "Ideas: Good=10 Poor=3"),
        ("Good (2) | Poor (1)\nIdeas | a | b", "Ideas: Good=2 Poor=1"),
        ("Ideas | Clear. (10 pts) | Vague. (4 pts)", "Ideas: =10 =4"),
        ("Criterion | Description | Points\nIdeas | Are clear | 15", "Ideas: =0–15"),
        (" | 3 | 2 | 1\nErrors | 0 | 1-2 | 3-4", "Errors: =3 =2 =1"),
        (" | A (90-100%) | B (80-89%)\nIdeas | Makes 3 points | Makes 2 points",
         "Ideas: A=90–100 B=80–89"),
        ("Poor（1） | Good（5） | Criteria\na | b | Ideas（２０％）", "Ideas 20%: Good=5 Poor=1"),
        ("Criteria | Standard | 2 | 1\nIdeas | W.9 | a | b", "Ideas: =2 =1"),
        ("|Criteria|2|1|\r|-|-|-|\r|Ideas|a|b|", "Ideas: =2 =1"),
        ("Level | Points | Ideas\nGold | 5 | a\nTin | 1 | b", "Ideas: Gold=5 Tin=1"),
    ],
)  # fmt: skip
def test_headings_are_read_as_people_write_them(text, expected):
    assert outline(text) == [expected]


@pytest.mark.parametrize("levels_run_down", [False, True])
@pytest.mark.parametrize("second_category", ["Language", ""], ids=["repeated", "merged"])
@pytest.mark.parametrize("corner", [("", ""), ("Category", "Criteria")])
def test_categories_beside_the_criteria_are_left_out(levels_run_down, second_category, corner):
    rows = [
        [*corner, "3", "2", "1"],
        ["Content", "Ideas", "a", "b", "c"],
        ["Language", "Syntax", "d", "e", "f"],
        [second_category, "Grammar", "g", "h", "i"],
    ]
    text = separated(zip(*rows, strict=True) if levels_run_down else rows, "\t")
    assert outline(text) == [f"{name}: =3 =2 =1" for name in ("Ideas", "Syntax", "Grammar")]


def test_canvas_rows_have_their_own_levels_in_a_table_of_their_own():
    def row(name, full, *ratings):
        cells = "".join(f"<td><div>{p}</div><div>{n}</div><div>Why.</div></td>" for p, n in ratings)
        hidden = "<span class='screenreader-only'>Linked to an outcome</span>"
        return f"<tr><td>{hidden}{name}</td><td><table><tr>{cells}</table></td><td>{full} pts</td>"

    page = (
        "<table><tr><th>Criteria<th>Ratings<th>Pts"
        + row("Thesis", 5, ("5 to >3.0 pts", "Full"), ("3 to >0 pts", "Some"), ("0 pts", "None"))
        + row("Style", 2, ("2 pts", "Full Marks"), ("0 pts", "No Marks"))
        + "<tr><td colspan=3>Total Points: 7</table>"
    )
    assert outline(page) == ["Thesis: Full=4–5 Some=1–3 None=0", "Style: Full Marks=2 No Marks=0"]


def test_merged_headings_stand_over_their_columns():
    page = (
        "<table><tr><td rowspan=2>Criteria<td colspan=2>Achievement<td rowspan=2>Weight"
        "<tr><td>Good (2)<td>Poor (1)<tr><td>Ideas<td>a<td>b<td>x3</table>"
    )
    assert outline(page) == ["Ideas x3: Good=2 Poor=1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a table"),
        ("Write a good essay.", "not a table"),
        ("Criteria | 4 | 3", "no criteria"),
        (" | Gold (3) | Tin (1)\nPace (5) | a | b\nTone (4) | c | d", "Both the first row"),
        (" | 10-Sep | 8-Jul\nIdeas | a | b", "is a date"),
        ("Ideas | It is all very clear. | It is not.", "No points or levels"),
        (" | 2 | 1\nIdeas | a | b\nIdeas | c | d", "has 2 rows"),
        (
            " | 2 | 1" + "".join(f"\nPart {chr(0x4E00 + n)} | a | b" for n in range(31)),
            "limit is 30",
        ),
        ("a | b\n" * 201, "too large"),
        ("x" * 1_000_001, "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_rubric_or_is_ambiguous_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        outline(text)


def test_an_order_that_had_to_be_assumed_is_reported():
    [note] = read_rubric("Criteria\tOak\tAcorn\nIdeas\ta\tb").notes
    assert "'Oak' was taken as the best" in note


def test_any_table_is_read_or_refused_and_never_crashes():
    chance = random.Random(0)
    cells = ["", "", "4", "3 pts", "Good", "Poor", "Criteria", "Total", "Points", "Weight", "20%"]
    cells += [
        "9-10",
        "<5",
        "<0",
        "(2)",
        "Ideas",
        "#",
        "Level",
        "-1",
        '"',
        "/ 5",
        "0",
        "Score",
        "x2",
    ]
    for _ in range(600):
        rows = [chance.choices(cells, k=chance.randint(1, 5)) for _ in range(chance.randint(1, 4))]
        try:
            assert all(map(trait_of, read_rubric(separated(rows, "\t")).criteria))
        except InputError as refusal:
            assert str(refusal).endswith(".")  # noqa: PT017


def typed(*points, weight=""):
    return Criterion("Ideas", tuple(Cell(f"L{n}", p) for n, p in enumerate(points)), weight)


@pytest.mark.parametrize(
    ("points", "scale", "shown"),
    [
        (("10", "8", "5", "0"), Scale(0, 10), ["10", "8", "5", "0"]),
        (("5", "10", "20"), Scale(5, 20, 5), ["20", "10", "5"]),
        (("8-10", "5 to 8"), Scale(5, 10), ["8–10", "5–7"]),
        (("3-4 by 0.5", "2,5", "-1"), Scale(-1, 4, 0.5), ["3–4", "2.5", "-1"]),
        (("A", "B"), Scale.labelled("BA"), ["A", "B"]),
    ],
)
def test_typed_points_give_the_scale_that_holds_them(points, scale, shown):
    trait = trait_of(typed(*points))
    assert (trait.scale, [level.points for level in levels_of(trait)]) == (scale, shown)
    assert trait_of(criteria_of([trait])[0]) == trait


@pytest.mark.parametrize(
    ("criterion", "cause"),
    [
        (typed("4", "4"), "same points"),
        (typed("5-10", "7"), "same points"),
        (typed("4", ""), "no points"),
        (typed("4", "3+"), "is not points"),
        (typed("4"), "no choice"),
        (typed("1000", "0.01", "0"), "too many"),
        (typed("4", "1", weight="heavy"), "not a weight"),
    ],
)
def test_points_that_make_no_scale_are_refused(criterion, cause):
    with pytest.raises(InputError, match=cause):
        trait_of(criterion)


def test_a_grade_between_levels_has_none_and_is_nearest_to_one():
    levels = levels_of(trait_of(typed("9-10", "5", "0")))
    assert (level_at(levels, 7), level_at(levels, 9).name) == (None, "L0")
    assert [nearest_level_grade(levels, grade) for grade in (2, 6, 7, 9, 10)] == [0, 5, 9, 9, 10]


@pytest.mark.parametrize("seed", range(30))
def test_on_the_rubrics_own_scale_the_total_is_the_sum_that_a_teacher_would_do(seed):
    chance = random.Random(seed)
    rows = [
        (chance.sample([-2, 0, 1, 2.5, 4, 5, 10], 3), chance.choice([1, 2, 0.5])) for _ in range(4)
    ]
    traits = [
        trait_of(Criterion(str(n), typed(*map(str, points)).cells, str(weight)))
        for n, (points, weight) in enumerate(rows)
    ]
    grades = {str(n): points[0] for n, (points, _) in enumerate(rows)}
    expected = sum(points[0] * weight for points, weight in rows)
    lows = [min(points) * weight for points, weight in rows]
    if min(lows) < 0 and not sum(lows):
        with pytest.raises(InputError, match="cancel out"):
            total_scale(traits)
    else:
        assert weighted_total(traits, grades, total_scale(traits)) == expected
