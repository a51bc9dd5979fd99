from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from gradeserver.database.restore import restore


class Command(BaseCommand):
    help = "Put a backup in place, in SQLite or PostgreSQL. The site may keep running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a file that `gradeserver backup` wrote")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="replace what this installation holds, after backing that up to its data folder",
        )

    def handle(self, path: Path, replace: bool, **options: Any) -> None:
        if earlier := restore(path, replace):
            self.stdout.write(f"What was here before is kept as {earlier}")
        self.stdout.write(f"Restored {path}. Everyone signs in again.")
