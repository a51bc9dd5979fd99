"""The administrator's pages about learning platforms."""

import json

from django.conf import settings
from django.contrib import messages
from django.db.models import Count
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.platforms import PlatformForm
from grading.lms import platforms, signing
from grading.models import Platform
from grading.views import refusals


@access.rule(access.Rule.ADMINISTRATOR)
def overview(request: access.SignedInRequest) -> HttpResponse:
    context = {
        "platforms": Platform.objects.annotate(course_count=Count("courses")).order_by("name"),
        "ours": platforms.our_addresses(),
        "canvas": json.dumps(platforms.canvas_configuration()),
        "https": settings.HTTPS,
    }
    return render(request, "lms/platforms.html", context)


@access.rule(access.Rule.ADMINISTRATOR)
def edit(request: access.SignedInRequest, platform_id: int | None = None) -> HttpResponse:
    platform = Platform() if platform_id is None else get_object_or_404(Platform, pk=platform_id)
    form = PlatformForm(request.POST or None, initial=model_to_dict(platform))
    if form.is_valid():
        with refusals.on_form(form):
            platforms.save(platform, **form.cleaned_data)
            messages.success(request, f"{platform} is registered.")
            return redirect("platforms")
    context = {"platform": platform, "form": form, "current_tab": "platforms"}
    if platform.pk:
        context["public_key"] = signing.public_pem(platform)
    return render(request, "lms/platform.html", context)


@access.rule(access.Rule.ADMINISTRATOR)
@require_POST
def remove(request: access.SignedInRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    platforms.remove(platform)
    messages.success(request, f"{platform} is removed.")
    return redirect("platforms")
