"""What to teach next, and students' progress over a course."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.models import Role, Student
from grading.services.marks.teaching import class_summary, progress

STUDENTS_ON_A_PAGE = 50


@access.rule(Rule.STAFF)
def teach_next(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    context = {"assignment": assignment, "summary": class_summary.of(assignment, request.user)}
    return render(request, "teaching/teach_next.html", context)


@access.rule(Rule.MEMBER)
def course_progress(request: SignedInRequest, course_id: int) -> HttpResponse:
    """A student's own, and for staff the whole class's."""
    course = get_object_or_404(access.courses_of(request.user), pk=course_id)
    if access.role_in(course.pk, request.user) == Role.STUDENT:
        own = {"course": course, "progress": progress.own(course, request.user)}
        return render(request, "teaching/student.html", own)
    query = request.GET.get("q", "").replace("\0", "").strip()
    students = course.students.filter(name__icontains=query)
    page = Paginator(students, STUDENTS_ON_A_PAGE).get_page(request.GET.get("page"))
    rows = progress.of_students(course, list(page), request.user)
    context = {"course": course, "page": page, "rows": rows, "query": query}
    return render(request, "teaching/class.html", context)


@access.rule(Rule.STAFF)
def student_progress(request: SignedInRequest, student_id: int) -> HttpResponse:
    students = Student.objects.filter(course__in=access.courses_staffed_by(request.user))
    student = get_object_or_404(students.select_related("course"), pk=student_id)
    [found] = progress.of_students(student.course, [student], request.user)
    context = {"course": student.course, "progress": found, "for_staff": True}
    return render(request, "teaching/student.html", context | {"current_tab": "progress"})
