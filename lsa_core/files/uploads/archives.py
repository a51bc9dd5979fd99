"""The files among some uploads, with ZIP archives opened. No name here ever becomes a path."""

import errno
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Self

from lsa_core import limits
from lsa_core.errors import InputError
from lsa_core.files import refusals
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.documents.reading import suffix_of

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class LazyFile:
    """A file that is read only when asked. Its name includes its folders and archives."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        return cls(name, len(data), partial(BytesIO, data))

    def read(self, limit: int) -> bytes:
        refusals.check_size(self.size, limit)
        with _refusing_damage(), self.open() as file:
            # Never more than was declared, however far an entry would really unpack.
            return file.read(self.size + 1)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """A fault of the storage is no fault of the file, and stays an OSError to be tried again."""
    try:
        yield
    except InputError:
        raise
    except (*_DAMAGE, OSError) as error:
        # zipfile calls a file that it could not read "not a zip file".
        cause = error.__context__ if isinstance(error, zipfile.BadZipFile) else error
        # A damaged archive may point to before its own start, which is an invalid argument.
        if isinstance(cause, OSError) and cause.errno != errno.EINVAL:
            raise cause from None
        raise InputError(refusals.DAMAGED) from None


def unpack(sources: Iterable[LazyFile]) -> Iterator[LazyFile]:
    """Each file under a name of its own. An archive's entry can be read until the next is taken.

    An archive past a limit raises InputError. One that is damaged stands as a file that says so.
    """
    taken: Counter[str] = Counter()
    for source in sources:
        for file in _files(source, _Allowance(source.name), depth=0):
            name = " ".join(printable(file.name).split())
            taken[name] += 1
            while taken[name] > 1:
                folder, slash, base = name.rpartition("/")
                name = f"{folder}{slash}({taken[name]})/{base}"
                taken[name] += 1
            yield LazyFile(name, file.size, file.open)


def is_clutter(name: str) -> bool:
    """What systems and editors leave beside people's files."""
    parts = [part for part in name.lower().split("/") if part not in (".", "..")]
    return any(part in _SYSTEM_FILES or part.startswith((".", "~$")) for part in parts)


class _Allowance:
    """What an archive and those inside it may still unpack."""

    def __init__(self, name: str) -> None:
        self.name, self.entries, self.size = name, 0, 0

    def spend(self, entries: list[zipfile.ZipInfo]) -> None:
        self.entries += len(entries)
        self.size += sum(entry.file_size for entry in entries)
        if self.entries > limits.ARCHIVE_ENTRIES:
            self._refuse(f"holds more than the limit of {limits.ARCHIVE_ENTRIES:,} files")
        if self.size > limits.ARCHIVE_UNPACKED_BYTES:
            gigabytes = limits.ARCHIVE_UNPACKED_BYTES / 1024 / limits.MEGABYTE
            self._refuse(f"unpacks to more than the limit of {gigabytes:g} GB")

    def _refuse(self, cause: str) -> None:
        raise InputError(f"{self.name}: It {cause}. Split it into smaller archives.")


def _files(source: LazyFile, allowance: _Allowance, depth: int) -> Iterator[LazyFile]:
    if suffix_of(source.name) != ".zip":
        yield source
        return
    if depth > 1:
        yield _refused(source.name, "Only one level of archives inside an archive is read.")
        return
    with ExitStack() as stack:
        try:
            with _refusing_damage():
                file = stack.enter_context(source.open())
                if depth:
                    # Reading an archive jumps about, which in a packed entry means unpacking again.
                    packed = file
                    file = stack.enter_context(SpooledTemporaryFile(32 * limits.MEGABYTE))
                    shutil.copyfileobj(packed, file)
                archive = stack.enter_context(zipfile.ZipFile(file))
        except InputError as refusal:
            yield _refused(source.name, str(refusal))
            return
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        allowance.spend(entries)
        named = [(_entry_name(entry), entry) for entry in entries]
        # Brightspace lists the submissions in an index.html of its own.
        kept = [
            (name, entry)
            for name, entry in named
            if not is_clutter(name) and (depth or name != "index.html")
        ]
        if not kept:
            yield _refused(source.name, "There are no files in this archive.")
        for name, entry in kept:
            yield from _files(_entry(archive, entry, f"{source.name}/{name}"), allowance, depth + 1)


def _entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> LazyFile:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        return _refused(name, "The archive has a password. Unpack it, and zip it again with none.")
    # Python bounds what one read unpacks only for these two, which every system writes.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return _refused(name, "It is packed in an unusual way. Unpack it, and zip it again.")
    return LazyFile(name, entry.file_size, partial(archive.open, entry))


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/").strip("/")


def _refused(name: str, reason: str) -> LazyFile:
    def refuse() -> IO[bytes]:
        raise InputError(reason)

    return LazyFile(name, 0, refuse)
