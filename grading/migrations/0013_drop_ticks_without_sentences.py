"""The first engine's ticks had no sentence and were often untrue. Workers make them again."""

from typing import Any

from django.db import migrations


def drop_ticks(apps: Any, schema_editor: Any) -> None:
    feedback = apps.get_model("grading", "Feedback").objects
    ids = list(feedback.values_list("pk", flat=True))
    for start in range(0, len(ids), 500):
        rows = list(feedback.filter(pk__in=ids[start : start + 500]))
        for row in rows:
            row.data = {"coverage": [], "readings": row.data["readings"]}
        feedback.bulk_update(rows, ["data"])


class Migration(migrations.Migration):
    dependencies = [("grading", "0012_dismissed_and_released_corrections")]

    operations = [migrations.RunPython(drop_ticks)]
