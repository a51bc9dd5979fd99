from django.urls import include, path

from grading.views import exports

of_assignment = [
    path("", exports.overview, name="exports"),
    path("grades.csv", exports.as_csv, name="export_csv"),
    path("grades.xlsx", exports.as_xlsx, name="export_xlsx"),
    path("essays.zip", exports.essays, name="export_essays"),
    path("sheets/", exports.sheets, name="feedback_sheets"),
    path("gradebook/", exports.gradebook, name="fill_gradebook"),
]
urlpatterns = [path("assignments/<int:assignment_id>/export/", include(of_assignment))]
