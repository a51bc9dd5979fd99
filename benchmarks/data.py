"""The public data sets, which are read in place and are no part of the project."""

import csv
from pathlib import Path

DATA = Path(__file__).parent.parent.parent / "shared" / "data"

csv.field_size_limit(2**30)


def rows(name: str) -> list[dict[str, str]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def text(name: str) -> str:
    return (DATA / name).read_text(encoding="utf-8")
