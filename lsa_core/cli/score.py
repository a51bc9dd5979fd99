"""Score essays with a saved model, and write a table of the results."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli import reading
from lsa_core.cli.output import add_table_output, check_destination, mark_cell, tell, write_table
from lsa_core.cli.progress_bar import progress_bar
from lsa_core.files.found import Batch, FoundEssay
from lsa_core.files.tables.spreadsheets import Cell
from lsa_core.screening.flags import Reason

if TYPE_CHECKING:
    from lsa_core.scoring.assessment import Assessment
    from lsa_core.scoring.scorer import EssayScorer

BATCH = 500
HEADER = ("id", "score", "held", "low", "high", "classic", "words", "name", "notes")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="from 'lsa train'")
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a table, documents, a folder or a ZIP"
    )
    add_table_output(parser)
    parser.add_argument(
        "--same-students",
        action="store_true",
        help="the ids are those used in training, so a student's own earlier essay is no copy",
    )
    reading.add_columns(parser, reading.UNGRADED_ROLES)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.cli.report_text import caution
    from lsa_core.evaluation.saved_report import saved_report
    from lsa_core.scoring.scorer import EssayScorer

    check_destination(arguments.out, [arguments.model, *arguments.paths])
    scorer = EssayScorer.load(arguments.model)
    batch = reading.read(arguments.paths, reading.named_columns(arguments, reading.UNGRADED_ROLES))
    found = _assess(scorer, batch.essays, arguments.same_students)
    rows = _rows(batch, found, scorer)
    header = [*HEADER, *(_trait_column(trait.name) for trait in scorer.traits)]
    points = scorer.key_.points if scorer.key_ else []
    header += [_point_column(number, point[0]) for number, point in enumerate(points, 1)]
    write_table([header, *([row.get(name) for name in header] for row in rows)], arguments.out)
    if batch.problems:
        tell([reading.listed("These have no score:", batch.problems)])
    if held := sum(row["held"] == "true" for row in rows):
        tell([f"Held for a person to grade: {held:,} of {len(rows):,}. The notes column says why."])
    reasons = {flag.reason for each in found for flag in each.flags}
    if Reason.NEAR_COPY in reasons and not arguments.same_students:
        tell(["Some are like training essays. If the ids are the same, add --same-students."])
    if warning := caution(saved_report(arguments.model)):
        tell([warning])


def _assess(
    scorer: "EssayScorer", essays: list[FoundEssay], same_students: bool
) -> list["Assessment"]:
    found: list[Assessment] = []
    with progress_bar() as progress:
        for start in range(0, len(essays), BATCH):
            progress("Scoring", start / len(essays))
            some = essays[start : start + BATCH]
            authors = [essay.id for essay in some] if same_students else None
            found += scorer.assess([essay.text for essay in some], authors=authors)
    return found


def _rows(batch: Batch, found: list["Assessment"], scorer: "EssayScorer") -> list[dict[str, Cell]]:
    """A table's rows keep their order, so that the scores can be pasted beside them."""
    rows = [
        (essay.position, _row(essay, each, scorer) | author)
        for essay, each in zip(batch.essays, found, strict=True)
        # Each member of a group has a row, with the one essay's score.
        for author in ({}, *({"id": one.id, "name": one.name} for one in essay.partners))
    ]
    # A failure is never a score, and no student may drop out of the table unnoticed.
    rows += [
        (each.position, {"id": each.id or each.place, "held": "true", "notes": str(each)})
        for each in batch.problems
    ]
    return [row for _, row in sorted(rows, key=lambda pair: pair[0] or math.inf)]


def _trait_column(name: str) -> str:
    return f"{name} (trait)" if name in HEADER else name


def _point_column(number: int, wording: str) -> str:
    return f"effect of {number}. {wording}"


def _row(essay: FoundEssay, found: "Assessment", scorer: "EssayScorer") -> dict[str, Cell]:
    marks = {"score": found.score, "low": found.low, "high": found.high, "classic": found.classic}
    return {
        "id": essay.id,
        "held": "true" if found.held else "false",
        "words": found.word_count,
        "name": essay.name,
        "notes": " ".join(dict.fromkeys(flag.message for flag in found.flags)),
        **{name: mark_cell(mark, scorer.scale_) for name, mark in marks.items()},
        **{
            _trait_column(trait.name): mark_cell(found.traits[trait.name].score, trait.scale)
            for trait in scorer.traits
            if trait.name in found.traits
        },
        **{
            _point_column(number, each.point): round(each.effect, 2) + 0.0
            for number, each in enumerate(found.key_points, 1)
        },
    }
