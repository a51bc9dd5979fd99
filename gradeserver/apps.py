from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate


class GradeserverConfig(AppConfig):
    name = "gradeserver"

    def ready(self) -> None:
        from gradeserver.celery import app
        from gradeserver.database.upgrade import copy_before_migrating

        # Celery's current app belongs to one thread, and requests are served by many.
        app.set_default()
        pre_migrate.connect(copy_before_migrating, apps.get_app_config("grading"))
