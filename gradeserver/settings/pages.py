"""Apps, middleware, templates and static files."""

import sys
from pathlib import Path

from gradeserver import environment
from lsa_core import limits

INSTALLED_APPS = [
    "gradeserver",
    "grading",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "csp",
    "django_htmx",
]

MIDDLEWARE = [
    "gradeserver.health.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "grading.views.failures.leave_no_files",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "grading.time_zones.middleware",
    "grading.views.exams.detours.Detours",
]

API_ENABLED = environment.flag("GRADESERVER_API")
if API_ENABLED:
    INSTALLED_APPS.append("ninja")
    MIDDLEWARE.insert(
        MIDDLEWARE.index("csp.middleware.CSPMiddleware") + 1, "grading.api.errors.middleware"
    )

# One process can use one core.
WEB_PROCESSES = environment.number("GRADESERVER_WEB_PROCESSES", 2, least=1, most=64)
if sys.platform == "win32":
    # There, of two processes that race to accept a connection, the loser blocks until the next.
    WEB_PROCESSES = 1

ROOT_URLCONF = "gradeserver.urls"
WSGI_APPLICATION = "gradeserver.wsgi.application"

# A wheel carries the templates inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent.parent
_templates = _package / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates if _templates.is_dir() else _package.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

# Served from where each app keeps them, so there is no `collectstatic` step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
FORMAT_MODULE_PATH = "grading.formats"
TIME_ZONE = environment.time_zone("GRADESERVER_TIME_ZONE")

# A pasted essay may be as large as an uploaded one, and a form may have a few fields for each file.
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.ESSAY_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = limits.ARCHIVE_ENTRIES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 3 * limits.ARCHIVE_ENTRIES
