"""Pages that a link opens. None acts on a GET, because mail and chat programs open links too."""

from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from grading import access
from grading.forms.accounts import NewAccountForm, NewPasswordForm
from grading.models import User
from grading.services.base import links, throttle
from grading.services.base.links import Purpose
from grading.services.people import accounts, courses, invitations
from grading.views import refusals, shown_once
from grading.views.sign_in import signed_in


@access.rule(access.Rule.PUBLIC)
@never_cache
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(Purpose.FIRST_ADMINISTRATOR, token)
    if link is None:
        return _dead_link(request)
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        with refusals.on_form(form):
            user = accounts.create_first_administrator(link, form.account())
            return signed_in(request, user, "/")
    return render(request, "accounts/welcome.html", {"form": form})


@access.rule(access.Rule.PUBLIC)
@never_cache
def reset(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(Purpose.RESET, token)
    if link is None:
        return _dead_link(request)
    form = NewPasswordForm(request.POST or None, user=link.user)
    if form.is_valid():
        with refusals.on_form(form):
            user = accounts.reset_password(link, form.cleaned_data["password"])
            messages.success(request, "Your password is changed.")
            return signed_in(request, user, "/")
    return render(request, "accounts/reset.html", {"form": form, "account": link.user})


@access.rule(access.Rule.PUBLIC)
@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(Purpose.SIGN_IN, token)
    if link is None or link.user is None:
        return _dead_link(request)
    if request.method == "POST":
        with refusals.as_message(request):
            links.use_up(link)
            return signed_in(request, link.user, "/")
    return render(request, "accounts/enter.html", {"account": link.user})


@access.rule(access.Rule.PUBLIC)
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    course = courses.open_to(token)
    if course is None:
        return _dead_link(request)
    return _admit(
        request,
        lambda who: courses.join(course, who),
        course.get_absolute_url(),
        {"course": course, "role": "student"},
    )


@access.rule(access.Rule.PUBLIC)
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(Purpose.INVITATION, token)
    if link is None:
        return _dead_link(request)
    return _admit(
        request,
        lambda who: invitations.accept(link, who),
        link.course.get_absolute_url() if link.course else "/",
        {"course": link.course, "role": link.role, "inviter": link.created_by},
    )


def _admit(
    request: HttpRequest,
    admit: Callable[[User | accounts.NewAccount], User],
    destination: str,
    context: dict[str, object],
) -> HttpResponse:
    """Let in whoever is signed in, or else the account that they make here."""
    form = NewAccountForm(request.POST or None)
    if isinstance(request.user, User):
        if request.method == "POST":
            with refusals.as_message(request):
                return signed_in(request, admit(request.user), destination)
    elif form.is_valid():
        with refusals.on_form(form):
            return signed_in(request, admit(form.account()), destination)
    context |= {"form": form, "school": settings.OIDC_ISSUER and settings.OIDC_NAME}
    return render(request, "accounts/join.html", context)


def _dead_link(request: HttpRequest) -> HttpResponse:
    """Only misses are counted by address, so a link that works always opens."""
    try:
        throttle.spend(throttle.DEAD_LINKS, request.META["REMOTE_ADDR"])
    except throttle.TooOften as refusal:
        response = render(request, "accounts/dead_link.html", {"refusal": refusal}, status=429)
        response["Retry-After"] = refusal.retry_after
        return response
    return render(request, "accounts/dead_link.html", status=404)


def show_new_link(
    request: HttpRequest, path: str, purpose: Purpose, **context: str
) -> HttpResponse:
    """The one time that a link can be seen. Needs `heading`, `recipient` and `back`."""
    link = {"link": settings.SITE_URL + path, "days": links.LIFETIMES[purpose].days}
    return shown_once.carry(request, "new_link", **link, **context)


@access.rule(access.Rule.SIGNED_IN)
def new_link(request: access.SignedInRequest) -> HttpResponse:
    return shown_once.page(request, "accounts/new_link.html")
