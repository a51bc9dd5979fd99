"""A person's tokens for the API."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.api_tokens import TokenForm
from grading.services.people import api_tokens
from grading.views import refusals, shown_once


@access.rule(Rule.SIGNED_IN)
def tokens(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if form.is_valid():
        with refusals.on_form(form):
            made = api_tokens.create(request.user, **form.cleaned_data)
            return shown_once.carry(request, "api_tokens", made=made)
    return shown_once.page(
        request, "api/tokens.html", form=form, tokens=request.user.api_tokens.all()
    )


@access.rule(Rule.SIGNED_IN)
@require_POST
def revoke(request: SignedInRequest, apitoken_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=apitoken_id)
    api_tokens.revoke(token)
    messages.success(request, f"The token '{token.name}' no longer works.")
    return redirect("api_tokens")
