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


def wikipedia_paragraphs() -> list[str]:
    parts = sorted(path.name for path in (DATA / "wikipedia").glob("*.csv"))
    articles = (row["text"] for part in parts for row in rows(f"wikipedia/{part}"))
    return [line for article in articles for line in article.splitlines() if line.strip()]


def textbook_chapters() -> list[tuple[str, str]]:
    """Each chapter's number and text."""
    return [(str(n), text(f"openstax_psychology/chapters/{n:02}.txt")) for n in range(1, 17)]
