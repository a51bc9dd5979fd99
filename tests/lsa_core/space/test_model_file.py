from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_core import InputError, model_file
from lsa_core.model_file import flatten, read_model, restore, stored, write_model

HEADER, ARRAYS = {"name": "José"}, {"values": np.arange(5.0)}


def saved():
    file = BytesIO()
    write_model(file, "space", HEADER, ARRAYS)
    return file.getvalue()


@settings(max_examples=300)
@given(st.integers(0, len(saved()) - 1), st.integers(1, 255), st.booleans())
def test_a_damaged_file_is_refused_or_read_right(place, change, cut):
    data = bytearray(saved())
    data[place] ^= change
    try:
        header, arrays = read_model(BytesIO(data[:place] if cut else data), "space")
        values = arrays["values"]
    except InputError:
        return
    assert (header, values.tolist()) == (HEADER, [0, 1, 2, 3, 4])


def test_nothing_is_unpickled():
    file = BytesIO()
    with np.load(BytesIO(saved())) as honest:
        np.savez(file, **honest, more=np.array([{}], dtype=object))
    with pytest.raises(InputError, match="damaged"):
        read_model(BytesIO(file.getvalue()), "space")


def test_the_refusal_names_another_kind_a_newer_format_or_a_missing_file(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="holds a saved space, but a scorer"):
        read_model(BytesIO(saved()), "scorer")
    with pytest.raises(InputError, match="absent cannot be read"):
        read_model(tmp_path / "absent", "space")
    data = saved()
    monkeypatch.setattr(model_file, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="newer"):
        read_model(BytesIO(data), "space")


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "model.npz"
    write_model(path, "space", HEADER, ARRAYS)
    with pytest.raises(ValueError, match="Object arrays"):
        write_model(path, "space", {}, {"values": np.array([{}], dtype=object)})
    assert read_model(path, "space")[0] == HEADER
    assert list(tmp_path.iterdir()) == [path]


def test_a_field_can_be_renamed_or_added_without_harm_to_files():
    @dataclass
    class Before:
        size: int = stored("size")

    @dataclass
    class After:
        length: int = stored("size")
        unit: str = stored("unit", missing="words")

    assert restore(After, flatten(Before(3), "essay"), "essay") == After(3, "words")
    assert restore(After, flatten(After(3, "lines"), "essay"), "essay") == After(3, "lines")
