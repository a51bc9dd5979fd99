from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.utils import timezone

from gradeserver.database.backup import back_up


class Command(BaseCommand):
    help = "Write the database and every stored file to one ZIP. The site may keep running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a new file, or a folder to put a dated one in")

    def handle(self, path: Path, **options: Any) -> None:
        if path.is_dir():
            path /= f"gradeserver-{timezone.now():%Y%m%d-%H%M%S}.zip"
        for name in back_up(path):
            self.stderr.write(f"Left out {name}, which is no longer in storage.")
        self.stdout.write(f"Wrote {path}. It holds everyone's essays and grades: keep it private.")
