"""A is to B as C is to what?"""

import argparse

from lsa_core.cli.output import add_table_output, check_destination
from lsa_core.cli.space import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    for name in "abc":
        parser.add_argument(name, metavar=name.upper())
    options.add_count(parser, 5)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.similarity import analogy

    check_destination(arguments.out, [arguments.space])
    space = options.load_space(arguments)
    words = analogy(space, arguments.a, arguments.b, arguments.c, arguments.count)
    options.write_words(words, arguments.out)
