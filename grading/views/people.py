"""Who is in a course, and how others get in."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.accounts import AccountSearchForm
from grading.forms.courses import RoleForm, StaffInvitationForm
from grading.models import Course, Role
from grading.services.base.links import Purpose
from grading.services.people import courses, invitations
from grading.views import refusals
from grading.views.links import show_new_link

PAGE_SIZE = 50


@access.rule(access.Rule.STAFF)
def people(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_staffed_by(request.user), pk=course_id)
    members = course.memberships.select_related("user").order_by("user__name", "pk")
    search = AccountSearchForm(request.GET)
    students = members.filter(role=Role.STUDENT, user__in=search.matches())
    context = {
        "course": course,
        "search": search,
        "staff": members.exclude(role=Role.STUDENT),
        "page": Paginator(students, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    if access.role_in(course.pk, request.user) == Role.INSTRUCTOR:
        join_path = course.join_token and reverse("join", args=[course.join_token])
        context |= {
            "teaches": True,
            "join_link": join_path and settings.SITE_URL + join_path,
            "invitations": invitations.waiting(course),
        }
    return render(request, "courses/people.html", context)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def renew_join_link(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    courses.renew_join_link(_taught(request, course_id))
    messages.success(request, "The join link is new. Earlier ones no longer work.")
    return redirect("people", course_id)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def close_join_link(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    courses.close_join_link(_taught(request, course_id))
    messages.success(request, "The join link is closed. Those who have joined stay in.")
    return redirect("people", course_id)


@access.rule(access.Rule.INSTRUCTOR)
def invite_staff(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = _taught(request, course_id)
    form = StaffInvitationForm(request.POST or None)
    if form.is_valid():
        with refusals.on_form(form):
            return show_new_link(
                request,
                invitations.invite(**form.cleaned_data, course=course, by=request.user),
                Purpose.INVITATION,
                heading="The invitation is ready",
                recipient=form.cleaned_data["invitee"],
                back=reverse("people", args=[course.pk]),
            )
    context = {"course": course, "form": form, "current_tab": "people"}
    return render(request, "courses/invite.html", context)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def revoke_staff_invitation(
    request: access.SignedInRequest, course_id: int, onetimelink_id: int
) -> HttpResponse:
    waiting = invitations.waiting(_taught(request, course_id))
    invitations.revoke(get_object_or_404(waiting, pk=onetimelink_id))
    messages.success(request, "That invitation no longer works.")
    return redirect("people", course_id)


@access.rule(access.Rule.INSTRUCTOR)
def member(request: access.SignedInRequest, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(access.memberships_taught_by(request.user), pk=membership_id)
    form = RoleForm(request.POST or None, initial={"role": membership.role})
    if form.is_valid():
        with refusals.on_form(form):
            role = form.cleaned_data["role"]
            courses.change_role(membership, role)
            messages.success(request, f"The role of {membership.user} is now {role}.")
            own = membership.user == request.user
            return redirect("course" if own else "people", membership.course_id)
    context = {
        "course": membership.course,
        "membership": membership,
        "form": form,
        "current_tab": "people",
    }
    return render(request, "courses/member.html", context)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def remove_member(request: access.SignedInRequest, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(access.memberships_taught_by(request.user), pk=membership_id)
    with refusals.as_message(request):
        courses.remove(membership)
        messages.success(request, f"{membership.user} is no longer in {membership.course}.")
        if membership.user == request.user:
            return redirect("home")
    return redirect("people", membership.course_id)


def _taught(request: access.SignedInRequest, course_id: int) -> Course:
    return get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
