"""A member of a group hands in again, with no invitation."""

import pytest
from django.urls import reverse

from grading.models import Essay
from grading.services.essays import allowances, drafts, storing, submissions
from tests.grading.factories import give_grade, make_assignment, make_member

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
