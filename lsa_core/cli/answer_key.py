"""A document of key points, as every command that takes one reads it."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lsa_core.key_points.points import Wordings

FORM = (
    "The key has a point on each line. Part other wordings with |, and end a line with its "
    "worth if that is not 1, as in [2], or [-1] for a misconception."
)
_WORTH = re.compile(r"\s*\[([-−+]?\d+(?:[.,]\d+)?)(?: marks?)?\]$")


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--key", type=Path, metavar="FILE", help=f"what earns marks. {FORM}")


def options(path: Path | None) -> dict[str, Any]:
    """Arguments for `EssayScorer.fit` and `pick_essays`."""
    from lsa_core.files.documents.reading import read_document
    from lsa_core.key_points.marking import Scheme

    if path is None:
        return {}
    points, worths = parse(read_document(path.name, path.read_bytes()).text)
    return {"key_points": points, "scheme": Scheme(worths)}


def parse(key: str) -> tuple[list["Wordings"], list[float]]:
    """The points, and their worths."""
    from lsa_core.key_points.points import as_points

    lines = [line.strip() for line in key.splitlines() if line.strip()]
    return as_points([_WORTH.sub("", line).split("|") for line in lines]), list(map(_worth, lines))


def _worth(line: str) -> float:
    found = _WORTH.search(line)
    return float(found[1].replace("−", "-").replace(",", ".")) if found else 1
