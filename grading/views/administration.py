"""The administrator's pages about accounts, and about courses that have lost their instructor."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.accounts import AccountSearchForm, AppointmentForm, RightsForm
from grading.forms.courses import InvitationForm
from grading.models import Course, Role, User
from grading.services.base.links import Purpose
from grading.services.people import accounts, courses, invitations
from grading.views import refusals
from grading.views.links import show_new_link

PAGE_SIZE = 50


@access.rule(access.Rule.ADMINISTRATOR)
def administration(request: access.SignedInRequest) -> HttpResponse:
    search = AccountSearchForm(request.GET)
    found = search.matches().order_by("-is_superuser", "-can_teach", "name", "pk")
    context = {
        "search": search,
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "invitations": invitations.waiting(None),
    }
    return render(request, "administration/accounts.html", context)


@access.rule(access.Rule.ADMINISTRATOR)
def account(request: access.SignedInRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    held = {
        "can_teach": user.can_teach,
        "administrator": user.is_superuser,
        "active": user.is_active,
    }
    form = RightsForm(request.POST or None, initial=held)
    if form.is_valid():
        with refusals.on_form(form):
            accounts.set_rights(user, **form.cleaned_data, by=request.user)
            messages.success(request, f"The account of {user} is saved.")
            taught = user.memberships.filter(role=Role.INSTRUCTOR)
            if courses.stranded().filter(memberships__in=taught).exists():
                return redirect("stranded_courses")
            return redirect("administration")
    context = {"account": user, "form": form, "current_tab": "administration"}
    return render(request, "administration/account.html", context)


@access.rule(access.Rule.ADMINISTRATOR)
@require_POST
def issue_reset(request: access.SignedInRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id, is_active=True)
    return show_new_link(
        request,
        accounts.reset_path(user, by=request.user),
        Purpose.RESET,
        heading="The reset link is ready",
        recipient=str(user),
        back=reverse("account", args=[user.pk]),
    )


@access.rule(access.Rule.ADMINISTRATOR)
def invite_instructor(request: access.SignedInRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        invitee = form.cleaned_data["invitee"]
        return show_new_link(
            request,
            invitations.invite(invitee, by=request.user),
            Purpose.INVITATION,
            heading="The invitation is ready",
            recipient=invitee,
            back=reverse("administration"),
        )
    context = {"form": form, "current_tab": "administration"}
    return render(request, "administration/invite.html", context)


@access.rule(access.Rule.ADMINISTRATOR)
@require_POST
def revoke_instructor_invitation(
    request: access.SignedInRequest, onetimelink_id: int
) -> HttpResponse:
    invitations.revoke(get_object_or_404(invitations.waiting(None), pk=onetimelink_id))
    messages.success(request, "That invitation no longer works.")
    return redirect("administration")


@access.rule(access.Rule.ADMINISTRATOR)
def stranded_courses(request: access.SignedInRequest) -> HttpResponse:
    found = courses.with_instructors(courses.stranded()).order_by("archived", "title", "pk")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "administration/courses.html", {"page": page})


@access.rule(access.Rule.ADMINISTRATOR)
def appoint_instructor(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(Course, pk=course_id)
    form = AppointmentForm(request.POST or None)
    if form.is_valid():
        with refusals.as_message(request):
            user = form.cleaned_data["account"]
            courses.appoint(course, user, by=request.user)
            messages.success(request, f"{user} is now the instructor of {course}.")
        return redirect("stranded_courses")
    search = AccountSearchForm(request.GET)
    found = search.matches().filter(is_active=True).order_by("-can_teach", "name", "pk")
    context = {
        "course": course,
        "search": search,
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "current_tab": "stranded_courses",
    }
    return render(request, "administration/appoint.html", context)
