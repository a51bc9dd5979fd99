"""Queries that are turned into SQL once, for the pages that a whole class opens at a deadline.

Django takes several times as long to build a query as the database takes to answer it.
Only the SQL is kept, and never a row.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from typing import Any, Generic, NoReturn, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

# Each length of a list has its own SQL. With more ids, the building is a small part of the work.
MOST_IDS = 8
_LARGEST_ID = 2**31 - 1
# Far from any number that a query holds as a constant.
_STAND_INS = 10**9, 2 * 10**9


class CompiledQuery(Generic[Arguments, Row]):
    """Decorates a function that returns a queryset. Calling it then returns the rows, as a list.

    The arguments are positional. Ids, lists of ids, times and saved objects become the SQL's
    parameters, so the function may filter by them, but must not branch on them or calculate with
    them. Any other argument, such as a string, must be one of a few constants: each has its SQL.
    """

    def __init__(self, build: Callable[Arguments, QuerySet[Any, Row]]) -> None:
        self.queryset = build

    def __call__(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> list[Row]:
        if named or not all(map(_is_ordinary, arguments)):
            return list(self.queryset(*arguments, **named))
        # A compiler belongs to its connection, and so to one thread.
        statements = vars(connections[DEFAULT_DB_ALIAS]).setdefault("compiled_queries", {})
        key = (self, *map(_shape, arguments))
        if key not in statements:
            try:
                statements[key] = _Statement(self.queryset, arguments)
            except EmptyResultSet:
                return []
        rows: list[Row] = statements[key].rows(arguments)
        return rows

    def first(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Row | None:
        """All are fetched, so a query that may find many should end in `[:1]`."""
        return next(iter(self(*arguments, **named)), None)


class _Statement:
    def __init__(self, build: Callable[..., Any], arguments: Sequence[Any]) -> None:
        # It is built twice, with other stand-ins: what differs must be the stand-ins alone.
        one, other = (_stand_ins(arguments, count(start)) for start in _STAND_INS)
        with connection.execute_wrapper(_refuse_to_read):
            self._queryset, twin = build(*one), build(*other)
        self._compiler: Any = self._queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, built = self._compiler.as_sql()
        twin_sql, twin_built = twin.query.get_compiler(DEFAULT_DB_ALIAS).as_sql()
        pairs = zip(_parameters(one), _parameters(other), strict=True)
        places = {pair: place for place, pair in enumerate(pairs)}
        found = list(zip(built, twin_built, strict=False))
        if twin_sql != self._sql or any(a != b and (a, b) not in places for a, b in found):
            raise TypeError(f"{build.__name__} must use its arguments as they are, and no clock.")
        if self._queryset._prefetch_related_lookups:
            raise TypeError(f"{build.__name__} must leave prefetching to its caller.")
        # For each parameter of the SQL: its place among the arguments' own, or else its value.
        self._slots = [(None if a == b else places[a, b], a) for a, b in found]
        # A row from `assignment.essays` must not be given the stand-in as its assignment.
        self._queryset._known_related_objects = {}
        converters = self._compiler.get_converters([column for column, *_ in self._compiler.select])
        self._compiler.get_converters = lambda _: converters
        self._queryset.query.get_compiler = lambda *_, **__: self._compiler

    def rows(self, arguments: Sequence[Any]) -> list[Any]:
        given = list(_parameters(arguments))
        filled = tuple(value if place is None else given[place] for place, value in self._slots)
        self._compiler.as_sql = lambda: (self._sql, filled)
        with _prepared():
            return list(self._queryset._iterable_class(self._queryset))


@contextmanager
def _prepared() -> Iterator[None]:
    """PostgreSQL too takes longer to plan a query than to run it, unless it is prepared.

    Django's usual cursor writes the parameters into the SQL, which rules that out.
    """
    # Django's log of queries cannot show a prepared one.
    if connection.vendor != "postgresql" or connection.queries_logged:
        yield
        return
    import psycopg  # The embedded set-up is spared its memory.

    connection.ensure_connection()
    driver = connection.connection
    usual, driver.cursor_factory = driver.cursor_factory, psycopg.Cursor
    try:
        yield
    finally:
        driver.cursor_factory = usual


def _is_id(value: object) -> bool:
    return type(value) is int


def _is_ordinary(argument: object) -> bool:
    """The rest is left to Django, which knows what to do with a number that no column can hold."""
    if isinstance(argument, Model):
        return _is_id(argument.pk)
    if isinstance(argument, list):
        return len(argument) <= MOST_IDS and all(_is_id(pk) and _is_ordinary(pk) for pk in argument)
    return not isinstance(argument, int) or abs(argument) <= _LARGEST_ID


def _shape(argument: Any) -> Hashable:
    if isinstance(argument, list):
        return list, len(argument)
    if _is_id(argument) or isinstance(argument, Model | datetime):
        return argument.__class__
    return argument.__class__, argument


def _stand_ins(arguments: Sequence[Any], numbers: Iterator[int]) -> list[Any]:
    def stand_in(argument: Any) -> Any:
        if isinstance(argument, list):
            return _stand_ins(argument, numbers)
        if isinstance(argument, Model):
            # Its other fields are deferred, so reading one is refused.
            return argument.from_db(DEFAULT_DB_ALIAS, [argument._meta.pk.attname], [next(numbers)])
        if isinstance(argument, datetime):
            return datetime.fromtimestamp(next(numbers), UTC)
        return next(numbers) if _is_id(argument) else argument

    return list(map(stand_in, arguments))


def _parameters(arguments: Sequence[Any]) -> Iterator[Any]:
    for argument in arguments:
        if _is_id(argument):
            yield argument
        elif isinstance(argument, list):
            yield from argument
        elif isinstance(argument, Model):
            yield argument.pk
        elif isinstance(argument, datetime):
            yield connection.ops.adapt_datetimefield_value(argument)


def _refuse_to_read(*_: object) -> NoReturn:
    raise TypeError("A compiled query may read only its arguments' ids while it is being built.")
