from django.apps import AppConfig


class GradeserverConfig(AppConfig):
    name = "gradeserver"

    def ready(self) -> None:
        from gradeserver.celery import app

        # Celery's current app belongs to one thread, and requests are served by many.
        app.set_default()
