"""A person's courses, and each course's own page and settings."""

import re
from collections import Counter, defaultdict

from django.contrib import messages
from django.db.models import Count, F, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.courses import CourseForm
from grading.models import Assignment, ReviewRequest, Role, State, User
from grading.services.demo import guide
from grading.services.people import courses
from grading.views import refusals


@access.rule(access.Rule.SIGNED_IN)
def home(request: access.SignedInRequest) -> HttpResponse:
    listed = Count("assignments", filter=Q(assignments__exam=None))
    mine = (
        access.courses_of(request.user)
        .filter(memberships__user=request.user)
        .annotate(role=F("memberships__role"), assignment_count=listed)
        .order_by("-created_at")
    )
    staffed = access.assignments_staffed_by(request.user)
    requests = ReviewRequest.objects.filter(closed_at=None, essay__assignment__in=staffed)
    asked = Counter(requests.values_list("essay__assignment__course", flat=True))
    given = defaultdict(list)
    for question in _questions_given_to(request.user).filter(course__archived=False):
        given[question.course_id].append(question)
    current = [course for course in mine if not course.archived]
    groups = {
        "You teach": [course for course in current if course.role == Role.INSTRUCTOR],
        "You assist in": [course for course in current if course.role == Role.ASSISTANT],
        "You study": [course for course in current if course.role == Role.STUDENT],
        "Archived": [course for course in mine if course.archived],
    }
    cards = [
        (heading, [(course, asked[course.pk], given[course.pk]) for course in group])
        for heading, group in groups.items()
        if group
    ]
    context = {"groups": cards, "sights": guide.sights_for(request.user)}
    return render(request, "courses/home.html", context)


@access.rule(access.Rule.SIGNED_IN)
def course_new(request: access.SignedInRequest) -> HttpResponse:
    form = CourseForm(request.POST or None)
    if form.is_valid():
        with refusals.on_form(form):
            made = courses.create(**form.cleaned_data, by=request.user)
            if re.fullmatch("[0-9]+", copied := request.GET.get("copy", "")):
                return redirect("assignment_copy", copied)
            return redirect(made)
    return render(request, "courses/new.html", {"form": form})


@access.rule(access.Rule.MEMBER)
def course(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_of(request.user), pk=course_id)
    role = access.role_in(course.pk, request.user)
    if role == Role.STUDENT:
        readings = access.domain_texts_readable_by(request.user).filter(course=course)
        shown = {"course": course, "has_readings": readings.exists()}
        return render(request, "courses/for_student.html", shown)
    handed_in = access.essays_staffed_by(request.user) | access.scripts_staffed_by(request.user)
    current = Q(counts=True) | Q(awaits_choice=True)
    essays = handed_in.filter(current, assignment__course=course, script=None)
    counted = essays.values("assignment").annotate(
        total=Count("pk", filter=Q(counts=True)),
        released=Count("pk", filter=Q(counts=True, state=State.RELEASED)),
        held=Count("pk", filter=Q(counts=True, state=State.HELD)),
        requested=Count("pk", filter=Q(counts=True, state=State.REQUESTED)),
        later=Count("pk", filter=Q(awaits_choice=True)),
    )
    by_assignment = {counts["assignment"]: counts for counts in counted}
    answers = access.essays_staffed_by(request.user).filter(assignment__exam__course=course)
    ungraded = answers.filter(counts=True, state__in=(State.WAITING, State.SCORED, State.HELD))
    to_grade = dict(ungraded.values_list("assignment__exam").annotate(Count("pk")))
    assignments = access.gradebook_items_staffed_by(request.user).filter(course=course)
    context = {
        "course": course,
        "teaches": role == Role.INSTRUCTOR,
        "given": _questions_given_to(request.user).filter(course=course),
        "rows": [
            (assignment, by_assignment.get(assignment.pk), to_grade.get(assignment.pk))
            for assignment in assignments.order_by("-pk")
        ],
    }
    return render(request, "courses/for_staff.html", context)


@access.rule(access.Rule.INSTRUCTOR)
def course_settings(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    form = CourseForm(request.POST or None, initial={"title": course.title, "term": course.term})
    if form.is_valid():
        courses.rename(course, **form.cleaned_data)
        messages.success(request, "The course is saved.")
        return redirect("course_settings", course.pk)
    return render(request, "courses/settings.html", {"course": course, "form": form})


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def archive(request: access.SignedInRequest, course_id: int, archived: bool) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    courses.set_archived(course, archived)
    messages.success(request, f"{course} is {'archived' if archived else 'open again'}.")
    return redirect("home") if archived else redirect(course)


def _questions_given_to(user: User) -> QuerySet[Assignment]:
    return access.assignments_staffed_by(user).filter(grader=user).order_by("-exam", "position")
