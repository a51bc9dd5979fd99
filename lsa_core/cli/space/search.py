"""Find the passages nearest in meaning to a query."""

import argparse
from pathlib import Path

from lsa_core.cli.output import add_table_output, check_destination
from lsa_core.cli.space import options, sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    parser.add_argument("query", metavar="QUERY")
    parser.add_argument(
        "--in",
        dest="paths",
        nargs="+",
        default=[],
        type=Path,
        metavar="PATH",
        help="search these, in any language of the space, and not the space's own passages",
    )
    options.add_count(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.corpus import Corpus, best_matches
    from lsa_core.applications.translation import match_unread

    check_destination(arguments.out, [arguments.space, *arguments.paths])
    if arguments.paths:
        space, passages = options.load_space(arguments), sources.read_passages(arguments.paths)
        scores = match_unread(space, [arguments.query], [p.with_heading for p in passages])
        matches = best_matches(passages, scores[0], arguments.count)
    else:
        matches = Corpus.load(arguments.space).search(arguments.query, arguments.count)
    options.write_matches(matches, arguments.out)
