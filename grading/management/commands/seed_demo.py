from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from grading.models import User
from grading.services.demo import classes, seeding
from grading.services.modelling import downloading, reader
from grading.services.people import accounts
from lsa_core import InputError


class Command(BaseCommand):
    help = "Make the sample courses if they are not there, and print one-time links into them."

    def handle(self, **options: Any) -> None:
        self.stdout.write("Preparing the sample courses.")
        self.stdout.flush()
        if settings.NEURAL:
            downloading.report_if_present()
        try:
            seeding.seed()
        except InputError as failure:
            raise CommandError(failure) from None
        finally:
            reader.stop()
        self.stdout.write("They are ready. Their essays, exam and grades are model-written.\n\n")
        for role, username in (("instructor", classes.INSTRUCTOR), ("student", classes.STUDENT)):
            if user := User.objects.filter(username=username, is_active=True).first():
                link = settings.SITE_URL + accounts.sign_in_path(user)
                self.stdout.write(f"  Enter as the sample {role + ':':11} {link}")
        self.stdout.write(
            "\nThe first page says where to look.\n"
            "Each link works once, and each start prints new ones. "
            "To be both people at once, open one in a private window."
        )
