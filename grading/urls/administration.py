from django.urls import include, path

from grading.views import administration as views

pages = [
    path("", views.administration, name="administration"),
    path("accounts/<int:user_id>/", views.account, name="account"),
    path("accounts/<int:user_id>/reset/", views.issue_reset, name="issue_reset"),
    path("courses/", views.stranded_courses, name="stranded_courses"),
    path("courses/<int:course_id>/appoint/", views.appoint_instructor, name="appoint_instructor"),
    path("invitations/new/", views.invite_instructor, name="invite_instructor"),
    path(
        "invitations/<int:onetimelink_id>/revoke/",
        views.revoke_instructor_invitation,
        name="revoke_instructor_invitation",
    ),
]

urlpatterns = [path("administration/", include(pages))]
