"""Keeping uploaded files until they are read, in the request if that is quick or else by a job."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import partial
from itertools import islice

from django.core.files import File

from grading.models.imports import Upload
from lsa_core import InputError, limits
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.documents.reading import suffix_of
from lsa_core.files.refusals import check_size
from lsa_core.files.uploads.archives import LazyFile, unpack

# How long a job stands by while a request does the same work.
NET_DELAY = timedelta(seconds=60)
QUICK_FILES = 60
QUICK_BYTES = 3 * limits.MEGABYTE


def check(files: Sequence[File]) -> None:
    if not files:
        raise InputError("Choose at least one file.")
    for file in files:
        is_archive = suffix_of(file.name or "") == ".zip"
        try:
            check_size(
                file.size, limits.ARCHIVE_UNPACKED_BYTES if is_archive else limits.DOMAIN_TEXT_BYTES
            )
        except InputError as refusal:
            raise InputError(f"{file.name}: {refusal}") from None


def write(upload: Upload, file: File) -> None:
    upload.name, upload.size = printable(file.name or "")[-1000:] or "Untitled", file.size
    upload.file.save(upload.name, file, save=False)


def sources(uploads: Iterable[Upload]) -> list[LazyFile]:
    return [
        LazyFile(upload.name, upload.size, partial(upload.file.storage.open, upload.file.name))
        for upload in uploads
    ]


def are_quick_to_read(uploads: Sequence[Upload]) -> bool:
    if sum(upload.size for upload in uploads) > QUICK_BYTES:
        return False
    try:
        sizes = [file.size for file in islice(unpack(sources(uploads)), QUICK_FILES + 1)]
    except InputError:
        # It is past a limit, which reading will say at once.
        return True
    return len(sizes) <= QUICK_FILES and sum(sizes) <= QUICK_BYTES
