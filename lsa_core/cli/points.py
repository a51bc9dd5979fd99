"""Check answers against the points of an answer key, or propose points from a model answer."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli import answer_key, reading
from lsa_core.cli.output import add_table_output, check_destination, mark_cell, tell, write_table
from lsa_core.cli.progress_bar import progress_bar
from lsa_core.errors import InputError
from lsa_core.files.found import FoundEssay
from lsa_core.files.tables.spreadsheets import Cell

if TYPE_CHECKING:
    from lsa_core.key_points.checker import KeyPoints
    from lsa_core.key_points.points import Finding

ROLES = (*reading.UNGRADED_ROLES, "grade")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = answer_key.FORM
    parser.add_argument("key", type=Path, metavar="KEY", help="a document of key points")
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="a table, documents, a folder or a ZIP"
    )
    parser.add_argument(
        "--propose", action="store_true", help="KEY is a model answer: print points for it"
    )
    parser.add_argument("--any", type=int, metavar="N", help="only so many of the points count")
    reading.add_scale(parser, required=False)
    add_table_output(parser)
    reading.add_sources(parser)
    reading.add_language(parser)
    parser.add_argument(
        "--words-only", action="store_true", help="do without the model that 'lsa download' fetches"
    )
    reading.add_columns(parser, ROLES)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.files.documents.reading import read_document
    from lsa_core.key_points.proposing import propose_key

    if arguments.propose == bool(arguments.paths):
        raise InputError("Name the answers to check after the key, or else give --propose.")
    inputs = [arguments.key, *arguments.paths, *arguments.domain, arguments.prompt]
    check_destination(arguments.out, inputs)
    key = read_document(arguments.key.name, arguments.key.read_bytes()).text
    if not arguments.propose:
        _check(key, arguments)
    elif arguments.out:
        raise InputError("Proposed points go to standard output, so leave out --out.")
    else:
        for point in propose_key(key, arguments.language).points:
            print(point.text if point.worth == 1 else f"{point.text} [{point.worth:g}]")


def _check(key: str, arguments: argparse.Namespace) -> None:
    from lsa_core.key_points.checker import KeyPoints
    from lsa_core.key_points.marking import Scheme
    from lsa_core.scale import Scale

    points, worths = answer_key.parse(key)
    scheme = Scheme(worths, arguments.any)
    scale = Scale.from_text(arguments.scale, arguments.step) if arguments.scale else None
    batch = reading.read(arguments.paths, reading.named_columns(arguments, ROLES), scale)
    prompt, domain_texts, unread = reading.sources(arguments)
    checker = KeyPoints(
        points,
        prompt,
        scheme=scheme,
        scale=scale,
        language=arguments.language,
        neural=False if arguments.words_only else None,
        domain_texts=domain_texts,
    )
    texts = [essay.text for essay in batch.essays]
    with progress_bar() as progress:
        checker.fit(texts, grades=[essay.grade for essay in batch.essays], progress=progress)
    header = ["id", "name", "total"]
    for number, wordings in enumerate(points, 1):
        header += [f"{number}. {wordings[0]}", f"{number} probability", f"{number} sentence"]
    pairs = zip(batch.essays, checker.check(texts), strict=True)
    write_table([header, *(_row(*pair, checker) for pair in pairs)], arguments.out)
    tell(_notes(checker, arguments.words_only, batch.has_grades and not scale))
    if problems := batch.problems + unread:
        tell([reading.listed("These could not be read:", problems)])


def _row(essay: FoundEssay, findings: list["Finding"], checker: "KeyPoints") -> list[Cell]:
    total = checker.total(findings)
    row = [essay.id, essay.name, mark_cell(total, checker.scale) if checker.scale else total]
    for finding in findings:
        is_shown = finding.status != "missing" or finding.objection
        sentence = " ".join(essay.text[finding.start : finding.end].split()) if is_shown else ""
        row += [finding.status.value, round(finding.probability, 2), sentence]
    return row


def _notes(checker: "KeyPoints", words_only: bool, has_unread_grades: bool) -> list[str]:
    from lsa_core.key_points.proposing import advice
    from lsa_core.text.language import LANGUAGES

    notes = [
        f"Key point {number}: {said}"
        for number, wordings in enumerate(checker.points, 1)
        if (said := advice(wordings[0], checker.language_))
    ]
    if checker.language_ != "en":
        notes.append(f"In {LANGUAGES[checker.language_]}, only words are compared.")
    elif not checker.neural_ and not words_only:
        notes.append("Only words were compared. Run `lsa download` to have their meaning read.")
    if has_unread_grades:
        notes.append("Give --scale to have the table's grades teach it.")
    return notes
