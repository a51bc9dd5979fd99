"""Arguments that several of these subcommands take."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli.output import tell, write_table
from lsa_core.errors import InputError

if TYPE_CHECKING:
    from lsa_core.applications.corpus import Match
    from lsa_core.space.semantic_space import SemanticSpace


def positive(given: str) -> int:
    if not given.isdecimal() or int(given) < 1:
        raise argparse.ArgumentTypeError(f"'{given}' is not a whole number from 1")
    return int(given)


def add_space(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("space", type=Path, metavar="SPACE", help="a file made by 'lsa build'")


def load_space(arguments: argparse.Namespace) -> "SemanticSpace":
    from lsa_core.space.semantic_space import SemanticSpace

    return SemanticSpace.load(arguments.space)


def add_count(parser: argparse.ArgumentParser, default: int = 10) -> None:
    parser.add_argument(
        "--count", type=positive, default=default, metavar="N", help=f"(default: {default})"
    )


def add_plot(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plot", type=_picture, metavar="FILE", help="also draw it, as an .svg")


def _picture(given: str) -> Path:
    if Path(given).suffix.lower() != ".svg":
        raise argparse.ArgumentTypeError(f"'{given}' must end in .svg")
    return Path(given)


def rounded(value: float) -> float:
    # Adding zero turns −0.0 into 0.0.
    return round(float(value), 3) + 0.0


def write_words(words: Sequence[tuple[str, float]], path: Path | None) -> None:
    if not words:
        tell(["No word is near."])
    rows = [(word, rounded(cosine)) for word, cosine in words]
    write_table([["word", "cosine"], *rows], path)


def write_matches(matches: Sequence["Match"], path: Path | None) -> None:
    if not matches:
        raise InputError("Nothing matches: the words are not in the texts, or are too common.")
    rows = [(rounded(m.score), m.passage.title, m.passage.section, m.passage.text) for m in matches]
    write_table([["match", "title", "section", "text"], *rows], path)
