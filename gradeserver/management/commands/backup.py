from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.utils import timezone

from gradeserver.database.backup import back_up
from lsa_core import InputError


class Command(BaseCommand):
    help = "Write the database and every stored file to one ZIP. The site may keep running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a new file, or a folder to put a dated one in")

    def handle(self, path: Path, **options: Any) -> None:
        # A folder that is missing, perhaps unmounted, must not become a file of that name.
        if path.is_dir() or not path.suffix:
            path /= f"gradeserver-{timezone.now():%Y%m%d-%H%M%S}.zip"
        if lost := back_up(path):
            raise InputError(
                f"Wrote {path}, but without {len(lost):,} of the stored files, such as {lost[0]}, "
                "which storage does not have. Check that GRADESERVER_DATA_DIR and "
                "GRADESERVER_S3_BUCKET are the site's."
            )
        self.stdout.write(f"Wrote {path}. It holds everyone's essays and grades: keep it private.")
