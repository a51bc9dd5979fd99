from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from grading.models import User
from grading.services.people import accounts


class Command(BaseCommand):
    help = "Print a one-time link that sets an administrator's password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "username", nargs="?", help="an account to make an administrator, if it is not one"
        )

    def handle(self, username: str | None, **options: Any) -> None:
        if User._meta.db_table not in connection.introspection.table_names():
            raise CommandError(
                f"No site has been started with the data folder {settings.DATA_DIR}. Check that "
                "GRADESERVER_DATA_DIR and DATABASE_URL are the site's. For a new site, run `serve`."
            )
        if not username and (path := accounts.first_administrator_path()):
            self.stdout.write(f"Make the administrator at {settings.SITE_URL}{path}")
            return
        user = self._named(username) if username else self._only_administrator()
        path = accounts.recover_administrator(user)
        self.stdout.write(f"Set the password of {user.username} at {settings.SITE_URL}{path}")

    def _named(self, username: str) -> User:
        user = User.objects.filter(username=accounts.canonical(username)).first()
        if user is None:
            raise CommandError(f"No account is named {username}. Try again without a name.")
        return user

    def _only_administrator(self) -> User:
        administrators = User.objects.filter(is_superuser=True).order_by("username")
        if len(administrators) > 1:
            names = ", ".join(user.username for user in administrators)
            raise CommandError(f"There are several administrators. Name one of: {names}")
        return administrators[0]
