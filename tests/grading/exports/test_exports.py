import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from grading.models import Grade, Student
from grading.services.base import essay_state
from grading.services.essays import adjustments, review_requests
from grading.services.exports import class_exports, gradebooks
from grading.services.marks import releases
from lsa_core.files.gradebooks import read_gradebook
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_assignment,
    make_essay,
    run_jobs,
    scored_essays,
    trained_assignment,
)

pytestmark = pytest.mark.django_db

CANVAS = """Student,ID,Section,Quiz (70),Sample essay (71)
Points Possible,,,10,20
"Sample, One",11,A,9,
"Sample, Two",12,A,8,4
"Sample, Three",13,A,7,EX
"""


def hand_in(assignment, name, grade=None, platform_id="", position=None, **fields):
    student = Student.objects.create(course=assignment.course, name=name, position=position)
    essay = make_essay(assignment, student=student, external_id=platform_id, **fields)
    if grade is not None:
        give_grade(essay, grade, comment=f"For {name}.")
    return essay


def get(client, name, assignment):
    client.force_login(instructor_of(assignment))
    return client.get(reverse(name, args=[assignment.pk]))


def release_all(assignment):
    token = releases.preview(assignment).token
    releases.release_all(assignment, token=token, by=instructor_of(assignment))


def fill(client, assignment, **choices):
    """Release the marks, upload the gradebook, and press Download on its preview."""
    release_all(assignment)
    client.force_login(instructor_of(assignment))
    url = reverse("fill_gradebook", args=[assignment.pk])
    preview = client.post(url, {"file": SimpleUploadedFile("grades.csv", CANVAS.encode())})
    return client.post(url, {**preview.context["form"].data, "download": "", **choices})


def last_column(response):
    return [row[-1] for row in csv.reader(StringIO(response.getvalue().decode()))][2:]


def test_the_csv_follows_the_class_list_and_keeps_text_as_text(client):
    assignment = make_assignment()
    hand_in(assignment, "=José", 5, "007", position=2)
    Student.objects.create(course=assignment.course, name="Sample Absent", position=1)
    release_all(assignment)
    text = get(client, "export_csv", assignment).getvalue().decode("utf-8-sig")
    rows = [
        (row["id"], row["name"], row["mark"], row["state"])
        for row in csv.DictReader(StringIO(text))
    ]
    assert rows == [("", "Sample Absent", "", "Not submitted"), ("007", "'=José", "5", "Released")]


def test_the_csv_has_no_mark_until_it_is_released_and_the_page_says_so(client):
    assignment = make_assignment()
    essay = hand_in(assignment, "Sample One", 5)

    def cells():
        row = dict(zip(*class_exports.table(assignment), strict=True))
        return row["mark"], row["given by"], row["grade"], row["to release"]

    assert cells() == (None, None, 5, 5)
    assert "1 mark is not released" in get(client, "exports", assignment).text
    release_all(assignment)
    assert cells() == (5, "person", 5, None)
    assert "not released" not in get(client, "exports", assignment).text
    releases.withdraw(assignment, [essay.pk], by=instructor_of(assignment))
    assert cells() == (None, None, 5, 5)


@pytest.mark.parametrize(("verdict", "exported"), [("ready", True), ("unproven", False)])
def test_a_score_is_listed_to_release_only_if_it_could_be_released(verdict, exported):
    assignment = trained_assignment(verdict=verdict)
    scored_essays(assignment, 1)
    hand_in(assignment, "Sample Zed", text="asdf qwer " * 100)
    run_jobs()
    marked = [row[-1] is not None for row in class_exports.table(assignment)[1:] if row[-5]]
    assert marked == [exported, False]


def test_the_score_of_an_essay_that_is_held_or_to_be_graded_blind_is_not_exported():
    assignment = trained_assignment()
    drawn, plain = scored_essays(assignment, 2)
    drawn.picks.create(reason=Grade.Reason.SPOT_CHECK)
    essay_state.refresh(assignment)
    held = hand_in(assignment, "Sample Zed", text="asdf qwer " * 100)
    run_jobs()
    assert not assignment.essays.filter(counts=True, assessment=None).exists()
    header, *rows = class_exports.table(assignment)
    columns = [header.index(name) for name in ("score", "score low", "score high")]
    shown = {row[1]: {row[at] is not None for at in columns} for row in rows}
    assert [shown[essay.student.name] for essay in (drawn, plain, held)] == [
        {False},
        {True},
        {False},
    ]


def test_a_gradebook_is_scaled_and_its_grades_replaced_only_on_request(client):
    assignment = make_assignment(scale_high=4)
    for name, platform_id in (("sampleone", "11"), ("Two Sample", "12"), ("", "13")):
        hand_in(assignment, name, 3, platform_id)
    assert last_column(fill(client, assignment)) == ["+15", "4", "EX"]
    assert last_column(fill(client, assignment, replace="on")) == ["+15", "+15", "EX"]


def test_a_match_by_name_must_be_confirmed_and_can_be_corrected(client):
    assignment = make_assignment(scale_high=4)
    hand_in(assignment, "One Sample", 2, "4001")
    other = hand_in(assignment, "Someone Else", 4, "4002")
    assert "matched by name. Check them" in fill(client, assignment).text
    assert last_column(fill(client, assignment, confirmed="on"))[0] == "+10"
    assert last_column(fill(client, assignment, confirmed="on", row_2=other.student_id))[0] == "+20"


def test_an_id_that_belongs_to_another_name_is_only_a_guess(client):
    assignment = make_assignment()
    hand_in(assignment, "Someone Else", 6, "11")
    assert "Check this match" in fill(client, assignment).text


def test_penalties_and_excusals_reach_the_gradebook(client):
    assignment = make_assignment(scale_high=4)
    by = instructor_of(assignment)
    adjustments.adjust(assignment, hand_in(assignment, "", 4, "11").student, by=by, penalty=1)
    adjustments.adjust(assignment, hand_in(assignment, "", 4, "12").student, by=by, excused=True)
    assert last_column(fill(client, assignment, replace="on"))[:2] == ["+15", "EX"]


def test_a_letter_needs_its_percentage_confirmed_first(client):
    assignment = make_assignment(scale_low=0, scale_high=2, scale_labels=["F", "C", "A"])
    hand_in(assignment, "", 1, "11")
    assert "Say what each grade" in fill(client, assignment).text
    suggested = {
        field.name: field.value() for field in get(client, "exports", assignment).context["form"]
    }
    client.post(reverse("exports", args=[assignment.pk]), suggested)
    assert last_column(fill(client, assignment))[0] == "+15"


def test_no_name_becomes_a_path_in_the_zip(client):
    assignment = make_assignment()
    original = ContentFile(b"bytes", "x")
    hand_in(assignment, "../../Sample", text="Words.", file=original, file_name="../a.docx")
    files = ZipFile(BytesIO(get(client, "export_essays", assignment).getvalue()))
    assert {name: files.read(name) for name in files.namelist()} == {
        "class/1 Sample.txt": b"Words.",
        "class/1 Sample original.docx": b"bytes",
    }


def test_feedback_sheets_are_for_released_marks_only(client):
    assignment = make_assignment()
    releases.release_one(hand_in(assignment, "Sample One", 4), by=instructor_of(assignment))
    hand_in(assignment, "Sample Two", 5)
    page = get(client, "feedback_sheets", assignment).text
    assert "For Sample One." in page
    assert "Sample Two" not in page


def test_a_mark_under_review_is_exported_as_its_student_has_it():
    assignment = make_assignment()
    essay, by = hand_in(assignment, "Sample One", 3), instructor_of(assignment)
    releases.release_one(essay, by=by)
    give_grade(essay, 5)
    adjustments.adjust(assignment, essay.student, by=by, penalty=1)
    review_requests.ask(essay, "Please look again.")
    assert [row[2] for row in class_exports.table(assignment)] == ["mark", 3]


def test_an_essay_with_no_known_time_is_exported_with_none():
    assignment = make_assignment()
    hand_in(assignment, "Sample One", dated=False)
    assert dict(zip(*class_exports.table(assignment), strict=True))["submitted"] is None


def test_a_class_lists_id_is_never_taken_for_moodles_participant_number():
    assignment = make_assignment()
    for name, listed_id, participant in (("Sample One", "7", ""), ("Sample Two", "1", "8")):
        essay = hand_in(assignment, name, 6, participant, position=int(listed_id))
        Student.objects.filter(essays=essay).update(external_id=listed_id)
    blind = (
        "Identifier,Status,Grade,Maximum grade,Last modified (grade)\n"
        "Participant 7,Submitted,,60.00,-\nParticipant 8,Submitted,,60.00,-\n"
    )
    book = read_gradebook("grades.csv", blind.encode())
    release_all(assignment)
    planned = gradebooks.plan(assignment, book, book.columns[0], 60)
    assert [match.new for match in planned.matches] == ["", "60"]


def test_a_lost_original_file_does_not_stop_the_other_downloads(client):
    assignment = make_assignment()
    essay = hand_in(assignment, "Sample One", file=ContentFile(b"a", "a"), file_name="a.txt")
    essay.file.storage.delete(essay.file.name)
    archive = ZipFile(class_exports.essays_archive(assignment))
    assert archive.namelist() == ["class/1 Sample One.txt", "class/1 Sample One original lost.txt"]
    client.force_login(instructor_of(assignment))
    assert client.get(reverse("essay_file", args=[essay.pk])).status_code == 404
