from django.urls import include, path

from grading.views import assignments, encoder, model, rubric_grid, teaching

of_assignment = [
    path("", assignments.hub, name="assignment"),
    path("settings/", assignments.settings, name="assignment_settings"),
    path("settings/rubric/", rubric_grid.for_stored, name="rubric"),
    path("teach-next/", teaching.teach_next, name="teach_next"),
    path("copy/", assignments.copy, name="assignment_copy"),
    path("delete/", assignments.delete, name="assignment_delete"),
    path("train/", model.train, name="train"),
    path("model/", model.model, name="model"),
    path("model/neural/", model.use_neural, name="use_neural"),
    path("model/<int:number>/", model.model, name="model_version"),
    path("model/<int:number>/use/", model.go_back, name="use_model_version"),
]
urlpatterns = [
    path("encoder/", encoder.progress, name="encoder"),
    path("courses/<int:course_id>/assignments/new/", assignments.new, name="assignment_new"),
    path("courses/<int:course_id>/assignments/new/rubric/", rubric_grid.for_new, name="new_rubric"),
    path("assignments/<int:assignment_id>/", include(of_assignment)),
]
