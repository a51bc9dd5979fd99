from django.urls import path

from grading.views import privacy

urlpatterns = [
    path("profile/data.zip", privacy.my_data, name="my_data"),
    path("administration/erase/", privacy.erasable, name="erasable"),
    path(
        "administration/erase/account/<int:user_id>/", privacy.erase_account, name="erase_account"
    ),
    path(
        "administration/erase/student/<int:student_id>/",
        privacy.erase_student,
        name="erase_student",
    ),
    path("administration/erase/course/<int:course_id>/", privacy.erase_course, name="erase_course"),
]
