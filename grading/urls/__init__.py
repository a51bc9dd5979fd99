from django.urls import include, path

AREAS: list[str] = [
    "accounts",
    "administration",
    "courses",
    "review",
]

urlpatterns = [path("", include(f"grading.urls.{area}")) for area in AREAS]
