from django.urls import path

from grading.views import links, profile, sign_in

urlpatterns = [
    path("sign-in/", sign_in.sign_in, name="sign_in"),
    path("sign-out/", sign_in.sign_out, name="sign_out"),
    path("profile/", profile.profile, name="profile"),
    path("profile/password/", profile.change_password, name="change_password"),
    path("profile/connection-code/", profile.connection_code, name="connection_code"),
    path("new-link/", links.new_link, name="new_link"),
    path("welcome/<slug:token>/", links.welcome, name="welcome"),
    path("reset/<slug:token>/", links.reset, name="reset"),
    path("enter/<slug:token>/", links.enter, name="enter"),
    path("join/<slug:token>/", links.join, name="join"),
    path("invitation/<slug:token>/", links.invitation, name="invitation"),
]
