from django.urls import include, path

from grading.views import results, student

of_assignment = [
    path("write/", student.editor, name="student_assignment"),
    path("draft/", student.save_draft, name="save_draft"),
    path("check-upload/", student.check_upload, name="check_upload"),
]
urlpatterns = [
    path("assignments/<int:assignment_id>/", include(of_assignment)),
    path("essays/<int:essay_id>/result/", results.result, name="result"),
    path("essays/<int:essay_id>/result/news/", results.result_news, name="result_news"),
]
