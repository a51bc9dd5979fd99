"""Registering a platform, and undoing its ties."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import IntegrityError, transaction
from django.urls import reverse

from grading.lms import launches, signing
from grading.lms.claims import SCORE_SCOPE
from grading.models import Course, GradeColumn, Platform, PlatformCourse
from lsa_core.errors import InputError


def save(platform: Platform, **details: object) -> Platform:
    for name, value in details.items():
        setattr(platform, name, value)
    platform.private_key = platform.private_key or signing.new_private_key()
    try:
        with transaction.atomic():
            platform.save()
    except IntegrityError:
        raise InputError("A platform with this issuer and client ID is already here.") from None
    return platform


def remove(platform: Platform) -> None:
    """Its people's accounts, and their courses and essays, stay."""
    platform.delete()


def disconnect(course: Course) -> None:
    PlatformCourse.objects.filter(course=course).delete()


def forget(column: GradeColumn) -> None:
    column.delete()


def registered_origins() -> list[str]:
    lists = Platform.objects.values_list("origins", flat=True)
    return sorted({origin for origins in lists for origin in origins})


def our_addresses() -> dict[str, str]:
    return {
        "launch": launches.launch_url(),
        "login": settings.SITE_URL + reverse("lti_login"),
        "keys": settings.SITE_URL + reverse("lti_keys"),
    }


def canvas_configuration() -> dict[str, Any]:
    ours = our_addresses()
    placements = [
        {"placement": "assignment_selection", "message_type": "LtiDeepLinkingRequest"},
        {
            "placement": "course_navigation",
            "message_type": "LtiResourceLinkRequest",
            # Canvas would otherwise add the link to every course of the school.
            "default": "disabled",
        },
    ]
    return {
        "title": "Gradeserver",
        "description": "Submit essays, and get grades and feedback.",
        "oidc_initiation_url": ours["login"],
        "target_link_uri": ours["launch"],
        "public_jwk_url": ours["keys"],
        "scopes": [SCORE_SCOPE],
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": urlsplit(settings.SITE_URL).netloc,
                "privacy_level": "public",
                "settings": {
                    "selection_width": 700,
                    "selection_height": 700,
                    "placements": [
                        placement | {"target_link_uri": ours["launch"]} for placement in placements
                    ],
                },
            }
        ],
    }
