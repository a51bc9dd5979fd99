from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from grading import access
from grading.forms.accounts import ChangePasswordForm, ProfileForm
from grading.models import Platform
from grading.services.people import accounts
from grading.views import refusals, shown_once


@access.rule(access.Rule.SIGNED_IN)
def profile(request: access.SignedInRequest) -> HttpResponse:
    user = request.user
    current = {"name": user.name, "time_zone": timezone.get_current_timezone_name()}
    form = ProfileForm(request.POST or None, initial=current)
    if form.is_valid():
        accounts.update_profile(user, **form.cleaned_data)
        messages.success(request, "Your profile is saved.")
        return redirect("profile")
    issuers = {issuer.rstrip("/") for issuer in user.identities.values_list("issuer", flat=True)}
    context = {
        "form": form,
        "school": settings.OIDC_ISSUER and settings.OIDC_NAME,
        "school_connected": settings.OIDC_ISSUER.rstrip("/") in issuers,
        "platforms": [
            (platform, platform.issuer.rstrip("/") in issuers)
            for platform in Platform.objects.all()
        ],
    }
    return render(request, "accounts/profile.html", context)


@access.rule(access.Rule.SIGNED_IN)
def change_password(request: access.SignedInRequest) -> HttpResponse:
    user = request.user
    form = ChangePasswordForm(request.POST or None, user=user)
    if form.is_valid():
        with refusals.on_form(form, "current"):
            current, address = form.cleaned_data["current"], request.META["REMOTE_ADDR"]
            accounts.check_password(user.username, current, f"account {user.pk}", address=address)
            accounts.set_password(user, form.cleaned_data["password"])
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is changed. Other devices are signed out.")
            return redirect("profile")
    return render(request, "accounts/change_password.html", {"form": form})


@access.rule(access.Rule.SIGNED_IN)
def connection_code(request: access.SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        code = accounts.connection_code(request.user)
        return shown_once.carry(request, "connection_code", code=code)
    return shown_once.page(request, "accounts/connection_code.html")
