import runpy
import sys

import pytest

from tests.harness.installation import CHECKOUT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Start from a machine whose only Python is 3.15."""

    def install(name, version):
        (tmp_path / name).write_text(f"#!/bin/sh\necho Python {version}\n")
        (tmp_path / name).chmod(0o700)
        return str(tmp_path / name)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", install("python3", "3.15.0"))
    return install


def test_a_python_without_wheels_gives_way_to_one_with_them_or_is_named_as_the_cause(install):
    supported_python = runpy.run_path(str(CHECKOUT / "run"))["supported_python"]
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.14"):
        supported_python()
    install("python3.12", "3.12.4")
    assert supported_python() == ["python3.12"]
