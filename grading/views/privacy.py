"""A person's own data, and the administrator's erasing of people and courses."""

from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.privacy import ConfirmationForm, ErasureSearchForm
from grading.models import Course, Student, User
from grading.services.people import courses
from grading.services.privacy import erasure, erasure_preview, personal_data
from grading.views import refusals

PAGE_SIZE = 50


@access.rule(Rule.SIGNED_IN)
def my_data(request: SignedInRequest) -> FileResponse:
    return FileResponse(
        personal_data.archive(request.user), as_attachment=True, filename="my Gradeserver data.zip"
    )


@access.rule(Rule.ADMINISTRATOR)
def erasable(request: SignedInRequest) -> HttpResponse:
    form = ErasureSearchForm(request.GET)
    found = erasure_preview.find(form.cleaned_data["q"] if form.is_valid() else "")
    page = Paginator(found.courses, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = _courses().filter(pk__in=page.object_list).order_by("title", "pk")
    context = {"form": form, "found": found, "page": page, "courses": shown}
    return render(request, "privacy/erasable.html", context)


@access.rule(Rule.ADMINISTRATOR)
def erase_account(request: SignedInRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    return _confirm(
        request,
        lambda: erasure.erase_person(user, by=request.user),
        subject=user,
        preview=erasure_preview.of_students(user.students.all()),
        is_listed=user.students.exists(),
    )


@access.rule(Rule.ADMINISTRATOR)
def erase_student(request: SignedInRequest, student_id: int) -> HttpResponse:
    line = Student.objects.filter(pk=student_id)
    student = get_object_or_404(line.prefetch_related(Prefetch("course", _courses())))
    return _confirm(
        request,
        lambda: erasure.erase_students(line),
        subject=student,
        student=student,
        preview=erasure_preview.of_students(line),
        is_listed=True,
    )


@access.rule(Rule.ADMINISTRATOR)
def erase_course(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(_courses(), pk=course_id)
    return _confirm(
        request,
        lambda: erasure.erase_course(course),
        subject=course,
        course=course,
        preview=erasure_preview.of_course(course),
    )


def _courses() -> QuerySet[Course]:
    return courses.with_instructors(Course.objects.all())


def _confirm(
    request: SignedInRequest, erase: Callable[[], list[str]], **context: object
) -> HttpResponse:
    form = ConfirmationForm(request.POST or None, label_suffix="")
    if form.is_valid():
        with refusals.on_form(form):
            if left := erase():
                messages.warning(
                    request,
                    " ".join(["Erased from the site, but traces may be left on the disk.", *left]),
                )
            else:
                messages.success(request, "Erased.")
            return redirect("erasable")
    return render(
        request, "privacy/confirm.html", {"form": form, "current_tab": "erasable", **context}
    )
