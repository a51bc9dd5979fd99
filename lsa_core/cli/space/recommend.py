"""Find passages like a few texts that you liked."""

import argparse

from lsa_core.cli.output import add_table_output, check_destination
from lsa_core.cli.space import options, sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    sources.add_paths(parser)
    options.add_count(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.corpus import Corpus

    check_destination(arguments.out, [arguments.space, *arguments.paths])
    liked = [text for _, text in sources.read_documents(arguments.paths)]
    matches = Corpus.load(arguments.space).recommend(liked, arguments.count)
    options.write_matches(matches, arguments.out)
