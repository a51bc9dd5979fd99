"""From the options that `train` and `evaluate` share to a fitted scorer and its report."""

import argparse
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli import answer_key, reading
from lsa_core.cli.output import tell
from lsa_core.cli.progress_bar import progress_bar
from lsa_core.errors import InputError
from lsa_core.files.found import FoundEssay, Problem
from lsa_core.limits import FEWEST_GRADES

if TYPE_CHECKING:
    from lsa_core.evaluation.report import Report
    from lsa_core.scale import Scale, Trait
    from lsa_core.scoring.scorer import EssayScorer

TRAIT_FORM = "NAME[:SCALE[:WEIGHT[:STEP]]]"


@dataclass(frozen=True)
class Fitted:
    scorer: "EssayScorer"
    graded: list[FoundEssay]
    ungraded: list[FoundEssay]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "graded",
        nargs="+",
        type=Path,
        metavar="GRADED",
        help="a table of essays and grades, or a table of grades beside the documents",
    )
    reading.add_scale(parser, required=True)
    reading.add_sources(parser)
    answer_key.add_option(parser)
    reading.add_paths(
        parser, "--ungraded", "the class's other essays; rows with no grade count as these too"
    )
    reading.add_method(parser)
    parser.add_argument(
        "--trait",
        action="append",
        default=[],
        metavar=TRAIT_FORM,
        help="a rubric trait, graded in the column of that name, as in ideas:1-4:2; repeat it",
    )
    parser.add_argument(
        "--overall",
        choices=("graded", "total"),
        default="graded",
        help="graded by itself (default), or the traits' weighted total",
    )
    reading.add_language(parser)
    parser.add_argument(
        "--no-mechanics", action="store_true", help="leave spelling and mechanics out of the score"
    )
    parser.add_argument("--word-limit", type=int, metavar="N", help="later words do not count")
    parser.add_argument(
        "--skip-unreadable",
        action="store_true",
        help="go on without the rows and files that cannot be used",
    )
    reading.add_columns(parser, list(reading.COLUMNS))


def inputs(arguments: argparse.Namespace) -> list[Path | None]:
    return [
        *arguments.graded,
        *arguments.domain,
        *arguments.ungraded,
        arguments.prompt,
        arguments.key,
    ]


def fit(arguments: argparse.Namespace) -> Fitted:
    from lsa_core.scale import Scale

    scale = Scale.from_text(arguments.scale, arguments.step)
    traits = tuple(_trait(text, scale) for text in arguments.trait)
    if arguments.overall == "total" and not traits:
        raise InputError("--overall total needs the traits to add up. Name each with --trait.")
    if arguments.word_limit is not None and arguments.word_limit < 1:
        raise InputError("--word-limit must be at least 1.")
    key = answer_key.options(arguments.key)
    graded, ungraded, problems = _essays(arguments, scale, traits)
    prompt, domain_texts, unread = reading.sources(arguments)
    _check(problems + unread, arguments.skip_unreadable)

    from lsa_core.scoring.scorer import EssayScorer

    scorer = EssayScorer(
        scale=scale,
        method=arguments.method,
        traits=traits,
        overall=arguments.overall,
        language=arguments.language,
        mechanics=not arguments.no_mechanics,
        word_limit=arguments.word_limit,
    )
    by_trait = {t.name: [essay.traits.get(t.name, math.nan) for essay in graded] for t in traits}
    with progress_bar() as progress:
        scorer.fit(
            [essay.text for essay in graded],
            [essay.grade for essay in graded],
            domain_texts=domain_texts,
            prompt=prompt,
            ungraded=[essay.text for essay in ungraded],
            authors=[essay.id for essay in graded],
            trait_grades=by_trait or None,
            progress=progress,
            **key,
        )
    return Fitted(scorer, graded, ungraded)


def report_on(fitted: Fitted) -> "Report":
    from lsa_core.evaluation.cross_validation import evaluate

    graded = fitted.graded
    with progress_bar() as progress:
        return evaluate(
            fitted.scorer,
            second_grades=[math.nan if e.second_grade is None else e.second_grade for e in graded],
            groups=[essay.group for essay in graded],
            # A table does not say how its graded rows were chosen, so assume the worst.
            picked=[bool(fitted.ungraded)] * len(graded),
            progress=progress,
        )


def _trait(text: str, overall: "Scale") -> "Trait":
    from lsa_core.scale import Scale, Trait

    name, ends, weight, step, *rest = [*map(str.strip, text.split(":")), "", "", ""]
    try:
        numbers = float(weight or 1), float(step or (1 if ends else overall.step))
    except ValueError:
        numbers = None
    if not name or any(rest) or numbers is None:
        raise InputError(f"'{text}' is not a trait. Write {TRAIT_FORM}, as in ideas:1-4:2.")
    scale = Scale.from_text(ends, numbers[1]) if ends else replace(overall, step=numbers[1])
    return Trait(name, scale, numbers[0])


def _essays(
    arguments: argparse.Namespace, scale: "Scale", traits: Sequence["Trait"]
) -> tuple[list[FoundEssay], list[FoundEssay], list[Problem]]:
    from lsa_core.scale import weighted_total

    columns = reading.named_columns(arguments, list(reading.COLUMNS))
    batch = reading.read(arguments.graded, columns, scale, traits)
    for trait in traits:
        count = sum(trait.name in essay.traits for essay in batch.essays)
        if count < FEWEST_GRADES and not batch.problems:
            raise InputError(
                f"The trait '{trait.name}' needs at least {FEWEST_GRADES} grades, in a "
                f"column of that name, and has {count}."
            )
    graded: list[FoundEssay] = []
    ungraded: list[FoundEssay] = []
    for essay in batch.essays:
        if arguments.overall == "total" and (essay.traits or essay.grade is not None):
            try:
                essay = replace(essay, grade=weighted_total(traits, essay.traits, scale))
            except InputError as error:
                batch.problems.append(Problem(essay.place, str(error)))
                continue
        (ungraded if essay.grade is None else graded).append(essay)
    if arguments.ungraded:
        columns = reading.named_columns(arguments, reading.UNGRADED_ROLES)
        others = reading.read(arguments.ungraded, columns)
        known = {essay.text for essay in batch.essays}
        ungraded += [essay for essay in others.essays if essay.text not in known]
        batch.problems += others.problems
    return graded, ungraded, batch.problems


def _check(problems: Sequence[Problem], skip: bool) -> None:
    if problems and not skip:
        heading = "Some of the input cannot be used. Correct it, or add --skip-unreadable."
        raise InputError(reading.listed(heading, problems))
    if problems:
        tell([reading.listed("Left out:", problems)])
