"""A quiz's export gives each question its own grades, and never the total or another's."""

import json

import pytest

from lsa_core import InputError
from lsa_core.files.tables.columns import with_own_grade
from lsa_core.files.tables.quizzes import questions_in
from lsa_core.scale import Scale
from tests.lsa_core.files import makers

FOUR = Scale(0, 4, 1)
WHO = ["ann@school.example", "bo@school.example", "cy@school.example"]
HEART, LUNGS = "How does the heart work?", "What do the lungs do?"
ESSAYS = [f"The heart is a pump with {n} chambers, and it never rests." for n in (4, 3, 2)]
OTHERS = [f"The lungs take in oxygen and give out {gas} all day." for gas in ("CO2", "air", "gas")]
CHOICES, TOTALS, OTHER_GRADES = ["Red", "Blue", "Red"], [4, 3, 4], [2, 0, 3]
STAMPS = ["10/14/2026 9:02:11"] * 3


def table(*columns):
    return makers.delimited(zip(*([header, *cells] for header, cells in columns), strict=True))


def canvas(others=CHOICES, grades=(2.0, 3.0, 1.0), most="4.0", words=("name", "score")):
    return table(
        *((words[0], ["Ann", "Bo", "Cy"]), ("id", [500, 501, 502])),
        *((f"9001: {LUNGS}", others), ("4.0", OTHER_GRADES)),
        *((f"9002: {HEART}", ESSAYS), (most, grades), (words[1], TOTALS)),
    )


def form(score, feedback, grades, others=CHOICES):
    questions = [("Name", ["Ann", "Bo", "Cy"], [""] * 3), (LUNGS, others, OTHER_GRADES)]
    return table(
        *(("Timestamp", STAMPS), ("Email", WHO), ("Total points", TOTALS)),
        *(
            column
            for wording, answers, given in [*questions, (HEART, ESSAYS, grades)]
            for column in (
                (wording, answers),
                (score % wording, given),
                (feedback % wording, "   "),
            )
        ),
    )


def moodle(*columns, total=("Grade/4.00", ["2.00", "3.00", "Not yet graded"])):
    return table(("Email address", WHO), total, *columns)


def open_edx(write, *problems):
    header = ["Submission ID", "Location", "Problem Name", "Username", "Response"]
    rows = [
        [f"{name}-{who}", name, name, who, write({"parts": [{"text": text}]}), grade, 4]
        for name, texts, grades in problems
        for who, text, grade in zip(WHO, texts, grades, strict=True)
    ]
    scores = ["Final Score Points Earned", "Final Score Points Possible"]
    return makers.delimited([[*header, *scores], *rows])


def read(folder, data, **options):
    return makers.read(folder, {"quiz.csv": data}, FOUR, **options)


EXPORTS = {
    "canvas": canvas(grades=(2.0, 3.0, 0.0)),
    "canvas in Finnish": canvas(grades=(2.0, 3.0, 0.0), words=("nimi", "pistemäärä")),
    "canvas with a header retyped": canvas(grades=(2, 3, 0)).replace(b"9002: ", b""),
    "google": form("%s [Score]", "%s [Feedback]", ["2.00 / 4", "3.00 / 4", "-- / 4"]),
    "google in Polish": form("%s [Wynik]", "%s [Opinia]", ["2.00 / 4", "3.00 / 4", "-- / 4"]),
    "google's sheet": table(
        ("Timestamp", STAMPS),
        ("Score", ["2 / 4", "3 / 4", "0 / 4"]),
        ("Your name", ["Ann", "Bo", "Cy"]),
        (HEART, ESSAYS),
    ),
    "microsoft": form("Points - %s", "Feedback - %s", [2, 3, ""]),
    "moodle": moodle(("Question 1", [HEART] * 3), ("Response 1", ESSAYS)),
    "moodle in German": moodle(
        ("Antwort 1", ESSAYS), total=("Bewertung/4,00", ["2,00", "3,00", "Bisher nicht bewertet"])
    ),
    "moodle with each question's grades": moodle(
        *(("Response 1", CHOICES), ("Response 2", ESSAYS), ("Q. 1 /4.00", OTHER_GRADES)),
        ("Q. 2 /4.00", ["2.00", "3.00", "Requires grading"]),
        total=("Grade/8.00", TOTALS),
    ),
    "open edx": open_edx(json.dumps, ("Heart", ESSAYS, [2, 3, ""])),
    "open edx as Python prints": open_edx(repr, ("Heart", ESSAYS, [2, 3, "None"])),
    "a teacher's own": table(
        *(("Q1", CHOICES), ("Q1 mark", OTHER_GRADES), ("Q2", ESSAYS), ("Q2 mark", [2, 3, ""])),
        ("Score", TOTALS),
    ),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_essay_has_its_own_questions_grade_or_none_yet(tmp_path, export):
    batch = read(tmp_path, EXPORTS[export])
    assert [(e.text, e.grade) for e in batch.essays] == list(zip(ESSAYS, [2, 3, None], strict=True))
    assert not batch.problems


@pytest.mark.parametrize(
    "data",
    [
        canvas(OTHERS),
        form("%s [Score]", "%s [Feedback]", [2, 3, 1], OTHERS),
        open_edx(json.dumps, (LUNGS, OTHERS, OTHER_GRADES), (HEART, ESSAYS, [2, 3, 1])),
    ],
    ids=["canvas", "google", "open edx"],
)
def test_of_two_essay_questions_one_is_chosen_and_brings_its_grades(tmp_path, data):
    with pytest.raises(InputError, match="Say which with --essay-column"):
        read(tmp_path, data)
    batch = read(tmp_path, data, columns={"essay": "heart"})
    assert [(e.text, e.grade) for e in batch.essays] == list(zip(ESSAYS, [2, 3, 1], strict=True))


@pytest.mark.parametrize(
    "data",
    [
        moodle(("Response 1", CHOICES), ("Response 2", ESSAYS), total=("Grade/4.00", TOTALS)),
        table(("Timestamp", STAMPS), ("Score", TOTALS), (LUNGS, CHOICES), (HEART, ESSAYS)),
    ],
    ids=["moodle", "google's sheet"],
)
def test_the_total_of_several_questions_is_no_essays_grade(tmp_path, data):
    with pytest.raises(InputError, match="the whole quiz's total"):
        read(tmp_path, data)


def test_points_out_of_another_maximum_are_refused_and_a_meant_zero_is_kept(tmp_path):
    assert "3.0/10' is not on the scale" in read(tmp_path, canvas(most="10.0")).problems[1].message
    batch = read(tmp_path, canvas(grades=("0%", 0.0, 1.0)))
    assert [essay.grade for essay in batch.essays] == [0, None, 1]
    assert "zeros (1) are read as ungraded" in batch.notes[0]


def test_a_quiz_is_a_list_of_questions_and_choosing_one_moves_the_grade():
    header = ["name", f"1: {LUNGS}", "2.0", f"2: {HEART}", "4.0", "score"]
    found = [(q.wording, q.answer, q.grade, q.out_of) for q in questions_in(header, [])]
    assert found == [(LUNGS, 1, 2, 2), (HEART, 3, 4, 4)]
    assert with_own_grade({"essay": 3, "grade": 2}, header, []) == {"essay": 3, "grade": 4}
    assert with_own_grade({"essay": 3, "grade": 5}, header, []) == {"essay": 3, "grade": 5}
    assert questions_in(["id", "Essay", "Essay score", "Comment"], []) == []
