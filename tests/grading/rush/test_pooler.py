"""Behind a pooler, each transaction may get another session, so nothing may be left in one."""

import pytest
from django.db import connection

from gradeserver.database import upgrade
from grading.models import Assignment
from grading.models.compiled import CompiledQuery
from tests.grading.factories import make_assignment

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no sessions"),
]


@CompiledQuery
def by_id(pk):
    return Assignment.objects.filter(pk=pk)


def count(rows):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM {rows}")
        return cursor.fetchone()[0]


@pytest.mark.parametrize("pooled", [False, True])
def test_statements_and_cursors_outlive_a_transaction_only_on_a_direct_connection(
    pooled, monkeypatch, request
):
    assignment = make_assignment()
    if pooled:
        monkeypatch.setattr("psycopg.ConnectionInfo.backend_pid", -1)
    connection.close()
    request.addfinalizer(connection.close)
    for each in Assignment.objects.iterator():
        assert [by_id.first(each.pk) for _ in range(3)] == [assignment] * 3
        left = count("pg_prepared_statements"), count("pg_cursors WHERE is_holdable")
    assert left == ((0, 0) if pooled else (1, 1))


def test_the_schemas_lock_is_not_kept_by_the_session_that_migrates():
    here = "pg_locks JOIN pg_database d ON d.oid = database AND datname = current_database()"
    with upgrade.one_at_a_time():
        assert count(f"{here} WHERE locktype = 'advisory' AND pid != pg_backend_pid()") == 1
    with upgrade.one_at_a_time():
        assert count(f"{here} WHERE locktype = 'advisory' AND pid = pg_backend_pid()") == 0
