"""Signing in with a password, and out."""

from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.accounts import SignInForm
from grading.models import User
from grading.services.base import links, throttle
from grading.services.people import accounts
from lsa_core.errors import InputError

KNOWN_BROWSER = "known_browser"


@access.rule(access.Rule.PUBLIC)
@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request.POST or None)
    status = 200
    if form.is_valid():
        username = accounts.canonical(form.cleaned_data["username"])
        browser = request.get_signed_cookie(KNOWN_BROWSER, default=None, salt=username)
        try:
            password, address = form.cleaned_data["password"], request.META["REMOTE_ADDR"]
            user = accounts.check_password(username, password, browser or "", address=address)
            return signed_in(request, user, next_page(request))
        except InputError as refusal:
            form.add_error(None, str(refusal))
            status = 429 if isinstance(refusal, throttle.TooOften) else 200
    context = {
        "form": form,
        "next": next_page(request),
        "school": settings.OIDC_ISSUER and settings.OIDC_NAME,
        "unclaimed": not User.objects.exists(),
    }
    return render(request, "accounts/sign_in.html", context, status=status)


@access.rule(access.Rule.PUBLIC)
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign_in")


def signed_in(request: HttpRequest, user: User, destination: str) -> HttpResponse:
    auth.login(request, user)
    response = redirect(destination)
    response.set_signed_cookie(
        KNOWN_BROWSER,
        links.new_token(),
        salt=user.username,
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def next_page(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    return wanted if wanted[:1] == "/" and url_has_allowed_host_and_scheme(wanted, None) else "/"
