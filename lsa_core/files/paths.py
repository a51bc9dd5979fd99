"""Essays and domain texts from files and folders on this computer, for the `lsa` command."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from lsa_core.errors import InputError
from lsa_core.files.archives import Source, is_clutter
from lsa_core.files.batches import assemble
from lsa_core.files.columns import Columns, Role, column_named, guess_columns, trait_role
from lsa_core.files.contents import read_contents, read_titled_texts
from lsa_core.files.found import Batch, FoundEssay, Problem
from lsa_core.files.tables import Table, tables_to_read
from lsa_core.progress import Progress, silent
from lsa_core.scoring.scale import Scale, Trait


def read_essays(
    paths: Iterable[str | Path],
    scale: Scale | None = None,
    traits: Sequence[Trait] = (),
    columns: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> Batch:
    """Tables, documents, folders and archives, with each student's latest attempt.

    `columns` gives the header for a role or a trait, where the guess would be wrong.
    With no scale, grades are not read.
    """
    contents = read_contents(list(_sources(paths)), progress)
    names = [trait.name for trait in traits]
    tables = contents.tables
    if columns:
        # A workbook's other sheets need not have the named columns.
        fitting = [
            t
            for t in tables
            if all(column_named(t.header, h) is not None for h in columns.values())
        ]
        tables = fitting or tables
    else:
        tables = tables_to_read(tables)
    chosen = {
        table.name: _columns(table, names, columns or {}, scale is not None, bool(contents.pieces))
        for table in tables
    }
    found = assemble(contents, chosen, scale, traits)
    batch = Batch(problems=found.problems, notes=found.notes)
    batch.notes += [
        f"{table.name} was left out: it does not look like essays or grades."
        for table in contents.tables
        if table.name not in chosen
    ]
    for essay in _latest(found.essays, batch.notes):
        if essay.text:
            batch.essays.append(essay)
        else:
            message = essay.failure or "None of the documents is this student's essay."
            batch.problems.append(Problem(essay.place, message, essay.id))
    return batch


def read_domain_texts(paths: Iterable[str | Path]) -> tuple[list[tuple[str, str]], list[Problem]]:
    return read_titled_texts(list(_sources(paths)))


def _sources(paths: Iterable[str | Path]) -> Iterator[Source]:
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"There is no file or folder named {path}.")
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        named = {
            file.relative_to(path).as_posix() if path.is_dir() else file.name: file
            for file in files
            if file.is_file()
        }
        if path.is_dir():
            named = {
                n: file for n, file in named.items() if not is_clutter(n) and n != "index.html"
            }
        if not named:
            raise InputError(f"There are no files in {path}.")
        for name, file in named.items():
            yield Source(name, file.stat().st_size, partial(_open, file))


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _columns(
    table: Table, traits: list[str], named: Mapping[str, str], graded: bool, has_documents: bool
) -> Columns:
    listed = f"Its columns are: {', '.join(header[:40] for header in table.header[:30])}."
    given = {}
    for role, header in named.items():
        if (index := column_named(table.header, header)) is None:
            raise InputError(f"{table.name} has no column named '{header}'. {listed}")
        given[trait_role(role) if role in traits else role] = index
    guess = guess_columns(table.header, table.rows, traits, given)
    columns = guess.columns
    for role, rivals in guess.rivals.items():
        if graded or role != Role.GRADE:
            choices = " or ".join(f"'{table.header[index]}'" for index in rivals)
            raise InputError(
                f"{table.name}: The {role} could be in {choices}. Say which column it is."
            )
    if not table.rows:
        raise InputError(f"{table.name} has a header, but no rows below it.")
    if not (has_documents or columns.keys() & {Role.ESSAY, Role.FILE}):
        raise InputError(f"{table.name} has no essay column. Head one 'essay'. {listed}")
    if graded and not columns.keys() & {Role.GRADE, *map(trait_role, traits)}:
        raise InputError(f"{table.name} has no grade column. Head one 'grade'. {listed}")
    return columns


def _latest(essays: list[FoundEssay], notes: list[str]) -> list[FoundEssay]:
    last: dict[str, str] = {}
    for essay in essays:
        last[essay.id] = max(last.get(essay.id, ""), essay.attempt)
    latest = [essay for essay in essays if essay.attempt in ("", last[essay.id])]
    if len(latest) < len(essays):
        notes.append(f"Earlier attempts left out: {len(essays) - len(latest)}.")
    return latest
