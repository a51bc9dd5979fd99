"""The sample files that other tools misread, through an upload to the site and through `lsa`."""

import pytest
from django.core.files.base import ContentFile

from grading.services.imports import lifecycle, planning
from lsa_core.files.uploads.paths import read_essays
from lsa_core.scale import Scale
from tests.grading import factories

pytestmark = pytest.mark.django_db

SEASONS = "9002: Explain what really causes the seasons."
GRADES = {
    "canvas_quiz_total.csv": [2, 3, 1],
    "canvas_quiz_same_points.csv": [2, 3, 1],
    "canvas_quiz_ungraded.csv": [None, None, None],
    "google_forms_score.csv": [4, 3, 2],
    "moodle_not_yet_graded.csv": [3, 2, None],
    "open_edx_ora.csv": [3, 2, 1],
}
KEPT = {
    "typed_in_form.pdf": ["My friend thinks summer is hot", "only the tilt fits the evidence."],
    "year_at_foot.pdf": ["came to its end in 1945."],
    "question_headings.pdf": ["Question 1\n", "Question 2\n", "Question 3\n"],
    "drop_cap.docx": ["The seasons"],
    "ti_ligature.pdf": ["the tilt of the axis", "explanation"],
    "chicago_footnotes.docx": ["fits the evidence.\n\nMorgan Hale"],
    "figure_fixed.docx": ["Seasons with a figure"],
}
NO_SCORE = {
    "page2_scanned.pdf": "page 2 has writing",
    "rest_is_photo.docx": "picture 1 shows writing",
    "scan_with_stamp.pdf": "as a scan does",
}


def uploaded(*paths):
    assignment = factories.make_assignment(scale_low=0, scale_high=4)
    files = [ContentFile(path.read_bytes(), path.name) for path in paths]
    return lifecycle.start(assignment, files, by=factories.instructor_of(assignment))


@pytest.mark.parametrize("name", GRADES)
def test_a_quiz_gives_the_seasons_essay_its_own_grades(shared, name):
    path = shared / "inputs" / "misread" / name
    source, named = uploaded(path), {}
    [sheet] = planning.plan(source).sheets
    # This one has two essay questions, so a person says which is meant.
    assert bool(sheet.rivals) == (name == "canvas_quiz_same_points.csv")
    if sheet.rivals:
        named, chosen = {"essay": "seasons"}, {"essay": sheet.table.header.index(SEASONS)}
        lifecycle.revise(source, columns={name: sheet.columns | chosen})
    on_site = [row.found for row in planning.plan(source).rows]
    for essays in (on_site, read_essays([path], Scale(0, 4, 1), columns=named).essays):
        assert [essay.grade for essay in essays] == GRADES[name]
        assert essays[0].text.startswith("The axis is tilted")
        assert name != "open_edx_ora.csv" or [essay.id for essay in essays] == ["ann", "bo", "cy"]


def test_each_document_is_read_whole_or_says_what_was_not(shared):
    paths = [shared / "inputs" / "misread" / name for name in KEPT | NO_SCORE]
    batch = read_essays(paths)
    by_command = {essay.place: (essay.text, "") for essay in batch.essays}
    by_command |= {problem.place: ("", problem.message) for problem in batch.problems}
    found = [row.found for row in planning.plan(uploaded(*paths)).rows]
    on_site = {essay.place: (essay.text, essay.failure or essay.unread) for essay in found}
    for read in (by_command, on_site):
        for name, parts in KEPT.items():
            text, fault = read[name]
            assert ([part for part in parts if part not in text], fault) == ([], "")
        assert [name for name, cause in NO_SCORE.items() if cause not in read[name][1]] == []
    wrong, fixed = read_essays(
        [paths[0].with_name(f"figure_{n}.docx") for n in ("wrong", "fixed")]
    ).essays
    assert (wrong.text == fixed.text, wrong.file_digest == fixed.file_digest) == (True, False)
