"""Django's PostgreSQL backend, made safe behind a pooler such as PgBouncer.

A pooler may give each transaction to another of the server's sessions. So whatever outlives a
transaction, a prepared statement or a held cursor, is used only on a direct connection.
"""

from typing import Any

from django.db.backends.postgresql import base
from psycopg import Connection
from psycopg.pq import TransactionStatus


def is_pooled(connection: Connection[Any]) -> bool:
    """A pooler greets its client with a process id of its own making, and not the server's."""
    row = connection.execute("SELECT pg_backend_pid()", prepare=False).fetchone()
    return row != (connection.info.backend_pid,)


class DatabaseWrapper(base.DatabaseWrapper):
    pooled = False

    def init_connection_state(self) -> None:
        super().init_connection_state()
        self.pooled = is_pooled(self.connection)
        if self.pooled:
            self.connection.prepare_threshold = None

    def chunked_cursor(self) -> Any:
        self.ensure_connection()
        if self.pooled and self.connection.info.transaction_status == TransactionStatus.IDLE:
            return self.cursor()
        return super().chunked_cursor()
