"""The real settings, on a temporary data folder. DATABASE_URL runs the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["GRADESERVER_DATA_DIR"] = tempfile.mkdtemp(prefix="gradeserver-test-")
atexit.register(shutil.rmtree, os.environ["GRADESERVER_DATA_DIR"], ignore_errors=True)
os.environ.setdefault("GRADESERVER_API", "true")
# A test that wants the encoder asks for the fixture `neural`.
os.environ["GRADESERVER_NEURAL"] = "false"

from gradeserver.settings import *
from gradeserver.settings import DATA_DIR, DATABASES

# Tables are made in one step, as an installation's are. The migrations have tests of their own.
DATABASES["default"]["TEST"] = {"MIGRATE": False}
if "DATABASE_URL" not in os.environ:
    # A file, so that a test's threads meet the same locks as the site's.
    DATABASES["default"]["TEST"]["NAME"] = str(DATA_DIR / "test.sqlite3")
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
if "REDIS_URL" not in os.environ:
    CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "memory://", "memory"

# Every class counts as large, so a test's grades retrain only when it runs the delayed jobs.
QUICK_TRAINING_WORDS = 0
RETRAIN_PAUSE_SECONDS = 3600

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Spares each test client a scan of the static files.
WHITENOISE_AUTOREFRESH = True
