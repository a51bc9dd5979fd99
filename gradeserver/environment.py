"""Strict readers of the environment: a mistyped value stops the start, and is never guessed at."""

import os
import re
from pathlib import Path
from zoneinfo import available_timezones

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def text(name: str, default: str = "") -> str:
    """An empty variable counts as unset, since that is what Compose passes for one."""
    return os.environ.get(name, "").strip() or default


def flag(name: str, default: bool = False) -> bool:
    value = text(name, str(default))
    if value.lower() not in FLAGS:
        raise ImproperlyConfigured(f"{name} is '{value}'. Set it to true or false.")
    return FLAGS[value.lower()]


def number(name: str, default: int, least: int = 0, most: int = 1_000_000) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not least <= int(value) <= most:
        raise ImproperlyConfigured(
            f"{name} is '{value}'. Set it to a whole number from {least} to {most}."
        )
    return int(value)


def url(name: str, *schemes: str) -> str:
    value = text(name)
    if value and not value.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        # The value is left out because it may hold a password.
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ImproperlyConfigured(f"{name} must start with {starts}")
    return value


def origin(name: str) -> str:
    value = url(name, "https", "http").rstrip("/").lower()
    if value and not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?", value):
        raise ImproperlyConfigured(
            f"{name} must be a host's address with no path, such as https://grades.example.edu"
        )
    # Browsers leave the usual port out of the origin that they send.
    return value.removesuffix(":443" if value.startswith("https:") else ":80")


def time_zone(name: str) -> str:
    value = text(name, "UTC")
    if value != "UTC" and value not in available_timezones():
        raise ImproperlyConfigured(f"{name} is '{value}'. Set it to a name such as Europe/Paris.")
    return value


def data_folder() -> Path:
    default = user_data_path("gradeserver", appauthor=False)
    return Path(text("GRADESERVER_DATA_DIR", str(default))).expanduser().resolve()
