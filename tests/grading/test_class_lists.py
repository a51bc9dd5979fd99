import pytest

from grading import access
from grading.models import Student
from grading.services.people import class_lists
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
    assert class_lists.paste(course, "Roy, Bo, 2\nSample, Cy, 3") == class_lists.Outcome(0, 2)
    class_lists.paste(course, "Al Test")
    assert listed(course) == [
        ("Roy, Bo", "2"),
        ("Sample, Cy", "3"),
        ("Ann Lee", ""),
        ("Al Test", ""),
    ]


def test_a_list_names_the_students_that_a_download_left_half_known(course):
    student = Student.objects.create(course=course, name="leeann", external_id="1001")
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
    assert class_lists.likely_pairs(course) == [(line, own.student)]
    client.force_login(course.instructor)
    client.post(f"/courses/{course.pk}/class-list/join/", {"pair": f"{line.pk}-{own.student_id}"})
    attempts = access.essays_written_by(user).order_by("attempt").values_list("pk", "counts")
    assert list(attempts) == [(imported.pk, False), (own.pk, True)]
    assert listed(course) == [("Lee, Ann", "007")]


def test_two_accounts_or_two_courses_cannot_be_joined(course):
    first, second = (factories.make_member(course).students.get() for _ in range(2))
    with pytest.raises(InputError, match="two accounts"):
        class_lists.join(first, second)
    with pytest.raises(InputError, match="this class list"):
        class_lists.join(first, Student.objects.create(course=factories.make_course()))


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
