import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from grading.models import Course

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has one write lock."),
]


@pytest.fixture
def other_writer():
    path = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other
    connection.close()


def longest_wait():
    with connection.cursor() as cursor:
        return cursor.execute("PRAGMA busy_timeout").fetchone()[0]


def test_a_writer_keeps_asking_for_the_lock_until_it_is_free(other_writer):
    tries = []

    def free_at_the_fifth(execute, sql, *rest):
        tries.append(sql)
        if tries.count("BEGIN IMMEDIATE") == 5:
            other_writer.rollback()
        return execute(sql, *rest)

    with connection.execute_wrapper(free_at_the_fifth), transaction.atomic():
        Course.objects.create(title="Sample course")
    assert tries.count("BEGIN IMMEDIATE") == 5
    assert Course.objects.count() == 1
    assert longest_wait() == 60_000


def test_a_writer_gives_up_at_the_longest_wait(other_writer):
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout = 50")
    with pytest.raises(OperationalError, match="locked"), transaction.atomic():
        pass
    assert longest_wait() == 50


def test_a_wait_leaves_no_open_cursor_for_another_thread_to_collect(other_writer):
    cursors = []

    def free_at_the_second(execute, sql, parameters, many, context):
        cursors.append(context["cursor"].cursor)
        if len(cursors) == 2:
            other_writer.rollback()
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(free_at_the_second), transaction.atomic():
        pass
    assert len(cursors) == 2
    for cursor in cursors:
        with pytest.raises(sqlite3.ProgrammingError, match="closed cursor"):
            cursor.fetchone()


def test_a_writer_whose_unfinished_read_is_out_of_date_fails_without_waiting(other_writer):
    other_writer.execute("CREATE TABLE meanwhile (id)")
    other_writer.execute("DROP TABLE meanwhile")
    tries = []

    def count(execute, sql, *rest):
        tries.append(sql)
        assert len(tries) == 1
        return execute(sql, *rest)

    with connection.cursor() as reading:
        reading.execute("SELECT name FROM sqlite_master")
        other_writer.commit()
        failing = pytest.raises(OperationalError, match="locked")
        with connection.execute_wrapper(count), failing, transaction.atomic():
            pass
