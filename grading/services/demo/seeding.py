"""Making the whole demo."""

from django.db import transaction

from grading.models import User
from grading.services.demo import background, classes, essays, exam


@transaction.atomic
def seed() -> None:
    """Make all of it or none, and only once: what people change in the demo stays changed."""
    if User.objects.filter(username=classes.INSTRUCTOR).exists():
        return
    instructor = User.objects.create_user(
        classes.INSTRUCTOR, name="Sample Instructor", can_teach=True
    )
    essays.add_ungraded_class(instructor)
    essays.add_class_being_marked(instructor)
    exam.add(instructor, User.objects.get(username=classes.STUDENT))
    # The grades just given would otherwise start a training as soon as the demo opens.
    background.run_jobs()
