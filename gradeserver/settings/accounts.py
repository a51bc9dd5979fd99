"""Signing in: by password, and by the school's OpenID Connect provider where one is set."""

from django.core.exceptions import ImproperlyConfigured

from gradeserver import environment

AUTH_USER_MODEL = "grading.User"
LOGIN_URL = "sign_in"

_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
    {
        "NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["username", "name"]},
    },
]

OIDC_ISSUER = environment.url("GRADESERVER_OIDC_ISSUER", "https", "http")
OIDC_CLIENT_ID = environment.text("GRADESERVER_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = environment.text("GRADESERVER_OIDC_CLIENT_SECRET")
OIDC_NAME = environment.text("GRADESERVER_OIDC_NAME", "your school account")

_provider = (OIDC_ISSUER, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET)
if any(_provider) and not all(_provider):
    raise ImproperlyConfigured(
        "Set GRADESERVER_OIDC_ISSUER, GRADESERVER_OIDC_CLIENT_ID and "
        "GRADESERVER_OIDC_CLIENT_SECRET together, or none of them."
    )
