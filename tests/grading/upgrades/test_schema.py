"""A new or restored database is made in one step, and an upgraded one by every migration."""

import re

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from gradeserver.database import upgrade

pytestmark = pytest.mark.django_db(transaction=True)

DEFINITIONS = {
    "sqlite": "SELECT tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL",
    "postgresql": """
        SELECT tablename::text, regexp_replace(indexdef, 'INDEX \\S+', 'INDEX')
        FROM pg_indexes WHERE schemaname = 'public'
        UNION ALL
        SELECT conrelid::regclass::text, pg_get_constraintdef(oid)
        FROM pg_constraint WHERE connamespace = 'public'::regnamespace
        UNION ALL
        SELECT table_name::text, concat_ws(
            ' ', column_name, data_type, character_maximum_length, is_nullable, column_default,
            is_identity, collation_name, generation_expression
        )
        FROM information_schema.columns WHERE table_schema = 'public'
    """,
}


def made_by(making):
    """All that an empty database holds afterwards, apart from the order of its columns."""
    with connection.schema_editor() as editor:
        for model in [*apps.get_models(), MigrationRecorder.Migration]:
            editor.delete_model(model)
    making()
    with connection.cursor() as cursor:
        cursor.execute(DEFINITIONS[connection.vendor])
        definitions = cursor.fetchall()
    return {
        "parts": {(table, part) for table, sql in definitions for part in parts_of(sql)},
        "rows": {model: model._base_manager.count() for model in apps.get_models()},
        "migrations": set(MigrationRecorder(connection).applied_migrations()),
    }


def parts_of(sql):
    if table := re.fullmatch(r"CREATE TABLE [^(]+\((.*)\)", sql):
        return table[1].split(", ")
    return [sql]


def test_a_new_database_is_the_same_as_one_that_went_through_every_migration():
    """A migration that adds rows, or runs SQL of its own, would be skipped on a new one."""
    new = made_by(upgrade.bring_up_to_date)
    migrated = made_by(lambda: call_command("migrate", verbosity=0))
    assert new["parts"] == migrated["parts"]
    assert new == migrated
