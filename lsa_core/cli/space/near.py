"""List the words nearest to a word or text."""

import argparse

from lsa_core.cli.output import add_table_output, check_destination
from lsa_core.cli.space import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    parser.add_argument("text", metavar="TEXT")
    options.add_count(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.similarity import nearest_words

    check_destination(arguments.out, [arguments.space])
    words = nearest_words(options.load_space(arguments), arguments.text, arguments.count)
    options.write_words(words, arguments.out)
