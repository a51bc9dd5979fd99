from django.urls import path

from grading.views import redrafts

urlpatterns = [
    path("assignments/<int:assignment_id>/drafts/", redrafts.overview, name="redrafts"),
    path(
        "assignments/<int:assignment_id>/drafts/invite/",
        redrafts.invite_class,
        name="invite_redrafts",
    ),
    path("essays/<int:essay_id>/invite/", redrafts.invite_authors, name="invite_redraft"),
    path("essays/<int:essay_id>/changes/", redrafts.changes, name="essay_changes"),
]
