"""Searching the disk for what should have been erased."""

from io import BytesIO
from zipfile import ZipFile, is_zipfile

from django.conf import settings
from django.db import connection


def holders(word, *folders):
    """The files, or their folders, that hold a word as it is or as NumPy stores strings."""
    forms = [word.lower().encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-32-le")]
    # Closing a file that SQLite has open would drop this process's locks on it.
    connection.close()
    return {
        path.name if path.parent == settings.DATA_DIR else path.parent.name
        for folder in folders or (settings.DATA_DIR, settings.MEDIA_ROOT)
        for path in folder.rglob("*")
        if path.is_file()
        and any(form in part for part in _contents(path.read_bytes()) for form in forms)
    }


def _contents(data):
    yield data.lower()
    if data.startswith(b"PK") and is_zipfile(BytesIO(data)):
        archive = ZipFile(BytesIO(data))
        for name in archive.namelist():
            yield from _contents(archive.read(name))
