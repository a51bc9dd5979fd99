from django.urls import include, path

from grading.views.exams import marking, setting, sitting

of_exam = [
    path("", marking.hub, name="exam"),
    path("settings/", setting.settings, name="exam_settings"),
    path("graders/", marking.share_questions, name="exam_graders"),
    path("students/", marking.scripts, name="exam_scripts"),
    path("blanks/", marking.confirm_blanks, name="exam_blanks"),
    path("write/", sitting.editor, name="exam_editor"),
    path("questions/<int:question_id>/draft/", sitting.save_draft, name="save_answer"),
]
urlpatterns = [
    path("courses/<int:course_id>/exams/new/", setting.new, name="exam_new"),
    path("exams/<int:exam_id>/", include(of_exam)),
    path("scripts/<int:script_id>/", marking.script, name="script"),
    path("scripts/<int:script_id>/result/", sitting.result, name="exam_result"),
]
