"""Put tables and documents together: a row of grades finds the document that it is about."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from lsa_core.files.found import Batch, FoundEssay, Problem
from lsa_core.files.names import Likeness, likeness, without_direction_controls
from lsa_core.files.people import IdIssuer
from lsa_core.files.roster import Roster
from lsa_core.files.tables.columns import Columns
from lsa_core.files.tables.headers import ColumnRole
from lsa_core.files.tables.ids import id_sources, ids_in
from lsa_core.files.tables.rows import read_rows
from lsa_core.files.tables.table import Table
from lsa_core.files.uploads.contents import Contents
from lsa_core.files.uploads.submissions import gather
from lsa_core.scale import Scale, Trait


def assemble(
    contents: Contents,
    columns: Mapping[str, Columns],
    scale: Scale | None,
    traits: Sequence[Trait] = (),
    left_out: Collection[str] = (),
) -> Batch:
    """Only the tables named in `columns` are read, and no document named in `left_out`.

    A row that names no file and is about none of the documents stays, with no text.
    """
    documents = gather([piece for piece in contents.pieces if piece.name not in left_out])
    batch, first = Batch(notes=documents.notes), 1
    rows: list[FoundEssay] = []
    for table in contents.tables:
        if table.name in columns:
            read = read_rows(table, columns[table.name], scale, traits, first)
            rows += _identified(read.essays, table, columns[table.name], first)
            first += len(table.rows)
            batch.notes += read.notes
            batch.problems += read.problems
    bare = [row for row in rows if not row.text]
    shelf = _Shelf(documents.essays if bare else [], bare)
    claimed: dict[int, str] = {}
    for row in rows:
        index = None if row.text else shelf.find(row)
        if index in claimed:
            message = f"It is about the same document as {claimed[index]}. Keep one of the two."
            batch.problems.append(Problem(row.place, message, row.id, row.position))
        elif index is not None:
            claimed[index] = row.place
            batch.essays.append(_merged(row, documents.essays[index]))
        elif row.files:
            message = f"No one document is named '{row.files[0]}'. Add it, or correct the name."
            batch.problems.append(Problem(row.place, message, row.id, row.position))
        else:
            batch.essays.append(row)
    batch.essays += [essay for index, essay in enumerate(documents.essays) if index not in claimed]
    return batch


def _identified(
    essays: list[FoundEssay], table: Table, columns: Columns, first: int
) -> Iterator[FoundEssay]:
    """The rows with their ids. Where a form only counts its responses, the email is the id."""
    sources = id_sources(table.header, table.rows, columns.get(ColumnRole.ID))
    for essay in essays:
        ids = (
            ids_in(table.rows[essay.position - first], sources) if ColumnRole.ID in columns else ()
        )
        # An anonymous form writes "anonymous" there.
        email = essay.email if "@" in essay.email else ""
        if email and (others := tuple(i for i in ids if i.source != IdIssuer.COUNTER)) != ids:
            essay, ids = replace(essay, id=email), others
        yield replace(essay, ids=ids, email=email, name=without_direction_controls(essay.name))


class _Shelf:
    """The documents, by each thing that a row may call them."""

    def __init__(self, documents: list[FoundEssay], rows: list[FoundEssay]) -> None:
        self.by_file: dict[str, set[int]] = {}
        for index, document in enumerate(documents):
            for name in document.files:
                for key in _file_keys(name):
                    self.by_file.setdefault(key, set()).add(index)
        # A grade is for a student's latest attempt.
        in_order = sorted(enumerate(documents), key=lambda pair: pair[1].attempt)
        self.by_id = {document.id.casefold(): index for index, document in in_order}
        people = Roster(row.person for row in rows)
        self.documents = documents
        self.by_row: dict[str, set[int]] = {}
        for index in self.by_id.values():
            match = people.match(documents[index].person)
            if match and match.sure:
                self.by_row.setdefault(rows[match.index].place, set()).add(index)

    def find(self, row: FoundEssay) -> int | None:
        if row.files:
            name = row.files[0].replace("\\", "/").casefold().removeprefix("./")
            found = self.by_file.get(name) or self.by_file.get(name.rpartition("/")[2], set())
        elif (index := self._with_same_id(row)) is not None:
            return index
        else:
            found = self.by_row.get(row.place, set())
        return min(found) if len(found) == 1 else None

    def _with_same_id(self, row: FoundEssay) -> int | None:
        index = None if row.anonymous else self.by_id.get(row.id.casefold())
        if index is None or likeness(row.name, self.documents[index].name) < Likeness.UNKNOWN:
            return None
        return index


def _file_keys(name: str) -> list[str]:
    parts = name.casefold().split("/")
    endings = ["/".join(parts[start:]) for start in range(max(len(parts) - 4, 0), len(parts))]
    return [*endings, PurePosixPath(parts[-1]).stem]


def _merged(row: FoundEssay, document: FoundEssay) -> FoundEssay:
    """The row's grades. The id is the platform's if there is one, for its gradebook's sake."""
    named = document if document.platform or (row.anonymous and not row.name) else row
    return replace(
        row,
        id=named.id,
        anonymous=named.anonymous,
        ids=(*document.ids, *(each for each in row.ids if each.value != document.id))
        if document.ids
        else row.ids,
        team=document.team,
        partners=document.partners,
        name=row.name or document.name,
        text=document.text,
        place=document.place,
        late=row.late or document.late,
        attempt=document.attempt or row.attempt,
        files=document.files,
        platform=document.platform,
        failure=document.failure,
        unread=document.unread,
        file_digest=document.file_digest,
    )
