"""Signing in through the school's OpenID Connect provider."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from grading import access
from grading.lms import oidc
from grading.models import User
from grading.services.people import accounts
from grading.views import refusals
from grading.views.sign_in import next_page, signed_in
from lsa_core.errors import InputError

SESSION_KEY = "school_sign_in"


@access.rule(access.Rule.PUBLIC)
@never_cache
def start(request: HttpRequest) -> HttpResponse:
    with refusals.as_message(request):
        return redirect(_begin(request, next_page(request), connecting=False))
    return redirect("sign_in")


@access.rule(access.Rule.SIGNED_IN)
@require_POST
def connect(request: access.SignedInRequest) -> HttpResponse:
    with refusals.as_message(request):
        url = _begin(request, reverse("profile"), connecting=True)
        # The content security policy lets no form redirect to another site.
        return render(request, "accounts/connect_school.html", {"url": url})
    return redirect("profile")


@access.rule(access.Rule.PUBLIC)
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    with refusals.as_message(request):
        begun = request.session.pop(SESSION_KEY, None)
        if "code" not in request.GET:
            raise InputError(
                "The school's sign-in service did not let you in. Try again, and if it "
                "refuses again, tell this site's administrator."
            )
        if begun is None or begun["attempt"]["state"] != request.GET.get("state"):
            raise InputError("That sign-in did not begin in this browser, or is over. Try again.")
        provider = oidc.discover()
        person = oidc.finish(provider, begun["attempt"], request.GET["code"])
        if begun["connecting"] and isinstance(request.user, User):
            accounts.connect(request.user, provider.issuer, person.sub)
            messages.success(request, f"You can now sign in with {settings.OIDC_NAME}.")
            return redirect(begun["next"])
        user = accounts.known_as(provider.issuer, person.sub) or accounts.create_for_identity(
            provider.issuer, person.sub, name=person.full_name, email=person.email or ""
        )
        return signed_in(request, user, begun["next"])
    return redirect("profile" if request.user.is_authenticated else "sign_in")


def _begin(request: HttpRequest, destination: str, *, connecting: bool) -> str:
    if not settings.OIDC_ISSUER:
        raise InputError("This site has no sign-in with school accounts.")
    url, attempt = oidc.begin(oidc.discover())
    request.session[SESSION_KEY] = {
        "attempt": attempt,
        "next": destination,
        "connecting": connecting,
    }
    return url
