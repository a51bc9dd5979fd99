from django.conf import settings
from django.urls import include, path

AREAS: list[str] = [
    "accounts",
    "administration",
    "assignments",
    "exams",
    "courses",
    "school",
    "review",
    "answer_groups",
    "comments",
    "redrafts",
    "key_points",
    "uploads",
    "student",
    "exports",
    "explore",
    "privacy",
]
if settings.API_ENABLED:
    AREAS.append("api")

urlpatterns = [path("", include(f"grading.urls.{area}")) for area in AREAS]
