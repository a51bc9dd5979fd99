"""List the errors of spelling, punctuation and grammar in essays, with their fixes."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli import reading
from lsa_core.cli.output import add_table_output, check_destination, tell, write_table
from lsa_core.cli.progress_bar import progress_bar
from lsa_core.files.found import FoundEssay
from lsa_core.files.tables.spreadsheets import Cell

if TYPE_CHECKING:
    from lsa_core.proofreading.correction import Correction

HEADER = ("id", "name", "start", "end", "kind", "written", "suggestion", "message", "context")
# Characters to each side of an error.
CONTEXT = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a table, documents, a folder or a ZIP"
    )
    add_table_output(parser)
    reading.add_sources(parser)
    reading.add_language(parser)
    parser.add_argument(
        "--spelling-only",
        action="store_true",
        help="check English without the model that 'lsa download' fetches",
    )
    reading.add_columns(parser, reading.UNGRADED_ROLES)


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.proofreading.proofreader import proofread
    from lsa_core.text.language import LANGUAGES, detect_language

    check_destination(arguments.out, [*arguments.paths, *arguments.domain, arguments.prompt])
    batch = reading.read(arguments.paths, reading.named_columns(arguments, reading.UNGRADED_ROLES))
    prompt, domain_texts, unread = reading.sources(arguments)
    texts = [essay.text for essay in batch.essays]
    language = arguments.language or detect_language(texts)
    with progress_bar() as progress:
        found = proofread(
            texts,
            language=language,
            prompt=prompt,
            domain_texts=domain_texts,
            grammar=not arguments.spelling_only,
            progress=progress,
        )
    pairs = zip(batch.essays, found, strict=True)
    write_table(
        [HEADER, *(_row(essay, each) for essay, own in pairs for each in own)], arguments.out
    )

    kinds = Counter(each.kind.label.lower() for own in found for each in own)
    counts = "; ".join(f"{kind} {count:,}" for kind, count in kinds.most_common())
    tell([f"Marked: {counts}." if kinds else "Nothing was marked, but not every error is found."])
    if language != "en":
        tell([f"In {LANGUAGES[language]}, only the spelling is checked."])
    if problems := batch.problems + unread:
        tell([reading.listed("These could not be read:", problems)])


def _row(essay: FoundEssay, found: "Correction") -> list[Cell]:
    text, start, end = essay.text, found.start, found.end
    suggestion = " / ".join(each or "(leave it out)" for each in found.suggestions)
    context = (
        f"{text[max(start - CONTEXT, 0) : start]}[{text[start:end]}]{text[end : end + CONTEXT]}"
    )
    return [
        *(essay.id, essay.name, start, end, found.kind.value, text[start:end], suggestion),
        *(found.message, " ".join(context.split())),
    ]
