from django.urls import include, path

AREAS: list[str] = []

urlpatterns = [path("", include(f"grading.urls.{area}")) for area in AREAS]
