from django.urls import include, path

urlpatterns = [path("", include("grading.urls"))]
handler500 = "grading.views.failures.server_error"
