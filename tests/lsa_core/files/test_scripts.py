"""A table or a quiz's export is read as an exam: its questions, and each student's answers."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from lsa_core.files.tables import times
from lsa_core.files.tables.answer_columns import layout_of
from lsa_core.files.uploads import scripts
from lsa_core.files.uploads.contents import read_contents
from lsa_core.scale import Scale
from tests.lsa_core.files import makers
from tests.lsa_core.files.test_quizzes import CHOICES, ESSAYS, HEART, LUNGS, OTHERS, WHO, table

NAMES, COLOUR = ["Ann Arden", "Bo Birch", "Cy Cole"], "Which colour is blood?"
SECOND = [OTHERS[0], "", OTHERS[2]]
TOTALS = [4, 3, 4]
MOODLE_START = (
    *(("Last name", ["Arden", "Birch", "Cole"]), ("First name", ["Ann", "Bo", "Cy"])),
    *(("Email address", WHO), ("State", ["Finished"] * 3)),
    ("Started on", ["14 October 2026  9:02 AM"] * 3),
    ("Completed", ["14 October 2026  1:30 PM"] * 3),
    ("Grade/8.00", ["4.00", "3.00", "Not yet graded"]),
)
MOODLE_RESPONSES = table(
    *MOODLE_START,
    *(("Question 1", [HEART] * 3), ("Response 1", ESSAYS), ("Right answer 1", "---")),
    *(("Question 2", [COLOUR] * 3), ("Response 2", CHOICES), ("Right answer 2", ["Red"] * 3)),
    ("Question 3", [LUNGS] * 3),
    *(("Response 3", [OTHERS[0], "-", OTHERS[2]]), ("Right answer 3", "---")),
)
MOODLE_GRADES = table(
    *MOODLE_START,
    *(("Q. 1 /4.00", ["2.50", "3.00", "Requires grading"]), ("Q. 2 /1.00", [1, 0, 1])),
    ("Q. 3 /3.00", ["1.00", "-", "3.00"]),
) + makers.delimited([["Overall average", *[""] * 5, "3.50", "2.75", "0.67", "2.00"]])


def form(start, score, feedback, first, second):
    asked = [
        ("What is your name?", NAMES, [""] * 3),
        *((HEART, ESSAYS, first), (COLOUR, CHOICES, [1, 0, 1]), (LUNGS, SECOND, second)),
    ]
    return table(
        *start,
        *(
            column
            for wording, answers, marks in asked
            for column in (
                (wording, answers),
                (score % wording, marks),
                (feedback % wording, OTHERS),
            )
        ),
    )


CANVAS = table(
    *(("name", NAMES), ("id", [500, 501, 502]), ("section", ["Sci 9"] * 3)),
    *(("submitted", ["2026-10-14 18:02:11 UTC"] * 3), ("attempt", [1, 1, 1])),
    *((f"9001: {HEART}", ESSAYS), ("4.0", [2.5, 3.0, 0.0])),
    *((f"9002: {COLOUR}", CHOICES), ("1.0", [1.0, 0.0, 1.0])),
    *((f"9003: {LUNGS}", SECOND), ("3.0", [1.0, 0.0, 3.0])),
    *(("n correct", [3, 1, 2]), ("n incorrect", [0, 2, 1]), ("score", TOTALS)),
)
# In each, the heart is worth 4 and the lungs 3, if the file can say so.
EXPORTS = {
    "canvas": {"a.csv": CANVAS},
    "canvas new quizzes": {
        "a.csv": table(
            *(("Name", NAMES), ("ID", [500, 501, 502]), ("SectionNames", ["Sci 9"] * 3)),
            *(
                column
                for kind, wording, answers, marks in [
                    ("essay", f"{HEART} (4 points)", ESSAYS, [2.5, 3, 0]),
                    ("choice", COLOUR, OTHERS, [1, 0, 1]),
                    ("essay", f"{LUNGS} (3 points)", SECOND, [1, 0, 3]),
                ]
                for column in [
                    *(("ItemID", [7] * 3), ("ItemType", [kind] * 3), (wording, answers)),
                    *(("EarnedPoints", marks), ("Status", ["Graded"] * 3)),
                ]
            ),
            ("OverallScore", TOTALS),
        )
    },
    "moodle's two reports": {"grades.csv": MOODLE_GRADES, "responses.csv": MOODLE_RESPONSES},
    "google": {
        "a.csv": form(
            [("Timestamp", ["2026/10/14 9:02:11 AM GMT+2"] * 3), ("Total score", TOTALS)],
            *("%s [Score]", "%s [Feedback]"),
            *(["2.50 / 4", "3.00 / 4", "-- / 4"], ["1.00 / 3", "-- / 3", "3.00 / 3"]),
        )
    },
    "microsoft": {
        "a.csv": form(
            [("ID", [1, 2, 3]), ("Email", ["anonymous"] * 3), ("Name", [""] * 3)],
            *("Points - %s", "Feedback - %s", [2.5, 3, 0], [1, "", 3]),
        )
    },
    "marks at the end": {
        "a.csv": table(
            *(("Student", NAMES), (f"Q1: {HEART}", ESSAYS), ("Q2", CHOICES)),
            *((f"Q3: {LUNGS}", SECOND), ("Comments", OTHERS)),
            *(("Mark 1 (out of 4)", ["2,5", 3, ""]), ("Q3 mark /3", [1, "", 3]), ("Total", TOTALS)),
        )
    },
    "a row of maxima": {
        "a.csv": table(
            *(("Name", ["Out of", *NAMES]), (HEART, ["", *ESSAYS]), ("Mark", [4, 2.5, 3, ""])),
            *((COLOUR, ["", *CHOICES]), (LUNGS, ["", *SECOND]), ("Mark", [3, 1, "", 3])),
        )
    },
}


def read(files):
    """With every guess accepted."""
    tables, _ = scripts.answer_tables(read_contents(makers.sources(files)))
    whole = scripts.together(tables)
    layout = layout_of(whole)
    wanted = [
        (one.question, Scale(0, *scripts.likely_scale(whole, one.question)))
        for one in layout.written
    ]
    return layout, wanted, scripts.read_scripts(tables, layout, wanted)


@pytest.mark.parametrize("export", EXPORTS)
def test_each_written_question_has_its_wording_worth_answers_and_own_marks(export):
    layout, wanted, found = read(EXPORTS[export])
    assert [question.wording.rpartition(": ")[2] for question, _ in wanted] == [HEART, LUNGS]
    # Microsoft's export has no maximum, so the highest mark stands in.
    most = 3 if export == "microsoft" else 4
    assert [scale for _, scale in wanted] == [Scale(0, most, 0.5), Scale(0, 3)]
    assert len(layout.asked) == 3
    assert layout.asked[1].unwritten
    assert [(one.found.name, *one.texts, *one.marks) for one in found.scripts] == list(
        zip(NAMES, ESSAYS, SECOND, [2.5, 3, None], [1, None, 3], strict=True)
    )
    assert not found.problems


@pytest.mark.parametrize(
    "data",
    [
        MOODLE_RESPONSES,
        table(
            *(("Timestamp", ["10/14/2026 9:02:11"] * 3), ("Score", ["4 / 7"] * 3)),
            *((HEART, ESSAYS), (LUNGS, SECOND)),
        ),
        table(("Name", NAMES), ("Q1", ESSAYS), ("Q2", SECOND), ("Mark", TOTALS)),
    ],
    ids=["moodle", "google's sheet", "a teacher's own"],
)
def test_a_total_is_no_questions_mark(data):
    *_, found = read({"a.csv": data})
    assert [one.marks for one in found.scripts] == [[None, None]] * 3


def test_no_question_is_lost_or_invented_when_headers_are_spoiled_or_moved():
    *_, found = read({"a.csv": CANVAS.replace(b",4.0,", b",n/a,", 1)})
    assert found.scripts[0].marks == [None, 1]
    moved = table(
        *((f"{HEART} [Feedback]", OTHERS), ("Response 2", OTHERS), ("Question 2", [LUNGS] * 3)),
        *((HEART, ESSAYS), ("Name", NAMES), ("Q3（6 marks）", ESSAYS)),
    )
    wanted = read({"a.csv": moved})[1]
    assert [(q.wording, q.out_of) for q, _ in wanted] == [(LUNGS, None), (HEART, None), ("Q3", 6)]


def test_long_options_and_ticked_boxes_are_choices_and_short_typed_answers_are_not():
    chance = random.Random(0)
    boxes = [
        ";".join(chance.sample(["Heart", "Lung", "Liver", "Skin", "Gut"], 3)) for _ in range(40)
    ]
    data = table(
        ("Name", [f"Student {n}" for n in range(40)]),
        *(("Q1", chance.choices(ESSAYS, k=40)), ("Q2", boxes), ("Q3", range(40))),
        ("Q4", [f"the valve{n % 25}" for n in range(40)]),
        ("Q5", [f"https://files.example/{n}" for n in range(40)]),
        ("Tutor", [f"Tutor {n}" for n in range(40)]),
    )
    assert [one.number for one in read({"a.csv": data})[0].written] == ["4"]


def test_absent_and_unfinished_rows_are_left_out_by_name():
    start = ["Finished", "14 October 2026  9:02 AM", "-", "-"]
    more = [
        ["Dale", "Di", "di@school.example", *start, *"-" * 9],
        ["Eck", "Ed", "ed@school.example", *start, HEART, "It is a pump that", *"-" * 7],
    ]
    *_, found = read({"a.csv": MOODLE_RESPONSES + makers.delimited(more)})
    assert len(found.scripts) == 3
    assert found.notes == [
        "Rows left out with no answer at all (1): Di Dale.",
        "Rows left out as attempts that were never finished (1): Ed Eck.",
    ]


def test_rows_with_one_address_are_attempts_in_the_order_of_their_times():
    stamps = ["10/14/2026 11:00:00", "10/14/2026 9:00:00", "10/2/2026 13:00:00"]
    data = table(("Timestamp", stamps), ("Email", WHO[:1] * 3), (HEART, ESSAYS))
    assert [one.texts[0] for one in read({"a.csv": data})[2].scripts] == ESSAYS[::-1]


@pytest.mark.parametrize(
    "layout",
    [
        *("%Y-%m-%dT%H:%M:%S", "%m/%d/%y %H:%M:%S", "%d/%m/%Y %H:%M:%S", "%d.%m.%Y %H:%M"),
        *("%d %B %Y  %I:%M %p", "%B %d, %Y %I:%M %p"),
    ],
)
def test_times_are_read_back_as_they_were_written(layout):
    chance = random.Random(1)
    written = [datetime(2026, 1, 1) + timedelta(minutes=chance.randrange(10**6)) for _ in range(50)]
    assert times.moments([f"{moment:{layout}}" for moment in written]) == written


def test_a_time_keeps_its_zone_and_an_ambiguous_day_is_not_guessed():
    cells = ["2026/10/14 12:02:11 AM GMT-5", "2026-10-14 05:02:11 UTC", "03/04/2026 9:00:00"]
    assert times.moments(cells) == [*[datetime(2026, 10, 14, 5, 2, 11, tzinfo=UTC)] * 2, None]
