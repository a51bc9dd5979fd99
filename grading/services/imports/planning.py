"""What an import would do, worked out in the same way for its preview and for storing it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pydantic_core import from_json

from grading.models import Import, Student
from grading.services.imports import attribution
from grading.services.imports.interpreting import Row, StoredEssays
from grading.services.modelling import model_sources
from lsa_core import InputError, limits
from lsa_core.files.found import Problem
from lsa_core.files.tables.columns import Columns, guess_columns, trait_role, with_own_grade
from lsa_core.files.tables.headers import ColumnRole
from lsa_core.files.tables.table import Table, tables_to_read
from lsa_core.files.uploads.batches import assemble
from lsa_core.files.uploads.contents import Contents

MOVED_ON = "This import has moved on since the page was loaded. Look at it again."


@dataclass(frozen=True)
class Sheet:
    table: Table
    # None if the table is left out.
    columns: Columns | None
    guessed: Columns
    # Roles that several columns fit, until a person chooses.
    rivals: dict[str, list[int]]


@dataclass
class Plan:
    sheets: list[Sheet]
    documents: list[str]
    notes: list[str]
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    graded_before: int = 0

    @cached_property
    def counts(self) -> dict[str, int]:
        usable = [row for row in self.rows if not row.problem]
        return {
            "essays": sum(row.is_new for row in usable),
            "unreadable": sum(row.is_new and bool(row.found.failure) for row in usable),
            "read_in_part": sum(row.is_new and bool(row.found.unread) for row in usable),
            "attempts": sum(row.is_new and row.follows_attempt for row in usable),
            "grades": sum(row.grade is not None for row in usable),
            "replaced": sum(row.replaces_grade for row in usable),
            "second_grades": sum(row.second_grade is not None for row in usable),
            "already_here": sum(not row.is_new for row in usable),
            "problems": len(self.problems),
        }

    @property
    def graded_after(self) -> int:
        return self.graded_before + self.counts["grades"] - self.counts["replaced"]

    def check(self, skip_problems: bool) -> None:
        for sheet in self.sheets:
            for role, rivals in sheet.rivals.items():
                choices = " or ".join(f"'{sheet.table.header[index]}'" for index in rivals)
                raise InputError(f"{sheet.table.name}: The {role} could be in {choices}. Choose.")
        if self.problems and not skip_problems:
            more = f" There are {len(self.problems):,} problems." * (len(self.problems) > 1)
            raise InputError(
                f"Nothing was imported. {self.problems[0]}{more} To import the rest, skip them."
            )
        if not any(not row.problem for row in self.rows):
            raise InputError("There is no essay or grade here to import.")
        if self.graded_after > limits.GRADED_ESSAYS:
            raise InputError(
                f"This would pass the limit of {limits.GRADED_ESSAYS:,} graded essays "
                "in one assignment. Import fewer."
            )


def contents_of(source: Import) -> Contents:
    if source.state not in (Import.State.PREVIEW, Import.State.STORING):
        raise InputError(
            f"This import has no preview. It is: {source.get_state_display().lower()}."
        )
    try:
        with source.contents.storage.open(source.contents.name) as file:
            # `json` would first make one string of it, which can take four times its size.
            return Contents.from_dict(from_json(file.read()))
    except FileNotFoundError:
        # Another request has finished the import since it was fetched.
        raise InputError(MOVED_ON) from None


def check_choices(
    source: Import, columns: Mapping[str, Columns | None], authors: Mapping[str, int | None]
) -> None:
    headers = {table.name: table.header for table in contents_of(source).tables} if columns else {}
    roles = {*ColumnRole, *(trait_role(trait.name) for trait in source.target.traits.all())}
    for name, chosen in columns.items():
        if name not in headers:
            raise InputError(f"This upload has no table named '{name}'.")
        for role, index in (chosen or {}).items():
            if role not in roles or not 0 <= index < len(headers[name]):
                raise InputError(f"{name} has no column {index} to read as '{role}'.")
    students = set(
        Student.objects.filter(course=source.target.course_id).values_list("pk", flat=True)
    )
    if not students.issuperset(filter(None, authors.values())):
        raise InputError("One of the chosen students is not on this course's class list.")


def plan(source: Import) -> Plan:
    assignment, contents = source.target, contents_of(source)
    traits = [trait.for_engine() for trait in assignment.traits.all()]
    sheets = sheets_of(source, contents.tables)
    columns = {sheet.table.name: sheet.columns for sheet in sheets if sheet.columns is not None}
    batch = assemble(contents, columns, assignment.scale, traits, set(source.left_out))
    found = sorted(batch.essays, key=lambda essay: essay.attempt)
    authors = None if source.examples else attribution.find(assignment, found, source.authors)
    result = Plan(sheets, [piece.name for piece in contents.pieces], batch.notes)
    result.problems = batch.problems
    result.graded_before = model_sources.graded_essays(assignment).count()
    stored = StoredEssays(source)
    for index, essay in enumerate(found):
        row = Row(essay, authors[index] if authors else None)
        try:
            stored.place(row)
            stored.grade(row)
        except InputError as refusal:
            row.problem = str(refusal)
        if row.problem or (essay.failure and row.is_new):
            result.problems.append(Problem(essay.place, row.problem or essay.failure, essay.id))
        result.rows.append(row)
    return result


def sheets_of(source: Import, tables: list[Table]) -> list[Sheet]:
    traits = [trait.name for trait in source.target.traits.all()]
    likely = {table.name for table in tables_to_read(tables)}
    sheets = []
    for table in tables:
        guess = guess_columns(table.header, table.rows, traits, scale=source.target.scale)
        unsettled = table.name in likely and table.name not in source.columns
        columns = guess.columns if unsettled else source.columns.get(table.name)
        columns = columns and with_own_grade(columns, table.header, table.rows)
        sheets.append(Sheet(table, columns, guess.columns, guess.rivals if unsettled else {}))
    return sheets
