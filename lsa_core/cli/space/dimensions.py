"""Find how many dimensions some texts support, with no grades."""

import argparse

from lsa_core.cli.output import add_table_output, check_destination, tell, write_table
from lsa_core.cli.progress_bar import progress_bar
from lsa_core.cli.space import options, sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources.add_paths(parser)
    parser.add_argument(
        "--most", type=options.positive, default=300, metavar="N", help="(default: 300)"
    )
    options.add_plot(parser)
    add_table_output(parser)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications.dimensions import errors_svg, reconstruction_errors

    for path in (arguments.out, arguments.plot):
        check_destination(path, arguments.paths)
    passages = [passage.with_heading for passage in sources.read_passages(arguments.paths)]
    with progress_bar() as progress:
        errors = reconstruction_errors(passages, arguments.most, progress)
    if arguments.plot:
        arguments.plot.write_text(errors_svg(errors), encoding="utf-8")
    rows = enumerate(errors.round(5).tolist(), start=1)
    write_table([["dimensions", "error"], *rows], arguments.out)
    best = errors.argmin() + 1
    more = " It may fall further: raise --most." if best > 0.95 * arguments.most else ""
    tell([f"The error on held-out counts is least at {best}.{more}"])
