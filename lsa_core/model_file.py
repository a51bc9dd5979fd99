"""Model files: NumPy's .npz, with a JSON header beside the arrays and nothing pickled."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import MISSING, field, fields, is_dataclass
from pathlib import Path
from typing import IO, Any, NoReturn, get_args, get_origin, get_type_hints
from uuid import uuid4

import numpy as np

from lsa_core.errors import InputError
from lsa_core.version import ENGINE_VERSION

# Raise this when older programs would misread a file. Readers must go on opening every older one.
FORMAT_VERSION = 3
_HEADER = "__header__"
_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, RuntimeError, OSError)

ModelFile = str | os.PathLike[str] | IO[bytes]
Header = dict[str, Any]
Arrays = dict[str, np.ndarray]
# Turns the contents of a file in one format into those of the next.
Migration = Callable[[Header, Arrays], tuple[Header, Arrays]]


class _Contents(dict[str, Any]):
    def __missing__(self, key: str) -> NoReturn:
        raise InputError(f"The model file is damaged: '{key}' is missing. Make it again.")


def write_model(
    file: ModelFile, kind: str, header: Header, arrays: Mapping[str, np.ndarray]
) -> None:
    """Write to a binary file, or to a path, where a failure leaves the old file as it was."""
    if not isinstance(file, str | os.PathLike):
        versions = {"format": FORMAT_VERSION, "engine": ENGINE_VERSION}
        described = json.dumps(versions | {"kind": kind, "header": header})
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


def read_model(
    file: ModelFile,
    kind: str,
    *,
    with_arrays: bool = True,
    migrations: Mapping[int, Migration] | None = None,
) -> tuple[Header, Arrays]:
    """The header and arrays of a file of this kind. Asking them for a missing key is refused.

    `migrations` has an entry for each format after which this kind of file changed.
    """
    if isinstance(file, str | os.PathLike):
        try:
            with Path(file).open("rb") as opened:
                version, header, arrays = _read(opened, kind, os.fspath(file), with_arrays)
        except OSError as error:
            raise InputError(f"{os.fspath(file)} cannot be read: {error.strerror}.") from error
    else:
        version, header, arrays = _read(file, kind, "The file", with_arrays)
    for since, migrate in sorted((migrations or {}).items()):
        if version <= since:
            header, arrays = map(_Contents, migrate(header, arrays))
    return header, arrays


def under(arrays: Mapping[str, np.ndarray], prefix: str) -> Arrays:
    """The arrays of one part of a model, whose names start with the prefix, without it."""
    names = [name for name in arrays if name.startswith(prefix)]
    return _Contents({name.removeprefix(prefix): arrays[name] for name in names})


def stored(key: str, missing: Any = MISSING) -> Any:
    """A dataclass field that files hold under `key`. The field may be renamed, but not the key.

    `missing` is the field's value in files that were made before it existed.
    """
    return field(metadata={"key": key, "missing": missing})


def flatten(value: Any, key: str) -> Arrays:
    """The arrays, numbers and names in nested dataclasses, under keys such as "style.means".

    A dictionary's names become keys too, so they hold no full stop.
    """
    if is_dataclass(value):
        value = {each.metadata["key"]: getattr(value, each.name) for each in fields(value)}
    if not isinstance(value, dict):
        return {key: np.asarray(value)}
    arrays: Arrays = {}
    for name, inner in value.items():
        arrays |= flatten(inner, f"{key}.{name}")
    return arrays


def restore(kind: Any, arrays: Mapping[str, np.ndarray], key: str) -> Any:
    """The reverse of `flatten`, for a value of this type."""
    if get_origin(kind) is dict:
        names = dict.fromkeys(inner.split(".")[0] for inner in under(arrays, f"{key}."))
        return _Contents({n: restore(get_args(kind)[1], arrays, f"{key}.{n}") for n in names})
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return arrays[key].tolist() if kind in (bool, int, float, str, list[str]) else arrays[key]
    types, values = get_type_hints(kind), {}
    for each in fields(kind):
        inner, missing = f"{key}.{each.metadata['key']}", each.metadata["missing"]
        is_older = missing is not MISSING and not (inner in arrays or under(arrays, f"{inner}."))
        values[each.name] = missing if is_older else restore(types[each.name], arrays, inner)
    return kind(**values)


def _read(file: IO[bytes], kind: str, name: str, with_arrays: bool) -> tuple[int, Header, Arrays]:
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
    return version, header, arrays
