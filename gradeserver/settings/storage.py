"""Where things are kept: the data folder, the database and uploaded files."""

from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from gradeserver import environment

DATA_DIR = environment.data_folder()
_url = environment.url("DATABASE_URL", "postgres", "postgresql")
_embedded = DATA_DIR / "gradeserver.sqlite3"
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder that was already there may be open to others. SQLite's journals copy this mode.
    if not _url and not _embedded.exists():
        _embedded.touch(mode=0o600)
except OSError as error:
    raise ImproperlyConfigured(
        f"The data folder {DATA_DIR} cannot be written to: {error.strerror}. "
        "Set GRADESERVER_DATA_DIR to a folder that you may write to."
    ) from error

_database: dict[str, Any]
if _url:
    _database = Env.db_url_config(_url, engine="gradeserver.database.postgresql")
    # Only a `CompiledQuery` is ever prepared, from its second use on.
    _options = {"connect_timeout": 10, "prepare_threshold": 1}
    _database["OPTIONS"] = _options | _database.get("OPTIONS", {})
else:
    _database = {
        "ENGINE": "gradeserver.database.sqlite",
        "NAME": _embedded,
        "OPTIONS": {
            "timeout": 60,
            # FULL: an essay with a receipt survives a power cut. Erased text is overwritten.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
            ),
        },
    }
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# No MEDIA_URL is routed: a stored file is served only by a view that checks who is asking.
MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "gradeserver.storage.DurableFolder"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := environment.text("GRADESERVER_S3_BUCKET"):
    if not find_spec("storages"):
        raise ImproperlyConfigured(
            "GRADESERVER_S3_BUCKET is set, but the 's3' extra is not installed. "
            'In the checkout, run: .venv/bin/pip install -e ".[s3]"'
        )
    STORAGES["default"] = {
        "BACKEND": "gradeserver.s3.Bucket",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": environment.url("GRADESERVER_S3_ENDPOINT", "https", "http") or None,
            "region_name": environment.text("GRADESERVER_S3_REGION") or None,
        },
    }
