"""Essays and domain texts from files and folders on this computer, for the `lsa` command."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from lsa_core.errors import InputError
from lsa_core.files.found import Batch, FoundEssay, Problem
from lsa_core.files.tables.columns import Columns, Guess, guess_columns, trait_role
from lsa_core.files.tables.grade_column import machine_columns
from lsa_core.files.tables.headers import ColumnRole, column_named, header_key
from lsa_core.files.tables.quizzes import questions_in
from lsa_core.files.tables.rows import ONLY_A_TOTAL
from lsa_core.files.tables.table import Table, tables_to_read
from lsa_core.files.uploads.archives import LazyFile, is_clutter
from lsa_core.files.uploads.batches import assemble
from lsa_core.files.uploads.contents import read_contents, read_titled_texts
from lsa_core.progress import Progress, silent
from lsa_core.scale import Scale, Trait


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
        fitting = [t for t in tables if all(_column(t, h) is not None for h in columns.values())]
        tables = fitting or tables
    else:
        tables = tables_to_read(tables)
    chosen, notes = {}, []
    for table in tables:
        guess = _guess(table, names, columns or {}, scale)
        _check_columns(table, guess.columns, names, scale is not None, bool(contents.pieces))
        chosen[table.name] = guess.columns
        if scale and guess.passed_over:
            used, unused = [guess.columns[ColumnRole.GRADE]], guess.passed_over
            notes.append(
                f"{table.name}: The grades are read from {_either(table, used)}, "
                f"and not from {_either(table, unused)}."
            )
    found = assemble(contents, chosen, scale, traits)
    batch = Batch(problems=found.problems, notes=notes + found.notes)
    batch.has_grades = any(
        row[index]
        for table in tables
        if (index := chosen[table.name].get(ColumnRole.GRADE)) is not None
        for row in table.rows
    )
    batch.notes += [
        f"{table.name} was left out: it does not look like essays or grades."
        for table in contents.tables
        if table.name not in chosen
    ]
    for essay in _latest(found.essays, batch.notes):
        if essay.text and not essay.unread:
            batch.essays.append(essay)
        else:
            message = (
                essay.failure or essay.unread or "None of the documents is this student's essay."
            )
            batch.problems.append(Problem(essay.place, message, essay.id, essay.position))
    return batch


def read_domain_texts(paths: Iterable[str | Path]) -> tuple[list[tuple[str, str]], list[Problem]]:
    return read_titled_texts(list(_sources(paths)))


def _sources(paths: Iterable[str | Path]) -> Iterator[LazyFile]:
    files = [named for path in map(Path, paths) for named in files_in(path).items()]
    bearers = Counter(name for name, _ in files)
    for name, file in files:
        # In `ann/essay.txt bo/essay.txt`, only the folders tell whose is whose.
        shown = name if bearers[name] == 1 else file.as_posix()
        yield LazyFile(shown, file.stat().st_size, partial(_open, file))


def files_in(path: Path) -> dict[str, Path]:
    """The file itself, or a folder's files by their names within it."""
    if not path.exists():
        raise InputError(f"There is no file or folder named {path}.")
    if path.is_file():
        return {path.name: path}
    if not path.is_dir():
        raise InputError(f"{path} is a pipe or a device. Save it as a file, and name that.")
    named = {file.relative_to(path).as_posix(): file for file in sorted(path.rglob("*"))}
    kept = {
        name: file
        for name, file in named.items()
        if file.is_file() and not is_clutter(name) and name != "index.html"
    }
    if not kept:
        raise InputError(f"There are no files in {path}.")
    return kept


def _open(file: Path) -> IO[bytes]:
    try:
        return file.open("rb")
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from None


def _column(table: Table, name: str) -> int | None:
    """A question's header is long, so any part of it that no other question has will do."""
    if (index := column_named(table.header, name)) is not None:
        return index
    questions = questions_in(table.header, table.rows)
    holding = [
        q.answer for q in questions if header_key(name) in header_key(table.header[q.answer])
    ]
    return holding[0] if len(holding) == 1 else None


def _guess(table: Table, traits: list[str], named: Mapping[str, str], scale: Scale | None) -> Guess:
    given = {}
    for role, header in named.items():
        if (index := _column(table, header)) is None:
            raise InputError(f"{table.name} has no column named '{header}'. {_listed(table)}")
        given[trait_role(role) if role in traits else role] = index
    guess = guess_columns(table.header, table.rows, traits, given, scale)
    for role, rivals in guess.rivals.items():
        if scale or role != ColumnRole.GRADE:
            raise InputError(
                f"{table.name}: The {role} could be in {_either(table, rivals)}. "
                f"Say which with --{role}-column."
            )
    return guess


def _check_columns(
    table: Table, columns: Columns, traits: list[str], graded: bool, has_documents: bool
) -> None:
    if not table.rows:
        raise InputError(f"{table.name} has a header, but no rows below it.")
    if not (has_documents or columns.keys() & {ColumnRole.ESSAY, ColumnRole.FILE}):
        raise InputError(f"{table.name} has no essay column. Head one 'essay'. {_listed(table)}")
    if graded and not columns.keys() & {ColumnRole.GRADE, *map(trait_role, traits)}:
        own = " A model's scores are not grades." if machine_columns(table.header) else ""
        own = f" {ONLY_A_TOTAL}" if questions_in(table.header, table.rows) else own
        raise InputError(
            f"{table.name} has no grade column.{own} Head one 'grade', or name it with "
            f"--grade-column. {_listed(table)}"
        )


def _listed(table: Table) -> str:
    return f"Its columns are: {', '.join(header[:40] for header in table.header[:30])}."


def _either(table: Table, columns: list[int]) -> str:
    return " or ".join(f"'{table.header[index]}'" for index in columns)


def _latest(essays: list[FoundEssay], notes: list[str]) -> list[FoundEssay]:
    last: dict[str, str] = {}
    for essay in essays:
        last[essay.id] = max(last.get(essay.id, ""), essay.attempt)
    latest = [essay for essay in essays if essay.attempt in ("", last[essay.id])]
    if len(latest) < len(essays):
        notes.append(f"Earlier attempts left out: {len(essays) - len(latest)}.")
    return latest
