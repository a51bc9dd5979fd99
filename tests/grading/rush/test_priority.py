import os
import sys

import pytest

from grading.services.base.child_process import ChildProcess


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness.")
def test_the_encoders_process_gives_way_to_pages():
    child = ChildProcess()
    try:
        assert child.call(os.nice, 0) == min(os.nice(0) + 5, 19)
    finally:
        child.stop()
