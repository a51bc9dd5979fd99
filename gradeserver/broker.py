"""The embedded broker: kombu's SQLAlchemy transport on a SQLite file, made cheap to poll."""

from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import sqlalchemy as kombu_sqlalchemy
from kombu.utils.json import dumps, loads
from sqlalchemy import URL, Engine, create_engine, event

OLDEST_MESSAGE = """
    SELECT message.id, payload FROM kombu_message AS message
    JOIN kombu_queue AS queue ON queue.id = queue_id
    WHERE queue.name = ? ORDER BY message.id LIMIT 1
"""
NEW_MESSAGE = """
    INSERT INTO kombu_message (payload, queue_id, visible, version)
    SELECT ?, id, 1, 1 FROM kombu_queue WHERE name = ?
"""


class Channel(kombu_sqlalchemy.Channel):
    def _engine_from_config(self) -> Engine:
        url = URL.create("sqlite", database=str(settings.BROKER_FILE))
        engine = create_engine(url, connect_args={"timeout": 1}, max_overflow=-1)
        event.listen(engine, "connect", _skip_waiting_for_the_disk)
        return engine

    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        """One statement, since a student waits for it. kombu's own makes a queue that is new."""
        engine, _ = self._open()
        with engine.begin() as connection:
            stored = connection.exec_driver_sql(NEW_MESSAGE, (dumps(payload), queue)).rowcount
        if not stored:
            super()._put(queue, payload, **options)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Unlike kombu's, takes no write lock to look, and keeps no row once it is delivered."""
        engine, _ = self._open()
        with engine.begin() as connection:
            if row := connection.exec_driver_sql(OLDEST_MESSAGE, (queue,)).first():
                delete = "DELETE FROM kombu_message WHERE id = ?"
                if connection.exec_driver_sql(delete, (row.id,)).rowcount:
                    return loads(row.payload)
        raise Empty


class Transport(kombu_sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.04


def _skip_waiting_for_the_disk(connection: Any, record: object) -> None:
    # A message lost in a power cut is sent again by the sweep.
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
