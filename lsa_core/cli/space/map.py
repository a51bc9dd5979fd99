"""Lay words out on a line or a plane."""

import argparse

from lsa_core.cli.output import add_table_output, check_destination, write_table
from lsa_core.cli.space import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    parser.add_argument(
        "words", nargs="+", metavar="WORD", help="a single word is mapped with its neighbours"
    )
    parser.add_argument("--dimensions", type=int, choices=(1, 2), default=2, help="(default: 2)")
    options.add_plot(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.plots import map_svg
    from lsa_core.applications.word_maps import neighbourhood, word_map

    for path in (arguments.out, arguments.plot):
        check_destination(path, [arguments.space])
    space, given = options.load_space(arguments), arguments.words
    words = given if len(given) > 1 else neighbourhood(space, given[0])
    places = word_map(space, words, arguments.dimensions)
    if arguments.plot:
        accented = given if len(given) == 1 else []
        arguments.plot.write_text(map_svg(words, places, accented), encoding="utf-8")
    rows = [[word, *map(options.rounded, row)] for word, row in zip(words, places, strict=True)]
    write_table([["word", *"xy"[: arguments.dimensions]], *rows], arguments.out)
