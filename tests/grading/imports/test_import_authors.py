"""Whose essay an upload takes each one for, and putting that right afterwards."""

import re

import pytest
from django.urls import reverse

from grading.forms import class_lists as forms
from grading.models import Essay, Student
from grading.services.essays import authors
from grading.services.exports import gradebook_rows
from grading.services.imports import lifecycle, planning
from grading.services.marks import releases
from grading.services.people import class_lists
from lsa_core import InputError
from lsa_core.files.gradebooks import read_gradebook
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.importing import FIRST, SECOND, bring_in, start, stored
from tests.lsa_core.files import makers

pytestmark = pytest.mark.django_db


@pytest.fixture
def assignment():
    return factories.make_assignment()


def zipped(files):
    return {"a.zip": makers.zipped(files)}


def moodle(*works):
    return zipped({f"{name}_assignsubmission_file/essay.txt": text for name, text in works})


def line(name):
    return Student.objects.get(name=name)


def names(essay):
    return sorted(student.name for student in essay.authors())


def test_a_name_typed_at_sign_up_claims_no_essay_until_a_person_agrees(assignment):
    account = factories.make_member(assignment.course, name="Ann Lee").students.get()
    source = start(assignment, {"Ann Lee.txt": FIRST})
    [row] = planning.plan(source).rows
    assert (row.author.student.pk, row.author.suggestion) == (None, account)
    class_lists.paste(assignment.course, "Lee, Ann")
    lifecycle.confirm(source)
    assert stored(assignment, "student__name", "student__user") == [("Lee, Ann", None)]


@pytest.mark.parametrize("form", ["{name} - {title}.txt", "{title}_{name}.txt"])
def test_a_title_that_the_files_share_is_no_part_of_a_students_name(assignment, form):
    people = ["Ann Lee", "Bo Roy-Smith", "Cy van Dam"]
    second = factories.make_assignment(course=assignment.course)
    for into, title in ((assignment, "Essay 1"), (second, "My town")):
        bring_in(into, {form.format(name=n, title=title): f"{FIRST} {n}" for n in people})
    assert sorted(assignment.course.students.values_list("name", flat=True)) == people
    assert all(student.essays.count() == 2 for student in assignment.course.students.all())


def test_what_is_beside_a_shared_title_is_kept_whole_unless_it_is_like_a_name(assignment):
    stems = ["Essay - Ann", "Essay - Draft 2", "Essay - final draft"]
    bring_in(assignment, {f"{stem}.txt": f"{FIRST} {stem}" for stem in stems})
    assert sorted(assignment.course.students.values_list("name", flat=True)) == stems


def test_loose_documents_are_matched_and_a_guess_needs_a_person(assignment):
    class_lists.paste(assignment.course, "Ann Lee\nBo Roy\nCy Sample")
    files = {"Lee, Ann - Essay.txt": FIRST, "roy.txt": SECOND, "Untitled.txt": "Mine."}
    source = start(assignment, files)
    authors = [row.author for row in planning.plan(source).rows]
    assert [(bool(a.student.pk), str(a.suggestion)) for a in authors] == [
        (True, "None"),
        (False, "Bo Roy"),
        (False, "None"),
    ]
    with pytest.raises(InputError, match="not on this course"):
        lifecycle.revise(
            source,
            authors={"roy.txt": factories.make_essay(factories.make_assignment()).student_id},
        )
    lifecycle.revise(source, authors={"Untitled.txt": Student.objects.get(name="Cy Sample").pk})
    lifecycle.confirm(source)
    assert stored(assignment, "student__name") == [("Ann Lee",), ("roy",), ("Cy Sample",)]


def test_namesakes_and_reused_ids_are_not_taken_for_one_student(assignment):
    class_lists.paste(assignment.course, "Ann Lee\nBo Roy, 3")
    bring_in(
        assignment, {"a.csv": "id,name,essay\n1,Ann Lee,One.\n2,Ann Lee,Two.\n3,Cy Sample,Three."}
    )
    assert stored(assignment, "student__position") == [(None,)] * 3
    assert len(set(stored(assignment, "student"))) == 3


def test_someone_elses_equal_text_is_not_taken_for_a_repeat(assignment):
    bring_in(assignment, {"ann.txt": FIRST})
    bring_in(assignment, {"bo.txt": FIRST})
    bring_in(assignment, {"a.csv": f"essay,grade\n{FIRST},2"}, examples=True)
    assert stored(assignment, "student__name", "mark") == [("ann", None), ("bo", None), (None, 2)]


def test_a_table_of_grades_finds_essays_that_are_already_there(assignment):
    download = {"leeann_1001_101_a.txt": FIRST, "roybo_1002_102_a.txt": SECOND}
    bring_in(assignment, {"a.zip": makers.zipped(download)})
    source = bring_in(
        assignment, {"g.csv": 'name,mark\n"Lee, Ann",4\nNo One,2'}, skip_problems=True
    )
    bring_in(assignment, {"g.csv": "id,mark\n1002,5"})
    assert stored(assignment, "mark") == [(4,), (5,)]
    lifecycle.undo(source)
    assert stored(assignment, "mark") == [(None,), (5,)]


def test_a_forms_count_of_responses_is_no_students_id(assignment):
    later = factories.make_assignment(assignment.course)
    for each, order in ((assignment, ("Ann", "Bo")), (later, ("Bo", "Ann"))):
        rows = (f"{n},{name}@x,{name} Lee,By {name} Lee" for n, name in enumerate(order, 1))
        bring_in(each, {"form.csv": "ID,Email,Name,Essay\n" + "\n".join(rows)})
    assert all(essay.text == f"By {essay.student}" for essay in Essay.objects.all())
    assert list(Student.objects.values_list("external_id", flat=True)) == ["", ""]


def test_the_sample_forms_file_each_essay_under_its_writer(assignment, shared):
    for name in ("forms_week1.xlsx", "forms_week2.xlsx"):
        bring_in(assignment, {name: (shared / "inputs" / "misread" / name).read_bytes()})
    assert [
        text.startswith(name) for name, text in stored(assignment, "student__name", "text")
    ] == [True] * 6


def test_rows_with_only_a_count_are_a_guess_in_the_next_assignment(assignment):
    bring_in(assignment, {"a.csv": "id,essay\n1,One.\n2,Two."})
    later = factories.make_assignment(assignment.course)
    rows = planning.plan(start(later, {"a.csv": "id,essay\n1,Three.\n2,Four."})).rows
    assert [(row.author.student.pk, str(row.author.suggestion)) for row in rows] == [
        (None, "1"),
        (None, "2"),
    ]


@pytest.mark.parametrize("word", ["Participant", "Participante", "Thành viên"])
def test_a_blind_participant_is_nobody_on_the_class_list(assignment, word):
    class_lists.paste(assignment.course, "Ann Lee, 1002")
    download = moodle(*((f"{word}_100{n}", f"Essay {n}.") for n in (1, 2, 3)))
    assert not any(row.has_guess for row in planning.plan(start(assignment, download)).rows)
    bring_in(assignment, download)
    bring_in(factories.make_assignment(assignment.course), download)
    assert stored(assignment, "student__name", "student__position") == [("", None)] * 3
    assert Student.objects.count() == 7


def test_a_corrected_name_is_remembered_for_the_next_download(assignment):
    bring_in(assignment, moodle(("Kiki Chan_5", FIRST)))
    class_lists.change(line("Kiki Chan"), name="Qiqi Chen", external_id="", email="")
    bring_in(assignment, moodle(("Kiki Chan_5", FIRST)))
    bring_in(factories.make_assignment(assignment.course), moodle(("Kiki Chan_77", SECOND)))
    assert list(Essay.objects.values_list("student__name")) == [("Qiqi Chen",)] * 2


def test_a_chosen_student_is_remembered_until_the_import_is_undone(assignment):
    class_lists.paste(assignment.course, "Qiqi Chen")
    source = start(assignment, moodle(("Kiki Chan_5", FIRST)))
    lifecycle.revise(
        source, authors={planning.plan(source).rows[0].found.place: line("Qiqi Chen").pk}
    )
    lifecycle.confirm(source)
    later = start(factories.make_assignment(assignment.course), moodle(("Kiki Chan_9", SECOND)))
    assert planning.plan(later).rows[0].author.student == line("Qiqi Chen")
    lifecycle.undo(source)
    assert planning.plan(later).rows[0].author.student.pk is None


def test_an_unlisted_student_is_not_taken_for_a_classmate_of_their_surname(assignment):
    class_lists.paste(assignment.course, "John Smith")
    source = start(assignment, moodle(("John Smith_1", FIRST), ("Jane Smith_2", SECOND)))
    found = [
        (str(row.author.student), bool(row.author.student.pk), row.has_guess)
        for row in planning.plan(source).rows
    ]
    assert found == [("John Smith", True, False), ("Jane Smith", False, False)]


def test_two_rows_of_one_name_can_be_given_to_two_namesakes(assignment):
    class_lists.paste(assignment.course, "John Smith, 7001\nJohn Smith, 7002")
    source = start(assignment, {"a.csv": "name,essay\nJohn Smith,One.\nJohn Smith,Two."})
    first, second = Student.objects.all()
    lifecycle.revise(source, authors={"a.csv, row 2": second.pk, "a.csv, row 3": first.pk})
    lifecycle.confirm(source)
    assert stored(assignment, "student") == [(second.pk,), (first.pk,)]


def test_teams_versions_are_attempts(assignment):
    files = {
        "Submitted files/Ann Arden/Heart/Version 10/Essay.txt": SECOND,
        "Submitted files/Ann Arden/Heart/Version 2/Essay.txt": FIRST,
        "Submitted files/Bo Birch/Heart/Version 1/Essay.txt": "Mine.",
        "Working files/Bo Birch/Heart/Essay.txt": "Mine, unfinished.",
    }
    bring_in(assignment, zipped(files))
    assert sorted(stored(assignment, "student__name", "text", "counts")) == [
        ("Ann Arden", FIRST, False),
        ("Ann Arden", SECOND, True),
        ("Bo Birch", "Mine.", True),
    ]


def test_a_moodle_group_is_one_essay_and_each_member_has_their_row_of_the_worksheet(assignment):
    works = [
        ("Group A-Ann Arden_900", FIRST),
        ("Group A-Bo Birch-Lee_901", FIRST),
        ("Team-B-Cy Cole_902", SECOND),
        ("Team-B-Di Dean_903", SECOND),
        ("Team-C-Ed East_904", "Ours."),
    ]
    for _ in range(2):
        bring_in(assignment, moodle(*works))
    assert [(essay.group_name, names(essay)) for essay in assignment.essays.order_by("pk")] == [
        ("Group A", ["Ann Arden", "Bo Birch-Lee"]),
        ("Team-B", ["Cy Cole", "Di Dean"]),
        ("Team-C", ["Ed East"]),
    ]
    sheet = "Identifier,Status,Grade,Maximum grade,Last modified (grade)\n"
    sheet += "Participant 901,S,,60.00,-\nParticipant 900,S,,60.00,-"
    rows = gradebook_rows.students_of(assignment, read_gradebook("a.csv", sheet.encode()))
    assert [found.student.name for found in rows.values()] == ["Bo Birch-Lee", "Ann Arden"]


def test_two_students_who_hand_in_one_text_are_no_group(assignment):
    bring_in(
        assignment,
        moodle(("Mary-Jane Roy_1", FIRST), ("Mary-Ann Lee_2", FIRST), ("Bo Birch_3", SECOND)),
    )
    assert assignment.essays.count() == 3


@pytest.mark.parametrize(
    "name", ["groupa_1001_555_essay.txt", "Group A_12_assignsubmission_file/a.txt"]
)
def test_a_group_that_is_only_named_gets_its_members_from_the_class_list(assignment, name):
    source = start(assignment, zipped({name: FIRST}))
    with pytest.raises(InputError, match="does not say who is in"):
        lifecycle.confirm(source)
    class_lists.paste(
        assignment.course, "Name,Group\nAnn Arden,Group A\nBo Birch,Group A\nCy Cole,B"
    )
    lifecycle.confirm(source)
    assert (names(Essay.objects.get()), Student.objects.count()) == (["Ann Arden", "Bo Birch"], 3)


def test_a_groups_members_can_be_chosen_and_are_kept_for_its_next_draft(assignment):
    class_lists.paste(assignment.course, "Ann Arden\nBo Birch\nCy Cole")
    place = "group1_1001_555_essay.txt"
    source = start(assignment, {place: FIRST})
    lifecycle.revise(
        source, authors={place: line("Ann Arden").pk, f"{place}#2": line("Cy Cole").pk}
    )
    lifecycle.confirm(source)
    bring_in(assignment, {"group1_1003_556_essay.txt": SECOND})
    assert [names(essay) for essay in Essay.objects.all()] == [["Ann Arden", "Cy Cole"]] * 2


@pytest.mark.parametrize(
    "name", ["theowls_1001_555_essay.txt", "The Owls_12_assignsubmission_file/a.txt"]
)
def test_a_name_that_is_nobodys_can_be_made_a_group_in_the_preview(assignment, client, name):
    class_lists.paste(assignment.course, "Ann Arden\nBo Birch\nCy Cole")
    address = start(assignment, zipped({name: FIRST})).get_absolute_url()
    client.force_login(factories.instructor_of(assignment))
    place = re.search(r'name="group" value="(.*?)"', client.get(address).text)[1]
    page = client.post(address, {"examples": "no", "group": place}, follow=True)
    assert "does not say who is in" in page.text
    first = {"examples": "no", "place": place, "shown": "", "student": line("Ann Arden").pk}
    assert "Add its other members" in client.post(address, first, follow=True).text
    members = {"place": [place, f"{place}#2"], "shown": ["", ""]}
    members["student"] = [line("Ann Arden").pk, line("Cy Cole").pk]
    client.post(address, {"examples": "no", "confirm": "", **members})
    bring_in(assignment, zipped({name: SECOND}))
    assert [names(essay) for essay in Essay.objects.all()] == [["Ann Arden", "Cy Cole"]] * 2
    assert Student.objects.count() == 3


def test_an_essay_moves_with_its_grade_and_the_same_upload_does_not_move_it_back(
    assignment, client
):
    class_lists.paste(assignment.course, "Ann Lee\nBo Roy")
    by, download = factories.instructor_of(assignment), moodle(("Ann Lee_1", FIRST))
    bring_in(assignment, download)
    essay = Essay.objects.get()
    factories.give_grade(essay, 4)
    releases.release_one(essay, by=by)
    client.force_login(by)
    client.post(reverse("change_author", args=[essay.pk]), {"author": line("Bo Roy").pk})
    bring_in(assignment, download)
    bring_in(assignment, moodle(("Ann Lee_1", SECOND)))
    assert stored(assignment, "student__name", "mark", "release", "counts") == [
        ("Bo Roy", 4, None, True),
        ("Ann Lee", None, None, True),
    ]


def test_a_student_whom_an_upload_made_up_goes_when_their_essay_does(assignment):
    class_lists.paste(assignment.course, "Ann Lee\nBo Roy")
    bring_in(assignment, moodle(("The Owls_1", FIRST)))
    members = [line("Ann Lee"), line("Bo Roy")]
    authors.change(Essay.objects.get(), members, by=factories.instructor_of(assignment))
    assert (Essay.objects.get().group_name, list(Student.objects.all())) == ("The Owls", members)


def test_the_api_changes_an_author_but_only_within_the_course(assignment):
    essay, other = (factories.make_essay(assignment) for _ in range(2))
    stranger = factories.make_essay(factories.make_assignment()).student_id
    caller = Caller(factories.instructor_of(assignment))
    for student, status in ((stranger, 409), (other.student_id, 200)):
        caller("PUT", f"essays/{essay.pk}/authors", {"student_ids": [student]}, status)
    assert Essay.objects.get(pk=essay.pk).student_id == other.student_id


def test_a_large_class_is_searched_for_the_student_to_choose(assignment, client, monkeypatch):
    monkeypatch.setattr(forms, "MOST_CHOICES", 1)
    class_lists.paste(assignment.course, "Ann Lee\nBo Roy, 7002")
    client.force_login(factories.instructor_of(assignment))
    search = reverse("student_options", args=[assignment.course_id])
    assert search in client.get(start(assignment, {"Untitled.txt": FIRST}).get_absolute_url()).text
    offered = client.get(search, {"q": "roy bo"}).text
    assert ("Bo Roy (7002)" in offered, "Ann Lee" in offered) == (True, False)


def test_a_gradebooks_ids_are_each_read_in_their_own_source(assignment):
    class_lists.paste(assignment.course, "Dev Patel, 1001\nPriya Patel, 1002\nBo Roy, 1003")
    bring_in(assignment, {"roybo_77_555_essay.txt": FIRST})
    book = (
        "Student,ID,SIS User ID,Section,Heart (7)\n"
        '"Patel, Priya",1001,1002,A,\n"Patel, Asha",1002,,A,\n"Roy, B.",77,,A,'
    )
    rows = gradebook_rows.students_of(assignment, read_gradebook("a.csv", book.encode()))
    assert {row: (found.student.name, found.sure) for row, found in rows.items()} == {
        1: ("Priya Patel", True),
        3: ("Bo Roy", True),
    }
