"""Show synonym accuracy growing as more text is read."""

import argparse
from pathlib import Path

from lsa_core.cli.output import add_table_output, check_destination, tell, write_table
from lsa_core.cli.progress_bar import progress_bar
from lsa_core.cli.space import options, questions, sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help=questions.HELP)
    sources.add_paths(parser)
    options.add_plot(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.growth import vocabulary_growth

    for path in (arguments.out, arguments.plot):
        check_destination(path, [arguments.table, *arguments.paths])
    test = questions.read_questions(arguments.table)
    passages = [passage.with_heading for passage in sources.read_passages(arguments.paths)]
    with progress_bar() as progress:
        growth = vocabulary_growth(passages, test, progress=progress)
    if arguments.plot:
        arguments.plot.write_text(growth.svg(), encoding="utf-8")
    rows = zip(growth.words_read, map(options.rounded, growth.accuracies), strict=True)
    write_table([["words read", "accuracy"], *rows], arguments.out)
    if growth.indirect_share is None:
        tell(["Reading more brought no gain."])
    else:
        tell([f"{growth.indirect_share:.0%} of the gain came without meeting the word again."])
