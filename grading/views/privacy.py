"""A person's own data, and the administrator's erasing of people and courses."""

from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.privacy import ConfirmationForm, SearchForm
from grading.models import Course, Essay, Student, User
from grading.services.privacy import erasure, personal_data
from grading.views import refusals

PAGE_SIZE = 50


@access.rule(Rule.SIGNED_IN)
def my_data(request: SignedInRequest) -> FileResponse:
    return FileResponse(
        personal_data.archive(request.user), as_attachment=True, filename="my Gradeserver data.zip"
    )


@access.rule(Rule.ADMINISTRATOR)
def erasable(request: SignedInRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    search = form.cleaned_data["q"] if form.is_valid() else ""
    courses = Course.objects.filter(title__icontains=search).order_by("title", "pk")
    context = {
        "form": form,
        "page": Paginator(courses, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    if search:
        named = Q(name__icontains=search) | Q(email__iexact=search)
        listed = Student.objects.filter(named | Q(external_id=search), user=None)
        context["accounts"] = User.objects.filter(named | Q(username__iexact=search))[:PAGE_SIZE]
        context["listed"] = listed.select_related("course")[:PAGE_SIZE]
    return render(request, "privacy/erasable.html", context)


@access.rule(Rule.ADMINISTRATOR)
def erase_account(request: SignedInRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    essays = erasure.essays_by(user.students.all())
    return _confirm(request, user, essays, lambda: erasure.erase_person(user, by=request.user))


@access.rule(Rule.ADMINISTRATOR)
def erase_student(request: SignedInRequest, student_id: int) -> HttpResponse:
    line = Student.objects.filter(pk=student_id)
    student = get_object_or_404(line)
    return _confirm(request, student, erasure.essays_by(line), lambda: erasure.erase_students(line))


@access.rule(Rule.ADMINISTRATOR)
def erase_course(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(Course, pk=course_id)
    essays = erasure.essays_by(course.students.all())
    essays |= Essay.objects.filter(assignment__course=course)
    return _confirm(request, course, essays, lambda: erasure.erase_course(course))


def _confirm(
    request: SignedInRequest,
    subject: User | Student | Course,
    essays: QuerySet[Essay],
    erase: Callable[[], None],
) -> HttpResponse:
    form = ConfirmationForm(request.POST or None, label_suffix="")
    if form.is_valid():
        with refusals.on_form(form):
            erase()
            messages.success(request, "Erased. Models that learned from it are being rebuilt.")
            return redirect("erasable")
    context = {
        "subject": subject,
        "is_course": isinstance(subject, Course),
        "essays": essays.count(),
        "copies": essays.filter(original_author__isnull=False).count(),
        "form": form,
        "current_tab": "erasable",
    }
    return render(request, "privacy/confirm.html", context)
