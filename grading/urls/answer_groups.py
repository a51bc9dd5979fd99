from django.urls import include, path

from grading.views import answer_groups

of_assignment = [
    path("", answer_groups.grade_in_groups, name="answer_groups"),
    path("undo/", answer_groups.undo, name="undo_group"),
    path("stop/", answer_groups.stop, name="stop_groups"),
    path("total/", answer_groups.total_of_ticks, name="group_total"),
]
urlpatterns = [path("assignments/<int:assignment_id>/groups/", include(of_assignment))]
