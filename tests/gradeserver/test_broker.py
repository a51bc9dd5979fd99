import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from kombu import Connection

from gradeserver.broker import Transport


@pytest.fixture
def connect(tmp_path, settings, monkeypatch):
    settings.BROKER_FILE = tmp_path / "broker.sqlite3"
    monkeypatch.setattr(Transport.Channel, "_engines", {})
    return lambda: Connection("sqla://", transport=Transport)


def send(connect, queue, numbers):
    with connect() as connection, connection.SimpleQueue(queue) as messages:
        for number in numbers:
            messages.put(number)


def take_all(connect, queue):
    with connect() as connection, connection.SimpleQueue(queue, no_ack=True) as messages:
        return [message.payload for message in iter(lambda: messages.queue.get(True), None)]


def test_a_queue_gives_its_own_messages_in_order(connect):
    send(connect, "scoring", [1, 2, 3])
    send(connect, "training", [4])
    assert take_all(connect, "scoring") == [1, 2, 3]
    assert take_all(connect, "training") == [4]


def test_each_message_reaches_one_worker_and_leaves_no_row(connect, settings):
    send(connect, "scoring", range(60))
    with ThreadPoolExecutor(3) as pool:
        taken = pool.map(take_all, [connect] * 3, ["scoring"] * 3)
    assert sorted(number for share in taken for number in share) == list(range(60))
    with closing(sqlite3.connect(settings.BROKER_FILE)) as file:
        assert file.execute("SELECT count(*) FROM kombu_message").fetchone() == (0,)
