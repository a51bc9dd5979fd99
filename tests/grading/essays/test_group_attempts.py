"""A member of a group hands in again, with no invitation."""

import json
from zipfile import ZipFile

import pytest
from django.urls import reverse
from django.utils import timezone

from grading.models import Assignment, Essay, Student
from grading.services.essays import allowances, drafts, storing, submissions
from grading.services.people import courses, joining
from grading.services.privacy import erasure, personal_data
from tests.grading.factories import give_grade, instructor_of, make_assignment, make_member
from tests.grading.roads import signed_in

pytestmark = pytest.mark.django_db


def group_of_three(**settings):
    assignment = make_assignment(**settings)
    members = [make_member(assignment.course) for _ in range(3)]
    first, *partners = (member.students.get() for member in members)
    ours = Essay(student=first, text="Our essay.", group_name="The Owls")
    [essay] = storing.store(assignment, [ours], [partners])
    return assignment, members, essay


def counting(assignment, members):
    return [allowances.of(assignment, member).counting for member in members]


def downloaded(member):
    with personal_data.archive(member) as file:
        return json.loads(ZipFile(file).read("data.json"))["essays"]


def test_any_members_next_attempt_is_the_whole_groups(client):
    assignment, members, first = group_of_three(attempts=2)
    client.force_login(members[2])
    editor = client.get(reverse("student_assignment", args=[assignment.pk]))
    assert "Submit again for your whole group" in editor.text
    second = submissions.submit(assignment, members[2], "Our essay, mended.")
    assert (second.authors(), second.group_name) == (first.authors(), "The Owls")
    assert counting(assignment, members) == [second] * 3
    assert submissions.submit(assignment, members[1], "Our essay, mended.") == second
    assert [allowances.of(assignment, member).attempts_left for member in members] == [0] * 3


def test_it_does_not_displace_the_groups_graded_essay():
    assignment, members, first = group_of_three()
    give_grade(first, 4)
    assert submissions.submit(assignment, members[1], "Our essay, mended.").awaits_choice
    assert counting(assignment, members) == [first] * 3


def test_practice_is_each_members_own():
    assignment, members, first = group_of_three(practice=True)
    second = submissions.submit(assignment, members[1], "My own try.")
    assert counting(assignment, members) == [first, second, first]


@pytest.mark.parametrize("place", [0, 1])
def test_every_members_older_draft_gives_way_to_the_groups_new_attempt_and_is_kept(place):
    assignment, members, first = group_of_three()
    writer = members[place]
    drafts.save(
        assignment, writer, drafts.Version("Half done.", "a:1"), base=f"attempt-{first.pk}:0"
    )
    assert drafts.unsubmitted(writer).count() == 1
    submissions.submit(assignment, members[2], "Our essay, mended.")
    assert drafts.current(assignment, writer).text == "Our essay, mended."
    assert not drafts.unsubmitted(writer)
    assert drafts.of(assignment, writer).text == "Half done."


@pytest.mark.parametrize("place", [0, 1])
def test_a_member_who_left_the_course_has_no_part_in_the_next_attempt(place):
    assignment, members, first = group_of_three()
    gone = members.pop(place)
    courses.remove(gone.memberships.get())
    second = submissions.submit(assignment, members[1], "Our essay, mended.")
    assert [author.user for author in second.authors()] == members
    assert counting(assignment, [gone, *members]) == [first, second, second]
    assert [essay["attempt"] for essay in downloaded(gone)] == [1]


def test_a_member_with_no_account_stays_in_the_group():
    assignment, members, first = group_of_three()
    Student.objects.filter(user=members[1]).update(user=None)
    second = submissions.submit(assignment, members[2], "Our essay, mended.")
    assert second.authors() == first.authors()


def test_a_receipt_says_whether_its_reader_submitted_for_the_group():
    assignment, members, first = group_of_three()
    Essay.objects.update(group_name="")
    second = submissions.submit(assignment, members[2], "Our essay, mended.")
    for essay, member, sender in (
        (first, members[0], "Your group"),
        (second, members[0], "Another member of your group"),
        (second, members[2], "You, for your group"),
    ):
        receipt = signed_in(member).get(reverse("result", args=[essay.pk])).text
        assert f"<dt>From</dt><dd>{sender}</dd>" in receipt
    for member, own in ((members[0], False), (members[2], True)):
        assert [each["you_submitted_for_group"] for each in downloaded(member)] == [False, own]


def test_staff_see_which_member_submitted_unless_names_are_hidden_or_they_are_erased():
    assignment, members, _ = group_of_three()
    second = submissions.submit(assignment, members[2], "Our essay, mended.")
    teacher = signed_in(instructor_of(assignment))

    def page():
        return teacher.get(second.get_absolute_url()).text

    listed = Student.objects.create(course=assignment.course, name="Ada Sample", position=1)
    # Having a graded essay, this line is the one that is kept.
    give_grade(storing.store(assignment, [Essay(student=listed, text="Mine alone.")])[0], 3)
    line = joining.join(listed, members[2].students.get())
    assert line == listed
    assert "submitted by Ada Sample" in page()
    Assignment.objects.update(hide_names=True)
    assert "Ada Sample" not in page()
    Assignment.objects.update(hide_names=False)
    erasure.erase_students(Student.objects.filter(pk=line.pk))
    assert "Our essay, mended." in page()
    assert "submitted by" not in page()


def test_an_extension_for_one_member_warns_that_the_others_need_it_too():
    assignment, _, first = group_of_three(due_at=timezone.now())
    page = reverse("adjustment", args=[assignment.pk, first.student_id])
    assert "give each member the same" in signed_in(instructor_of(assignment)).get(page).text
