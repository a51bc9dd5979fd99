"""What is done once, before the web server and the workers start."""

from django.conf import settings
from django.core.management import call_command

from gradeserver.database.upgrade import bring_up_to_date
from grading.services.people.accounts import first_administrator_path


def prepare(site: bool, demo: bool) -> None:
    bring_up_to_date()
    if demo:
        call_command("seed_demo")
    if site:
        print(f"\nGradeserver is at {settings.SITE_URL}/ and keeps its data in {settings.DATA_DIR}")
    if site and not demo and (path := first_administrator_path()):
        print(
            f"Open this one-time link to make the administrator:\n\n  {settings.SITE_URL}{path}\n"
        )
