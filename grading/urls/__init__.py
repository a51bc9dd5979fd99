from django.urls import include, path

AREAS: list[str] = [
    "accounts",
    "administration",
    "assignments",
    "courses",
    "school",
    "review",
    "uploads",
    "student",
    "exports",
    "privacy",
]

urlpatterns = [path("", include(f"grading.urls.{area}")) for area in AREAS]
