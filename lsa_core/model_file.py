"""Model files: NumPy's .npz, with a JSON header beside the arrays and nothing pickled."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, NoReturn
from uuid import uuid4

import numpy as np

from lsa_core.errors import InputError

# Raise this when older programs would misread a file. Readers must go on opening every older one.
FORMAT_VERSION = 1
_HEADER = "__header__"
_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, RuntimeError, OSError)

ModelFile = str | os.PathLike[str] | IO[bytes]
Header = dict[str, Any]
Arrays = dict[str, np.ndarray]


class _Contents(dict[str, Any]):
    def __missing__(self, key: str) -> NoReturn:
        raise InputError(f"The model file is damaged: '{key}' is missing. Make it again.")


def write_model(
    file: ModelFile, kind: str, header: Header, arrays: Mapping[str, np.ndarray]
) -> None:
    """Write to a binary file, or to a path, where a failure leaves the old file as it was."""
    if not isinstance(file, str | os.PathLike):
        described = json.dumps({"format": FORMAT_VERSION, "kind": kind, "header": header})
        contents: dict[str, Any] = {_HEADER: np.frombuffer(described.encode(), np.uint8), **arrays}
        np.savez(file, allow_pickle=False, **contents)
        return
    path = Path(file)
    aside = path.parent / f".{uuid4().hex}.tmp"
    try:
        with aside.open("wb") as opened:
            write_model(opened, kind, header, arrays)
            opened.flush()
            os.fsync(opened.fileno())
        aside.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        if aside.exists():
            aside.unlink()


def read_model(file: ModelFile, kind: str, *, with_arrays: bool = True) -> tuple[Header, Arrays]:
    """The header and arrays of a file of this kind. Asking them for a missing key is refused."""
    if not isinstance(file, str | os.PathLike):
        return _read(file, kind, "The file", with_arrays)
    try:
        with Path(file).open("rb") as opened:
            return _read(opened, kind, os.fspath(file), with_arrays)
    except OSError as error:
        raise InputError(f"{os.fspath(file)} cannot be read: {error.strerror}.") from error


def under(arrays: Arrays, prefix: str) -> Arrays:
    """The arrays of one part of a model, whose names start with the prefix, without it."""
    names = [name for name in arrays if name.startswith(prefix)]
    return _Contents({name.removeprefix(prefix): arrays[name] for name in names})


def _read(file: IO[bytes], kind: str, name: str, with_arrays: bool) -> tuple[Header, Arrays]:
    try:
        with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            described = json.loads(archive[_HEADER].tobytes(), object_hook=_Contents)
            version, found, header = described["format"], described["kind"], described["header"]
            wanted = [key for key in archive.files if with_arrays and key != _HEADER]
            arrays = _Contents({key: archive[key] for key in wanted})
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged, or is not a saved {kind}.") from error
    if version > FORMAT_VERSION:
        raise InputError(f"{name} was saved by a newer Gradeserver. Upgrade to open it.")
    if found != kind:
        raise InputError(f"{name} holds a saved {found}, but a {kind} is needed here.")
    return header, arrays
