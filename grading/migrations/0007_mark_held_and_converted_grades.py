"""Keep stored grades of held essays from the model, and say which grades a conversion made."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, OuterRef


def mark_grades(apps: Apps, schema_editor: object) -> None:
    grades = apps.get_model("grading", "Grade").objects
    grades.filter(essay__held=True, reason__in=("review", "request")).update(teaches=False)
    # A conversion took the old grades back at the very moment that it gave the new ones.
    replaced = grades.filter(essay=OuterRef("essay"), retracted_at=OuterRef("created_at"))
    grades.filter(Exists(replaced)).update(carried="converted")


class Migration(migrations.Migration):
    dependencies = [("grading", "0006_teaching_grades_and_engine_versions")]

    operations = [migrations.RunPython(mark_grades)]
