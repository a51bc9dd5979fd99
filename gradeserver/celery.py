from celery import Celery

app = Celery("gradeserver", include=["grading.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
