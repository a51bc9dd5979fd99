"""Making an empty database's tables in one step."""

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from gradeserver.database import tables


def create(migrations: list[tables.Migration]) -> None:
    """The tables as these migrations leave them, with those and all before them marked as applied.

    Applying them one by one rebuilds the tables again and again, for many seconds, and with no rows
    to change it comes to the same.
    """
    graph = MigrationLoader(None).graph
    history = dict.fromkeys(key for last in migrations for key in graph.forwards_plan(last))
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for table in tables.tables_after(migrations):
            # A table that only links two others is made with the one that names it.
            if not table._meta.auto_created:
                editor.create_model(table)
        for app, name in history:
            recorder.record_applied(app, name)
