"""Learn from graded essays, and save the model."""

import argparse
from pathlib import Path

from lsa_core.cli import fitting
from lsa_core.cli.output import check_destination, tell
from lsa_core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="a .npz file")
    fitting.add_arguments(parser)
    parser.add_argument(
        "--no-report", action="store_true", help="skip cross-validation and the verdict"
    )


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.cli.report_text import summary
    from lsa_core.evaluation.saved_report import save_with_report

    check_destination(arguments.out, fitting.inputs(arguments))
    fitted = fitting.fit(arguments)
    report = None
    if not arguments.no_report:
        try:
            report = fitting.report_on(fitted)
        except InputError as untestable:
            tell([untestable])
    if report:
        save_with_report(fitted.scorer, report, arguments.out)
    else:
        fitted.scorer.save(arguments.out)
    others = f" and {len(fitted.ungraded):,} ungraded" if fitted.ungraded else ""
    print(f"Saved {arguments.out}, trained on {len(fitted.graded):,} graded essays{others}.")
    if report:
        print(summary(report))
