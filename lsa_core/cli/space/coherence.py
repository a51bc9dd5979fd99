"""Measure how well each text hangs together, and show where it jumps."""

import argparse

from lsa_core.cli.output import add_table_output, check_destination, write_table
from lsa_core.cli.space import options, sources
from lsa_core.files.tables.spreadsheets import Cell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    sources.add_paths(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.coherence import breaks, coherence

    check_destination(arguments.out, [arguments.space, *arguments.paths])
    space = options.load_space(arguments)
    rows: list[list[Cell]] = [
        [
            title,
            options.rounded(coherence(space, text)),
            "\n".join(text[jump.start : jump.end] for jump in breaks(space, text)),
        ]
        for title, text in sources.read_documents(arguments.paths)
    ]
    write_table([["id", "coherence", "breaks"], *rows], arguments.out)
