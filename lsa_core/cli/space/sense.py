"""Say what a word means in one sentence."""

import argparse

from lsa_core.cli.output import add_table_output, check_destination, write_table
from lsa_core.cli.space import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    parser.add_argument("word", metavar="WORD")
    parser.add_argument("sentence", metavar="SENTENCE")
    parser.add_argument(
        "--senses", nargs="+", metavar="TEXT", help="choose among these descriptions of the word"
    )
    options.add_count(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.senses import sense_scores, sense_words

    check_destination(arguments.out, [arguments.space])
    space, word, sentence = options.load_space(arguments), arguments.word, arguments.sentence
    if not arguments.senses:
        options.write_words(sense_words(space, word, sentence, arguments.count), arguments.out)
        return
    scores = sense_scores(space, word, sentence, arguments.senses)
    rows = [[arguments.senses[i], options.rounded(scores[i])] for i in (-scores).argsort()]
    write_table([["sense", "cosine"], *rows], arguments.out)
