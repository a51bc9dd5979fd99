"""Nested dataclasses of arrays and numbers, to and from the flat arrays of a model file."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import NDArray


def flatten(value: Any, name: str) -> dict[str, NDArray[Any]]:
    if not is_dataclass(value):
        return {name: np.asarray(value)}
    return {
        key: array
        for field in fields(value)
        for key, array in flatten(getattr(value, field.name), f"{name}.{field.name}").items()
    }


def restore(kind: Any, arrays: Mapping[str, NDArray[Any]], name: str) -> Any:
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return arrays[name].item() if kind in (int, float, str) else arrays[name]
    hints = get_type_hints(kind).items()
    return kind(**{field: restore(hint, arrays, f"{name}.{field}") for field, hint in hints})
