"""The `lsa` command.

Each subcommand is a module with a one-line docstring, `add_arguments(parser)` and
`run(arguments)`. It imports the engine inside `run`, so that `lsa --help` loads none of it.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from lsa_core.errors import InputError

SUBCOMMANDS = (
    "train",
    "score",
    "evaluate",
    "pick",
    "points",
    "proofread",
    "download",
    "space.coverage",
    "space.readings",
    "space.build",
    "space.search",
    "space.recommend",
    "space.near",
    "space.compare",
    "space.analogy",
    "space.sense",
    "space.map",
    "space.quiz",
    "space.coherence",
    "space.dimensions",
    "space.growth",
)

REFUSED = 1
INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lsa",
        description="Score essays the way you grade them.",
        epilog="Run 'lsa COMMAND --help' for a command's options.",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for path in SUBCOMMANDS:
        module, name = import_module(f"{__name__}.{path}"), path.rpartition(".")[2]
        subparser = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    # On Windows, output to a file or a pipe would be in a code page that lacks most letters.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"lsa: {error}", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:
        # The reader, such as `head`, has enough. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return REFUSED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"lsa: {place}{error.strerror or error}.", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
