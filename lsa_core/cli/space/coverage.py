"""Show which sections of the domain texts each essay speaks of."""

import argparse

from lsa_core.cli.output import add_table_output, write_table
from lsa_core.cli.space import syllabus_input
from lsa_core.files.tables.spreadsheets import Cell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    syllabus_input.add_arguments(parser)
    add_table_output(parser)
    parser.epilog = "From 0.5 a section is covered, which means mentioned and never correct."


def run(arguments: argparse.Namespace) -> None:
    syllabus, essays = syllabus_input.read(arguments)
    rows: list[list[Cell]] = [
        [essay.id, *(section.strength for section in syllabus.review(essay.text)[0])]
        for essay in essays
    ]
    write_table([["id", *syllabus.titles], *rows], arguments.out)
