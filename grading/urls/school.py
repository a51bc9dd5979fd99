from django.urls import include, path

from grading.views import grade_return, lti, platforms, school_sign_in

launching = [
    path("keys/", lti.keys, name="lti_keys"),
    path("login/", lti.login, name="lti_login"),
    path("launch/", lti.launch, name="lti_launch"),
    path("proceed/", lti.proceed, name="lti_proceed"),
]

signing_in = [
    path("", school_sign_in.start, name="school_sign_in"),
    path("connect/", school_sign_in.connect, name="connect_school"),
    path("callback/", school_sign_in.callback, name="school_callback"),
]

registering = [
    path("", platforms.overview, name="platforms"),
    path("new/", platforms.edit, name="platform_new"),
    path("<int:platform_id>/", platforms.edit, name="platform"),
    path("<int:platform_id>/remove/", platforms.remove, name="remove_platform"),
]

returning_grades = [
    path("", grade_return.status, name="grade_return"),
    path("send/", grade_return.send_again, name="send_grades_again"),
    path("<int:gradecolumn_id>/forget/", grade_return.forget_column, name="forget_column"),
]

urlpatterns = [
    path("lti/", include(launching)),
    path("sign-in/school/", include(signing_in)),
    path("administration/platforms/", include(registering)),
    path("assignments/<int:assignment_id>/gradebook/", include(returning_grades)),
    path("courses/<int:course_id>/disconnect/", grade_return.disconnect, name="disconnect_course"),
]
