"""What the pages about revising put first."""

from django.urls import reverse

from grading.models import Student
from grading.services.marks.redrafts import inviting
from tests.grading.comments.commenting import release
from tests.grading.factories import make_essay
from tests.grading.redrafts.marked import FIRST, mark, revise
from tests.grading.roads import signed_in


def test_staff_are_told_who_cannot_see_the_invitation(room):
    listed = Student.objects.create(course=room.assignment.course, name="Sample Listed")
    mark(essay := make_essay(room.assignment, FIRST, student=listed), 2)
    release(essay)
    teacher, drafts = signed_in(room.teacher), reverse("redrafts", args=[room.assignment.pk])
    inviting.invite(room.assignment, due_at=None, essay=room.first)
    assert "no account" not in teacher.get(drafts).text
    inviting.invite(room.assignment, due_at=None)
    assert "1 has no account here" in teacher.get(drafts).text


def test_beside_comments_the_criteria_are_open_only_if_the_teacher_wrote_on_one(room):
    inviting.invite(room.assignment, due_at=None)
    student = signed_in(room.student)
    editor = reverse("student_assignment", args=[room.assignment.pk])
    assert "<details open><summary>Each criterion" in student.get(editor).text
    mark(room.first, 3)
    release(room.first)
    assert "<details><summary>Each criterion" in student.get(editor).text


def test_a_result_leads_past_its_rubric_to_the_comments(room):
    page = signed_in(room.student).get(reverse("result", args=[room.first.pk])).text
    assert '<a href="#commented">Read the 4 comments' in page
    assert page.count('id="commented"') == 1


def test_the_course_page_says_that_a_draft_waits_and_counts_its_student_once(room):
    inviting.invite(room.assignment, due_at=None)
    revise(room)
    page = signed_in(room.teacher).get(room.assignment.course.get_absolute_url())
    assert "1 revised draft<" in page.text
    [(_, counts, _)] = page.context["rows"]
    assert (counts["total"], counts["released"]) == (1, 1)


def test_a_student_sees_beside_their_mark_that_their_draft_is_in(room):
    inviting.invite(room.assignment, due_at=None)
    student, course = signed_in(room.student), room.assignment.course.get_absolute_url()
    assert "submitted</span>" not in student.get(course).text
    revise(room)
    assert "Attempt 2 submitted" in student.get(course).text
