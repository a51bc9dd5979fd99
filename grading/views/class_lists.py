"""The class list, and one line of it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.class_lists import ClassListForm, JoinForm, StudentForm
from grading.models import Student
from grading.services.people import class_lists
from grading.views import refusals

PAGE_SIZE = 100


@access.rule(access.Rule.INSTRUCTOR)
def class_list(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    form = (
        ClassListForm(request.POST, request.FILES) if request.method == "POST" else ClassListForm()
    )
    if form.is_valid():
        with refusals.on_form(form):
            file, text = form.cleaned_data["file"], form.cleaned_data["text"]
            done = class_lists.upload(course, file) if file else class_lists.paste(course, text)
            known = f", and {done.already_here:,} already here" if done.already_here else ""
            messages.success(request, f"{done.added:,} added to the class list{known}.")
            return redirect("class_list", course_id)
    query = request.GET.get("q", "").replace("\0", "").strip()
    matching = Q(name__icontains=query) | Q(external_id__icontains=query)
    ids = course.students.filter(matching if query else Q()).values_list("pk", flat=True)
    # Sorting ids alone, and counting only one page's essays, keeps a large class quick.
    page: Page[Any] = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = course.students.select_related("user").annotate(essay_count=Count("essays"))
    page.object_list = shown.filter(pk__in=list(page)).order_by(*Student._meta.ordering or ())
    context = {
        "course": course,
        "form": form,
        "query": query,
        "pairs": class_lists.likely_pairs(course),
        "page": page,
    }
    return render(request, "class_lists/list.html", context)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def join_pairs(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    ticked, joined = set(request.POST.getlist("pair")), 0
    for line, account in class_lists.likely_pairs(course):
        if f"{line.pk}-{account.pk}" in ticked:
            with refusals.as_message(request):
                class_lists.join(line, account)
                joined += 1
    messages.success(request, f"Accounts joined to the class list: {joined:,}.")
    return redirect("class_list", course_id)


@access.rule(access.Rule.INSTRUCTOR)
def line(request: access.SignedInRequest, student_id: int) -> HttpResponse:
    student = get_object_or_404(access.students_taught_by(request.user), pk=student_id)
    joining = "other" in request.POST
    initial = {name: getattr(student, name) for name in StudentForm.base_fields}
    form = StudentForm(None if joining else request.POST or None, initial=initial)
    join_form = JoinForm(student, request.POST if joining else None)
    if form.is_valid():
        with refusals.on_form(form):
            class_lists.change(student, **form.cleaned_data)
            messages.success(request, f"{student} is saved.")
            return redirect("class_list", student.course_id)
    if join_form.is_valid():
        with refusals.on_form(join_form):
            kept = class_lists.join(student, join_form.cleaned_data["other"])
            messages.success(request, f"The two lines are now one: {kept}.")
            return redirect("class_list", student.course_id)
    context = {
        "course": student.course,
        "current_tab": "class_list",
        "student": student,
        "form": form,
        "join_form": join_form,
    }
    return render(request, "class_lists/line.html", context)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def remove_line(request: access.SignedInRequest, student_id: int) -> HttpResponse:
    student = get_object_or_404(access.students_taught_by(request.user), pk=student_id)
    with refusals.as_message(request):
        name = str(student)
        class_lists.remove(student)
        messages.success(request, f"{name} is off the class list.")
    return redirect("class_list", student.course_id)
