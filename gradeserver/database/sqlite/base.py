"""Django's SQLite backend, with a fair wait for the one write lock.

The longer SQLite has waited, the less often it tries, down to ten times a second. In a rush a
newcomer then takes the lock ahead of those who have waited longest, again and again. Waiting in
short spells gives them all the same chance.
"""

import sqlite3
import time

from django.db import OperationalError
from django.db.backends.sqlite3 import base

SPELL_MILLISECONDS = 10


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        # The cursor must be closed. Left to the garbage collector, it could fall to the thread that
        # holds the lock, which would then wait for this connection while this one waits for it.
        with self.cursor() as cursor:
            [longest_wait] = self.connection.execute("PRAGMA busy_timeout").fetchone()
            deadline = time.monotonic() + longest_wait / 1000
            self.connection.execute(f"PRAGMA busy_timeout = {SPELL_MILLISECONDS}")
            try:
                while True:
                    try:
                        # A deferred transaction that starts to write fails instead of waiting.
                        cursor.execute("BEGIN IMMEDIATE")
                        return
                    except OperationalError as error:
                        if not _is_worth_waiting(error) or time.monotonic() > deadline:
                            raise
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {longest_wait}")


def _is_worth_waiting(error: OperationalError) -> bool:
    """Not if this connection is still reading rows that another has since changed."""
    code = getattr(error.__cause__, "sqlite_errorcode", 0)
    # The low byte of an extended result code is its primary one.
    return code & 0xFF == sqlite3.SQLITE_BUSY and code != sqlite3.SQLITE_BUSY_SNAPSHOT
