"""Finding the programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest


def program(*names):
    """The first of these that is installed. With none, the test skips, or in CI fails."""
    # Debian keeps PostgreSQL's server programs off the PATH.
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    for name in names:
        if path := shutil.which(name, path=os.pathsep.join(folders)):
            return path
    return absent(f"{names[0]} is not installed")


def absent(reason):
    """Skip the test. In CI, where a skip would pass unnoticed, fail it."""
    give_up = pytest.fail if os.environ.get("GRADESERVER_REQUIRE_SERVICES") == "1" else pytest.skip
    return give_up(reason)
