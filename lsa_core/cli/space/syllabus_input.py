"""Essays, and the domain texts that they are held against."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli import reading
from lsa_core.cli.output import check_destination, tell
from lsa_core.cli.space import sources
from lsa_core.files.found import FoundEssay

if TYPE_CHECKING:
    from lsa_core.applications.feedback import Syllabus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="ESSAYS",
        help="a table, documents, a folder or a ZIP",
    )
    parser.add_argument(
        "--domain", nargs="+", required=True, type=Path, metavar="PATH", help="the domain texts"
    )
    reading.add_columns(parser, reading.UNGRADED_ROLES)


def read(arguments: argparse.Namespace) -> tuple["Syllabus", list[FoundEssay]]:
    from lsa_core.applications.feedback import Syllabus

    check_destination(arguments.out, [*arguments.paths, *arguments.domain])
    batch = reading.read(arguments.paths, reading.named_columns(arguments, reading.UNGRADED_ROLES))
    if batch.problems:
        tell([reading.listed("Left out:", batch.problems)])
    return Syllabus.build(sources.read_documents(arguments.domain)), batch.essays
