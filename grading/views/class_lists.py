"""The class list, and one line of it."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.core.signing import BadSignature
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.class_lists import ClassListForm, JoinForm, PreviewForm, StudentForm, options
from grading.models import Course, Student
from grading.services.people import class_lists, joining
from grading.views import refusals
from lsa_core.files.class_lists import read_pasted
from lsa_core.files.names import name_key

PAGE_SIZE = 100
LINES_PREVIEWED = 1000


@access.rule(access.Rule.INSTRUCTOR)
def class_list(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    form = (
        ClassListForm(request.POST, request.FILES) if request.method == "POST" else ClassListForm()
    )
    if form.is_valid():
        with refusals.on_form(form):
            file, text = form.cleaned_data["file"], form.cleaned_data["text"]
            listed = class_lists.read_file(file) if file else read_pasted(text)
            return _preview(request, course, PreviewForm(course, listed))
    query = request.GET.get("q", "").replace("\0", "").strip()
    ids = class_lists.search(course, query).values_list("pk", flat=True)
    # Sorting ids alone, and counting only one page's essays, keeps a large class quick.
    page: Page[Any] = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    # An exam is one piece of work, however many answers it has.
    own = Count("essays", distinct=True, filter=Q(essays__script=None))
    written = own + Count("group_essays", distinct=True)
    shown = course.students.select_related("user").annotate(essay_count=written)
    page.object_list = shown.filter(pk__in=list(page)).order_by(*Student._meta.ordering or ())
    context = {
        "course": course,
        "form": form,
        "query": query,
        "pairs": joining.likely_pairs(course),
        "page": page,
    }
    return render(request, "class_lists/list.html", context)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def add_list(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    try:
        listed = PreviewForm.unpack(request.POST)
    except BadSignature:
        messages.error(request, "That preview can no longer be used. Add the list again.")
        return redirect("class_list", course_id)
    form = PreviewForm(course, listed, request.POST)
    if form.is_valid():
        with refusals.on_form(form):
            done = class_lists.add(course, listed, form.chosen())
            known = f", and {done.already_here:,} already here" if done.already_here else ""
            messages.success(request, f"{done.added:,} added to the class list{known}.")
            return redirect("class_list", course_id)
    return _preview(request, course, form)


def _preview(request: access.SignedInRequest, course: Course, form: PreviewForm) -> HttpResponse:
    changes = form.changes
    repeated = (each.line.person.name for each in changes if each.repeats_name)
    context = {
        "course": course,
        "current_tab": "class_list",
        "form": form,
        "counts": Counter(
            "known" if each.student else "doubtful" if each.candidates else "new"
            for each in changes
        ),
        "repeated": list({name_key(name): name for name in repeated}.values()),
        "shown": changes[:LINES_PREVIEWED],
        "more": len(changes[LINES_PREVIEWED:]),
        "has_groups": any(each.line.groups for each in changes),
    }
    return render(request, "class_lists/preview.html", context)


@access.rule(access.Rule.INSTRUCTOR)
def student_options(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    """What a large class's chooser offers for a search."""
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    found = class_lists.search(course, request.GET.get("q", "")).select_related("user")
    count = found.count()
    blank = f"{count:,} found: choose…" if count <= PAGE_SIZE else f"{count:,} found: type more"
    context = {"choices": options(found[:PAGE_SIZE]), "blank": blank}
    return render(request, "class_lists/_options.html", context)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def join_pairs(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    ticked, joined = set(request.POST.getlist("pair")), 0
    for line, account in joining.likely_pairs(course):
        if f"{line.pk}-{account.pk}" in ticked:
            with refusals.as_message(request):
                joining.join(line, account)
                joined += 1
    messages.success(request, f"Accounts joined to the class list: {joined:,}.")
    return redirect("class_list", course_id)


@access.rule(access.Rule.INSTRUCTOR)
def line(request: access.SignedInRequest, student_id: int) -> HttpResponse:
    student = get_object_or_404(access.students_taught_by(request.user), pk=student_id)
    to_join = "other" in request.POST
    initial = {name: getattr(student, name) for name in StudentForm.base_fields}
    initial["other_names"] = "\n".join(student.other_names)
    form = StudentForm(None if to_join else request.POST or None, initial=initial)
    join_form = JoinForm(student, request.POST if to_join else None)
    if form.is_valid():
        with refusals.on_form(form):
            class_lists.change(student, **form.cleaned_data)
            messages.success(request, f"{student} is saved.")
            return redirect("class_list", student.course_id)
    if join_form.is_valid():
        with refusals.on_form(join_form):
            kept = joining.join(student, join_form.cleaned_data["other"])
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
