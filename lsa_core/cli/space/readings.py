"""Choose the passages that each essay's writer should read next."""

import argparse

from lsa_core.cli.output import add_table_output, write_table
from lsa_core.cli.space import syllabus_input


def add_arguments(parser: argparse.ArgumentParser) -> None:
    syllabus_input.add_arguments(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    syllabus, essays = syllabus_input.read(arguments)
    rows = [
        [essay.id, passage.title, passage.section, passage.text]
        for essay in essays
        for passage in syllabus.review(essay.text)[1]
    ]
    write_table([["id", "title", "section", "text"], *rows], arguments.out)
