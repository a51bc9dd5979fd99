"""The encoder in a real installation."""

import psutil
import pytest

from tests.grading import factories
from tests.harness.classroom import Classroom, shuffled_samples
from tests.harness.installation import PARTS, Installation
from tests.harness.waiting import wait_until


@pytest.fixture(scope="module")
def room(pretrained, tmp_path_factory):
    quick = {"GRADESERVER_JOB_LEASE_SECONDS": "3", "GRADESERVER_NEURAL": "true"}
    with Installation(tmp_path_factory.mktemp("neural"), **quick) as site:
        room = Classroom(site, students=4, examples=factories.sample_rows()[:12])
        room.hand_in(room.students[0], factories.sample_rows()[-1]["text"])
        room.settle()
        yield room


def has_encoder(process):
    return any("onnxruntime" in part.path for part in process.memory_maps())


def test_only_a_workers_child_loads_the_encoder_and_it_has_no_connection(room):
    assert room.model().settings["method"] == "neural"
    assert not any(has_encoder(room.site.process(name)) for name in PARTS)
    # The engine's libraries would add half to each web process's memory.
    loaded = [part.path for part in room.site.process(PARTS[0]).memory_maps()]
    assert not [path for path in loaded if "/sklearn/" in path or "/scipy/" in path]
    [reader] = room.site.process("scoring worker").children()
    assert has_encoder(reader)
    assert reader.net_connections("inet") == []


def test_no_essay_is_lost_when_a_reader_or_its_worker_is_killed(room):
    texts, worker = shuffled_samples(), room.site.process("scoring worker")
    worker.children()[0].kill()
    room.hand_in(room.students[1], next(texts))
    assert room.losses() == []

    [reader] = worker.children()
    room.hand_in(room.students[2], next(texts))
    worker.kill()
    assert room.losses() == []
    wait_until(lambda: not reader.is_running() or reader.status() == psutil.STATUS_ZOMBIE)
