"""Give the similarity of each word or text with each other."""

import argparse
from pathlib import Path

from lsa_core.cli.output import add_table_output, check_destination, write_table
from lsa_core.cli.space import options, sources
from lsa_core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="a word, or a text in quotes")
    parser.add_argument(
        "--files", nargs="+", default=[], type=Path, metavar="PATH", help=sources.HELP
    )
    parser.add_argument(
        "--word", metavar="WORD", help="instead, say how much each text leads one to expect this"
    )
    options.add_plot(parser)
    add_table_output(parser)
    parser.epilog = "The last column is the mean with the others: the lowest is the odd one out."


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.plots import matrix_svg
    from lsa_core.applications.similarity import relatedness, similarity_matrix, word_in_text

    for path in (arguments.out, arguments.plot):
        check_destination(path, [arguments.space, *arguments.files])
    named = [(text, text) for text in arguments.texts]
    named += sources.read_documents(arguments.files) if arguments.files else []
    if len(named) < (1 if arguments.word else 2):
        raise InputError("Give at least two words or texts to compare.")
    if arguments.word and arguments.plot:
        raise InputError("--plot draws the similarity matrix, which --word does not give.")
    space = options.load_space(arguments)
    if arguments.word:
        fits = [[n, options.rounded(word_in_text(space, arguments.word, t))] for n, t in named]
        write_table([["text", arguments.word], *fits], arguments.out)
        return
    names, texts = zip(*named, strict=True)
    matrix = similarity_matrix(space, texts)
    rows = [
        [name, *map(options.rounded, [*cosines, mean])]
        for name, cosines, mean in zip(names, matrix, relatedness(space, texts), strict=True)
    ]
    if arguments.plot:
        arguments.plot.write_text(matrix_svg(names, matrix), encoding="utf-8")
    write_table([["text", *names, "relatedness"], *rows], arguments.out)
