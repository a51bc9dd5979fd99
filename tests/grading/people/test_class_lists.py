import pytest
from django.urls import reverse

from grading import access
from grading.models import Assignment, Student
from grading.services.essays import storing, submissions
from grading.services.modelling import retraining
from grading.services.people import accounts, class_lists, joining
from lsa_core import InputError
from tests.grading import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def course():
    return factories.make_course()


def listed(course):
    return list(course.students.values_list("name", "external_id"))


def test_a_whole_list_sets_the_order_and_a_latecomer_goes_last(course):
    class_lists.paste(course, "Cy Sample\nAnn Lee\nBo Roy")
    assert class_lists.paste(course, "Roy, Bo, 2\nSample, Cy, 3") == class_lists.ListOutcome(0, 2)
    class_lists.paste(course, "Al Test")
    assert listed(course) == [
        ("Roy, Bo", "2"),
        ("Sample, Cy", "3"),
        ("Ann Lee", ""),
        ("Al Test", ""),
    ]


def test_a_list_names_the_students_that_a_download_left_half_known(course):
    student = Student.objects.create(
        course=course, name="leeann", external_id="1001", id_source="Canvas"
    )
    class_lists.paste(course, "Ann Lee\t007")
    assert (listed(course), course.students.get()) == ([("Ann Lee", "007")], student)


def test_a_namesake_with_another_id_is_another_student(course):
    class_lists.paste(course, "Ann Lee, 1")
    class_lists.paste(course, "Ann Lee, 2")
    assert listed(course) == [("Ann Lee", "1"), ("Ann Lee", "2")]


def test_an_account_sees_imported_essays_only_once_an_instructor_joins_it(course, client):
    assignment, user = (
        factories.make_assignment(course),
        factories.make_member(course, name="Ann Lee"),
    )
    class_lists.paste(course, "Lee, Ann, 007")
    line = course.students.get(external_id="007")
    imported = factories.make_essay(assignment, "Imported.", student=line)
    own = factories.make_essay(assignment, "Her own.", user)
    assert list(access.essays_written_by(user)) == [own]
    assert joining.likely_pairs(course) == [(line, own.student)]
    client.force_login(course.instructor)
    client.post(f"/courses/{course.pk}/class-list/join/", {"pair": f"{line.pk}-{own.student_id}"})
    attempts = access.essays_written_by(user).order_by("attempt").values_list("pk", "counts")
    assert list(attempts) == [(imported.pk, False), (own.pk, True)]
    assert listed(course) == [("Lee, Ann", "007")]


def test_an_essay_handed_in_while_its_line_is_joined_goes_to_the_line_kept(course, monkeypatch):
    user, assignment = factories.make_member(course), factories.make_assignment(course)
    graded = factories.make_essay(assignment)
    factories.give_grade(graded, 3)
    prepare = storing.prepare

    def join_meanwhile(*given):
        joining.join(graded.student, user.students.get())
        prepare(*given)

    monkeypatch.setattr(storing, "prepare", join_meanwhile)
    essay = submissions.submit(assignment, user, "Her own essay.")
    assert (essay.student, essay.attempt) == (graded.student, 2)


def test_two_accounts_or_two_courses_cannot_be_joined(course):
    first, second = (factories.make_member(course).students.get() for _ in range(2))
    with pytest.raises(InputError, match="two accounts"):
        joining.join(first, second)
    with pytest.raises(InputError, match="this class list"):
        joining.join(first, Student.objects.create(course=factories.make_course()))


def test_removing_a_line_never_removes_an_essay(course):
    class_lists.paste(course, "Ann Lee, 1\nBo Roy, 2")
    ann, bo = course.students.all()
    factories.make_essay(factories.make_assignment(course), student=ann)
    with pytest.raises(InputError, match="has essays"):
        class_lists.remove(ann)
    with pytest.raises(InputError, match="Ann Lee has that id"):
        class_lists.change(bo, name="Bo", external_id="1", email="")
    class_lists.remove(bo)
    assert listed(course) == [("Ann Lee", "1")]


def test_a_refused_list_is_still_in_the_form(course, client):
    client.force_login(course.instructor)
    page = client.post(f"/courses/{course.pk}/class-list/", {"text": "Ann Lee, 7\nBo Roy, 7"})
    assert "rows 1 and 2" in page.text
    assert "Ann Lee, 7\nBo Roy, 7</textarea>" in page.text


@pytest.mark.parametrize("header", ["", "ID,Name\n"])
def test_a_renumbered_list_leaves_each_student_their_work(course, header):
    joint = "," if header else " "
    class_lists.paste(course, f"{header}1{joint}Dev Patel\n2{joint}Priya Patel")
    essay = factories.make_essay(factories.make_assignment(course), student=course.students.last())
    class_lists.paste(course, f"{header}1{joint}Asha Patel\n2{joint}Dev Patel\n3{joint}Priya Patel")
    assert [(one.name, list(one.essays.all())) for one in course.students.all()] == [
        ("Asha Patel", []),
        ("Dev Patel", []),
        ("Priya Patel", [essay]),
    ]


def test_a_gradebook_with_the_schools_ids_adds_nobody(course):
    class_lists.paste(course, "Robert Lee, 7001\nBo Roy, 7002")
    gradebook = 'Student,ID,SIS User ID,Section\n"Lee, Rob",7002,7001,A\n"Roy, Bo",55,7002,A'
    assert class_lists.paste(course, gradebook) == class_lists.ListOutcome(0, 2)
    assert listed(course) == [("Lee, Rob", "7001"), ("Roy, Bo", "7002")]


def test_namesakes_are_two_students_who_are_told_apart(course):
    for _ in range(2):
        class_lists.paste(course, "John Smith\nJohn Smith\nAnn Lee, 7001\nAnn Lee, a@x")
    assert list(map(str, course.students.all())) == [
        "John Smith (no. 1)",
        "John Smith (no. 2)",
        "Ann Lee (7001)",
        "Ann Lee (a@x)",
    ]
    class_lists.remove(course.students.first())
    assert str(course.students.first()) == "John Smith"


def test_namesakes_who_join_are_told_apart(course):
    for _ in range(2):
        factories.make_member(course, name="Ann Lee")
    assert len(set(map(str, course.students.all()))) == 2


def test_a_list_is_previewed_and_a_doubtful_line_must_be_decided(course, client):
    class_lists.paste(course, "Ann Lee, 7001")
    ann, url = course.students.get(), f"/courses/{course.pk}/class-list/"
    client.force_login(course.instructor)
    preview = client.post(url, {"text": "Ann Lee, 8001\nBo Roy, 8002"})
    posted = {"lines": preview.context["form"]["lines"].value()}
    client.post(f"{url}add/", posted)
    assert listed(course) == [("Ann Lee", "7001")]
    for _ in range(2):
        client.post(f"{url}add/", posted | {"line0": ann.pk})
    assert listed(course) == [("Ann Lee", "8001"), ("Bo Roy", "8002")]
    assert course.students.first() == ann


def test_a_list_does_not_undo_a_corrected_name(course):
    class_lists.paste(course, "Kiki Chan")
    class_lists.change(course.students.get(), name="Qiqi Chen", external_id="", email="")
    class_lists.paste(course, "Kiki Chan, 7001")
    assert listed(course) == [("Qiqi Chen", "7001")]


def test_a_name_corrected_in_the_profile_reaches_staff(course):
    user = factories.make_member(course, name="An Le")
    accounts.update_profile(user, name="Ann Lee", time_zone="UTC")
    assert str(course.students.get()) == "Ann Lee"
    class_lists.paste(course, "Ann Lee, 7001")
    joining.join(*course.students.all())
    accounts.update_profile(user, name="Ann Roy", time_zone="UTC")
    assert str(course.students.get()) == "Ann Lee (now Ann Roy)"


def test_a_right_to_left_override_in_a_name_reaches_no_page(course, client):
    factories.make_member(course, name="Ann \u202eeeL")
    client.force_login(course.instructor)
    for page in ("class-list", "people"):
        assert "Ann eeL" in client.get(f"/courses/{course.pk}/{page}/").text


def test_a_confirmed_accounts_next_draft_is_no_copy_of_their_uploaded_one(course):
    assignment = factories.make_assignment(course)
    drafts = [factories.make_essay(assignment, row["text"]) for row in factories.sample_rows()[:12]]
    for draft, row in zip(drafts, factories.sample_rows(), strict=False):
        factories.give_grade(draft, float(row["grade"]))
    retraining.train_now(assignment)
    factories.run_jobs()
    # A pinned model is not retrained, so it must go on knowing the author.
    Assignment.objects.update(model_pinned=True)
    first, user = max(drafts, key=lambda essay: essay.word_count), factories.make_member(course)
    joining.join(first.student, user.students.get())
    second = factories.make_essay(assignment, f"{first.text} That is why.", user)
    factories.run_jobs()
    second.refresh_from_db()
    assert (second.attempt, second.held, bool(second.assessment)) == (2, False, True)


@pytest.mark.parametrize("again", ["Ana Sample", "ana  SAMPLE", "Sample, Ana", "Ana Sample\tS17"])
def test_the_preview_warns_of_a_name_that_would_be_added_twice(course, client, again):
    client.force_login(course.instructor)
    address, text = reverse("class_list", args=[course.pk]), f"Ana Sample\nBo Sample\n{again}"
    page = client.post(address, {"text": text})
    assert (len(page.context["repeated"]), page.text.count("Repeated name")) == (1, 2)
    assert "on more than one line" in page.text
    class_lists.paste(course, text)
    assert "on more than one line" not in client.post(address, {"text": "Bo Sample"}).text


def test_namesakes_who_are_both_listed_already_bring_no_warning(course, client):
    client.force_login(course.instructor)
    class_lists.paste(course, text := "Ana Sample\nAna Sample")
    page = client.post(reverse("class_list", args=[course.pk]), {"text": text})
    assert (page.context["counts"]["known"], page.context["repeated"]) == (2, [])
