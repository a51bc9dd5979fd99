"""How the download of the pretrained models is going, for the notice that follows it."""

from django.http import HttpResponse
from django.shortcuts import render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.services.modelling import encoders


@access.rule(Rule.SIGNED_IN)
def progress(request: SignedInRequest) -> HttpResponse:
    return render(request, "partials/encoder_notice.html", {"download": encoders.best_download()})
