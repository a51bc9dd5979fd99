"""Report how well a model of these essays agrees with grades that it has not seen."""

import argparse
import json

from lsa_core.cli import fitting
from lsa_core.cli.output import check_destination, mark_cell, table_path, write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    fitting.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument(
        "--scores",
        type=table_path,
        metavar="FILE",
        help="also write each essay's grade and cross-validated score, as .csv or .xlsx",
    )


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.cli.report_text import in_full

    check_destination(arguments.scores, fitting.inputs(arguments))
    fitted = fitting.fit(arguments)
    report, scale = fitting.report_on(fitted), fitted.scorer.scale_
    if arguments.scores:
        marks = zip(fitted.graded, report.grades, report.predictions, strict=True)
        rows = [[essay.id, *(mark_cell(mark, scale) for mark in pair)] for essay, *pair in marks]
        write_table([["id", "grade", "score"], *rows], arguments.scores)
    print(json.dumps(report.to_dict(), allow_nan=False) if arguments.json else in_full(report))
