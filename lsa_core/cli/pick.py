"""Choose the essays to grade next: those that would teach a model most."""

import argparse
from pathlib import Path

from lsa_core.cli import answer_key, reading
from lsa_core.cli.output import add_table_output, check_destination, mark_cell, tell, write_table
from lsa_core.errors import InputError

ROLES = (*reading.UNGRADED_ROLES, "grade")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a table, documents, a folder or a ZIP"
    )
    parser.add_argument("--count", type=int, default=20, metavar="N", help="(default: 20)")
    reading.add_scale(parser, required=False)
    parser.add_argument(
        "--whole-class",
        action="store_true",
        help="list the other essays below the picked ones, so the table is ready for 'lsa train'",
    )
    add_table_output(parser)
    answer_key.add_option(parser)
    reading.add_method(parser)
    reading.add_language(parser)
    reading.add_columns(parser, ROLES)
    parser.epilog = "With --scale, rows that have a grade already count as graded."


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.scale import Scale
    from lsa_core.scoring.picking import pick_essays

    if arguments.count < 1:
        raise InputError("--count must be at least 1.")
    check_destination(arguments.out, [*arguments.paths, arguments.key])
    key = answer_key.options(arguments.key)
    scale = Scale.from_text(arguments.scale, arguments.step) if arguments.scale else None
    batch = reading.read(arguments.paths, reading.named_columns(arguments, ROLES), scale)
    if batch.has_grades and not scale:
        tell(["The table's grades are left out. To keep them and pick around them, add --scale."])
    if batch.problems:
        tell([reading.listed("Left out:", batch.problems)])
    graded = [essay for essay in batch.essays if essay.grade is not None]
    ungraded = [essay for essay in batch.essays if essay.grade is None]
    if not ungraded:
        raise InputError("Every essay has a grade already.")
    order = pick_essays(
        [essay.text for essay in ungraded],
        min(arguments.count, len(ungraded)),
        [essay.text for essay in graded],
        language=arguments.language,
        method=arguments.method,
        **key,
    )
    essays = [ungraded[index] for index in order]
    if arguments.whole_class:
        essays += [ungraded[i] for i in sorted(set(range(len(ungraded))) - set(order))] + graded
    rows = [
        [
            essay.id,
            rank if rank <= len(order) else None,
            essay.name,
            mark_cell(essay.grade, scale) if scale and essay.grade is not None else None,
            essay.text,
        ]
        for rank, essay in enumerate(essays, start=1)
    ]
    write_table([["id", "pick", "name", "grade", "essay"], *rows], arguments.out)
