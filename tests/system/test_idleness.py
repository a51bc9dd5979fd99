"""An idle installation gives back its memory, and is no less ready for it."""

import requests

from tests.grading import factories
from tests.harness.installation import PARTS, Installation
from tests.harness.waiting import wait_until


def test_a_visit_rouses_every_process_and_each_starts_afresh_once_idle(tmp_path):
    # Starting has asked /readyz many times, and so does the wait below.
    with Installation(tmp_path, GRADESERVER_IDLE_SECONDS="1") as site:
        assert "gave back" not in site.log
        assert requests.get(f"{site.url}/sign-in/").status_code == 200

        def all_gave_back():
            assert requests.get(f"{site.url}/readyz").status_code == 200
            return all(f"An idle {name} gave back its memory" in site.log for name in PARTS)

        wait_until(all_gave_back, "every process to start afresh")
        essay = site.call(lambda: factories.make_essay(factories.make_assignment()))
        wait_until(lambda: site.call(_is_proofread, essay), "the essay to be proofread")
        # Before the stop, which may catch a process in the middle of starting afresh.
        assert "ended with code" not in site.log
        assert "Traceback" not in site.log


def _is_proofread(essay):
    essay.refresh_from_db()
    return hasattr(essay, "proofreading")
