"""A rubric as the grid in which it is edited: criteria down the side, and levels across the top."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Self

from django.http import QueryDict

from grading.models import Trait
from lsa_core import InputError
from lsa_core import scale as scales
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.tables.rubrics.criteria import (
    MOST_CRITERIA,
    MOST_LEVELS,
    Cell,
    Criterion,
    criteria_of,
    trait_of,
)
from lsa_core.scoring.levels import total_scale

PREFIX = "rubric-"
FIRST_HEADINGS = (
    *(Cell("Excellent", "4"), Cell("Good", "3")),
    *(Cell("Developing", "2"), Cell("Beginning", "1")),
)


@dataclass
class CriterionRow:
    cells: list[Cell]
    name: str = ""
    weight: str = "1"
    # Of the stored trait, whose grades it keeps.
    id: str = ""
    # Its cells have names and points of their own, in place of the headings'.
    own_levels: bool = False
    trait: scales.Trait | None = None
    error: str = ""

    @property
    def is_blank(self) -> bool:
        return not (self.name or any(cell.description for cell in self.cells))


@dataclass
class RubricGrid:
    """Every row is as wide as `headings`. Make any changes to it before asking for `traits`."""

    stored: Sequence[Trait]
    headings: list[Cell] = field(default_factory=lambda: list(FIRST_HEADINGS))
    rows: list[CriterionRow] = field(default_factory=list)

    @classmethod
    def of(cls, stored: Sequence[Trait], data: object = None) -> Self:
        """As it was typed or, if the data holds no grid, as it is stored."""
        grid = cls(stored)
        if isinstance(data, QueryDict) and f"{PREFIX}row" in data:
            grid._read(data)
        else:
            grid.fill(criteria_of([trait.for_engine() for trait in stored]))
        return grid

    def fill(self, criteria: Sequence[Criterion]) -> None:
        """Replace every row. The levels that most of them share become the headings."""
        heads = [tuple(Cell(cell.name, cell.points) for cell in one.cells) for one in criteria]
        usual = Counter(heads).most_common(1)[0][0] if heads else FIRST_HEADINGS
        width = max(map(len, heads), default=len(usual))
        self.headings = _padded(usual, width)
        ids = {trait.name.casefold(): trait.key for trait in self.stored}
        self.rows = [
            CriterionRow(
                _padded(criterion.cells, width),
                criterion.name,
                criterion.weight or "1",
                id=ids.get(criterion.name.casefold(), ""),
                own_levels=head != usual,
            )
            for criterion, head in zip(criteria, heads, strict=True)
        ]

    def _read(self, data: QueryDict) -> None:
        def texts(name: str) -> list[str]:
            return list(map(printable, data.getlist(PREFIX + name)[: scales.MOST_POINTS]))

        def cells(place: str) -> list[Cell]:
            parts = (texts(f"{place}{part}") for part in ("level", "points", "description"))
            return [
                Cell(_one_line(name), _one_line(points), description)
                for name, points, description in zip_longest(*parts, fillvalue="")
            ]

        def line(name: str) -> str:
            return _one_line("".join(texts(name)))

        self.headings = cells("")
        self.rows = [
            CriterionRow(
                _padded(cells(f"{number}-"), len(self.headings)),
                line(f"{number}-name"),
                line(f"{number}-weight"),
                id=line(f"{number}-id"),
                own_levels=bool(line(f"{number}-own")),
            )
            for number in filter(None, texts("row")[: MOST_CRITERIA + 1])
        ]

    @property
    def can_add_row(self) -> bool:
        return len(self.rows) < MOST_CRITERIA

    @property
    def can_add_level(self) -> bool:
        return len(self.headings) < MOST_LEVELS

    def add_row(self) -> None:
        if self.can_add_row:
            self.rows.append(CriterionRow(_padded([], len(self.headings))))

    def add_level(self) -> None:
        for line in self._lines() if self.can_add_level else ():
            line.append(Cell())

    def remove_row(self, at: int) -> None:
        del self.rows[at : at + 1]

    def remove_level(self, at: int) -> None:
        for line in self._lines():
            del line[at : at + 1]

    def swap_rows(self, upper: int) -> None:
        self.rows[upper : upper + 2] = self.rows[upper : upper + 2][::-1]

    def swap_levels(self, left: int) -> None:
        for line in self._lines():
            line[left : left + 2] = line[left : left + 2][::-1]

    def toggle_own_levels(self, at: int) -> None:
        for row in self.rows[at : at + 1]:
            row.cells, row.own_levels = self._levels(row), not row.own_levels

    def _lines(self) -> list[list[Cell]]:
        return [self.headings, *(row.cells for row in self.rows)]

    @property
    def rows_with_levels(self) -> list[tuple[CriterionRow, list[Cell]]]:
        return [(row, self._levels(row)) for row in self.rows]

    def _levels(self, row: CriterionRow) -> list[Cell]:
        if row.own_levels:
            return row.cells
        pairs = zip(self.headings, row.cells, strict=True)
        return [replace(heading, description=cell.description) for heading, cell in pairs]

    @cached_property
    def traits(self) -> list[tuple[int | None, scales.Trait]]:
        """Each with its id, if it is stored. A row that cannot be read gets an `error` instead."""
        shown = criteria_of([trait.for_engine() for trait in self.stored])
        weights = {
            one.key: as_shown.weight for one, as_shown in zip(self.stored, shown, strict=True)
        }
        traits = []
        for row, stored in self._with_stored():
            before = stored.for_engine() if stored else None
            try:
                trait = trait_of(Criterion(row.name, tuple(self._levels(row)), row.weight), before)
            except InputError as error:
                row.error = str(error)
                continue
            if stored and (row.weight, trait.scale) == (weights[stored.key], stored.scale):
                # What was shown was rounded.
                trait = replace(trait, weight=stored.weight)
            row.trait = trait
            traits.append((stored.pk if stored else None, trait))
        return traits

    def _with_stored(self) -> list[tuple[CriterionRow, Trait | None]]:
        """A criterion that is removed and typed again keeps its grades."""
        rows = [row for row in self.rows if not row.is_blank]
        by_id = {trait.key: trait for trait in self.stored}
        known = [by_id.pop(row.id, None) for row in rows]
        by_name = {trait.name.casefold(): trait for trait in by_id.values()}
        return [
            (row, trait or by_name.pop(row.name.casefold(), None))
            for row, trait in zip(rows, known, strict=True)
        ]

    @property
    def removed(self) -> list[Trait]:
        kept = [trait for _, trait in self._with_stored()]
        return [trait for trait in self.stored if trait not in kept]

    def is_valid(self) -> bool:
        return len(self.traits) == len(self._with_stored())

    def total(self) -> scales.Scale:
        return total_scale([trait for _, trait in self.traits])

    @property
    def summary(self) -> dict[str, str]:
        """The `total` so far, or the `problem` that keeps it from being worked out."""
        if not self.is_valid():
            row = next(row for row in self.rows if row.error)
            return {"problem": f"{row.name}: {row.error}" if row.name else row.error}
        try:
            scale = self.total() if self.traits else None
        except InputError as error:
            return {"problem": str(error)}
        if scale is None:
            return {}
        total = {"total": scale.label(scale.high)}
        if scale.high != 100 and any(row.weight.endswith("%") for row in self.rows):
            return total | {"problem": "The percentages do not make 100."}
        return total


def as_typed(data: QueryDict) -> str:
    """The grid's part of a form, from which `RubricGrid.of` can make it again."""
    kept = QueryDict(mutable=True)
    for name in filter(lambda name: name.startswith(PREFIX), data):
        kept.setlist(name, data.getlist(name))
    return kept.urlencode()


def _padded(cells: Iterable[Cell], width: int) -> list[Cell]:
    return [*cells, *[Cell()] * width][:width]


def _one_line(text: str) -> str:
    return " ".join(text.split())
