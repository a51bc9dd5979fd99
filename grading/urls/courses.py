from django.urls import include, path

from grading.views import courses, gradebook, people, teaching

in_course = [
    path("", courses.course, name="course"),
    path("settings/", courses.course_settings, name="course_settings"),
    path("archive/", courses.archive, {"archived": True}, name="archive_course"),
    path("reopen/", courses.archive, {"archived": False}, name="reopen_course"),
    path("gradebook/", gradebook.course_gradebook, name="course_gradebook"),
    path("gradebook.csv", gradebook.download, {"ending": "csv"}, name="gradebook_csv"),
    path("gradebook.xlsx", gradebook.download, {"ending": "xlsx"}, name="gradebook_xlsx"),
    path("progress/", teaching.course_progress, name="progress"),
    path("people/", people.people, name="people"),
    path("join-link/renew/", people.renew_join_link, name="renew_join_link"),
    path("join-link/close/", people.close_join_link, name="close_join_link"),
    path("invitations/new/", people.invite_staff, name="invite_staff"),
    path(
        "invitations/<int:onetimelink_id>/revoke/",
        people.revoke_staff_invitation,
        name="revoke_staff_invitation",
    ),
]

urlpatterns = [
    path("", courses.home, name="home"),
    path("courses/new/", courses.course_new, name="course_new"),
    path("courses/<int:course_id>/", include(in_course)),
    path("students/<int:student_id>/progress/", teaching.student_progress, name="student_progress"),
    path("members/<int:membership_id>/", people.member, name="member"),
    path("members/<int:membership_id>/remove/", people.remove_member, name="remove_member"),
]
