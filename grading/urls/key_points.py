from django.urls import path

from grading.views import key_points

urlpatterns = [
    path("assignments/<int:assignment_id>/key-points/", key_points.key_points, name="key_points"),
    path(
        "assignments/<int:assignment_id>/key-points/edit/", key_points.edit, name="edit_key_points"
    ),
    path(
        "key-points/<int:key_point_id>/check/", key_points.check_new_point, name="check_new_point"
    ),
]
