"""The options that say how to read essays, and what to do about those that cannot be read."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli.output import tell
from lsa_core.cli.progress_bar import progress_bar
from lsa_core.errors import InputError
from lsa_core.files.found import Batch, Problem

if TYPE_CHECKING:
    from lsa_core.scale import Scale, Trait

MOST_PROBLEMS_SHOWN = 20
COLUMNS = {
    "essay": "the essays",
    "id": "the ids",
    "name": "the students' names",
    "file": "the names of documents that hold the essays",
    "grade": "the grades",
    "second_grade": "a second person's grades",
    "group": "the groups to compare for fairness",
}
UNGRADED_ROLES = ("essay", "id", "name", "file")


def add_columns(parser: argparse.ArgumentParser, roles: Sequence[str]) -> None:
    group = parser.add_argument_group("columns of a table, where their headers do not tell")
    for role in roles:
        group.add_argument(
            f"--{role.replace('_', '-')}-column", metavar="HEADER", help=COLUMNS[role]
        )


def add_scale(parser: argparse.ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "--scale",
        required=required,
        help="its ends, as in 0-4, or its labels from the lowest up, as in F,D,C,B,A",
    )
    parser.add_argument("--step", type=float, default=1, help="0.5 for half points (default: 1)")


def add_paths(parser: argparse.ArgumentParser, option: str, what: str) -> None:
    parser.add_argument(
        option, nargs="+", action="extend", type=Path, default=[], metavar="PATH", help=what
    )


def add_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prompt", type=Path, metavar="FILE", help="the question that was set")
    add_paths(parser, "--domain", "texts on the subject, such as a chapter")


def sources(arguments: argparse.Namespace) -> tuple[str, list[str], list[Problem]]:
    """The prompt, the domain texts, and those of them that could not be read."""
    from lsa_core.files.documents.reading import read_document
    from lsa_core.files.uploads.paths import read_domain_texts

    path = arguments.prompt
    prompt = read_document(path.name, path.read_bytes()).text if path else ""
    named, unread = read_domain_texts(arguments.domain) if arguments.domain else ([], [])
    return prompt, [text for _, text in named], unread


def add_method(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        choices=("full", "neural", "classic"),
        default="full",
        help="neural sees errors in English, and needs 'lsa download' (default: full)",
    )


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language", type=_language, metavar="CODE", help="such as en or de (default: detected)"
    )


def _language(given: str) -> str:
    from lsa_core.text.language import LANGUAGES

    for code, name in LANGUAGES.items():
        if given.casefold() in (code, name.casefold()):
            return code
    raise argparse.ArgumentTypeError(f"'{given}' is not one of {', '.join(sorted(LANGUAGES))}")


def named_columns(arguments: argparse.Namespace, roles: Sequence[str]) -> dict[str, str]:
    return {role: header for role in roles if (header := getattr(arguments, f"{role}_column"))}


def read(
    paths: Sequence[Path],
    columns: dict[str, str],
    scale: "Scale | None" = None,
    traits: Sequence["Trait"] = (),
) -> Batch:
    from lsa_core.files.uploads.paths import read_essays

    with progress_bar() as progress:
        batch = read_essays(paths, scale, traits, columns, progress)
    tell(batch.notes)
    if not batch.essays:
        raise InputError(listed("No essay could be read.", batch.problems))
    return batch


def listed(heading: str, problems: Sequence[Problem]) -> str:
    lines = [heading, *(f"  {problem}" for problem in problems[:MOST_PROBLEMS_SHOWN])]
    if len(problems) > MOST_PROBLEMS_SHOWN:
        lines.append(f"  and {len(problems) - MOST_PROBLEMS_SHOWN:,} more")
    return "\n".join(lines)
