"""Build a semantic space from any texts, for the commands below."""

import argparse
from pathlib import Path

from lsa_core.cli.output import check_destination, tell
from lsa_core.cli.progress_bar import progress_bar
from lsa_core.cli.reading import add_language
from lsa_core.cli.space import options, sources
from lsa_core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources.add_paths(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="SPACE", help="an .npz file")
    parser.add_argument(
        "--dimensions",
        type=options.positive,
        metavar="N",
        help="the most to keep (default: 300, or 1000 for translations)",
    )
    parser.add_argument(
        "--translations",
        nargs="+",
        metavar="HEADER",
        help="the columns of a table that hold each row's text in different languages",
    )
    add_language(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications import translation
    from lsa_core.applications.corpus import Corpus
    from lsa_core.space.semantic_space import SemanticSpace

    check_destination(arguments.out, arguments.paths)
    with progress_bar() as progress:
        progress("Reading the files", 0)
        if arguments.translations:
            rows = [row for path in arguments.paths for row in _cells(path, arguments.translations)]
            dimensions = arguments.dimensions or translation.DIMENSIONS
            corpus = translation.cross_language_corpus(rows, dimensions, progress)
        else:
            space = SemanticSpace(language=arguments.language, discount_common=True)
            space.dimensions = arguments.dimensions or space.dimensions
            corpus = Corpus.of_passages(sources.read_passages(arguments.paths), space, progress)
    corpus.save(arguments.out)
    words, dimensions = corpus.space.term_vectors_.shape
    sizes = f"{len(corpus.passages):,} passages, {words:,} words, {dimensions} dimensions"
    tell([f"Saved {arguments.out}: {sizes}."])


def _cells(path: Path, headers: list[str]) -> list[list[str]]:
    from lsa_core.files.tables.headers import column_named

    table = sources.read_table(path)
    columns = []
    for header in headers:
        if (column := column_named(table.header, header)) is None:
            raise InputError(
                f"{table.name} has no column named '{header}'. "
                f"Its columns are: {', '.join(table.header)}."
            )
        columns.append(column)
    return [[row[column] for column in columns] for row in table.rows]
