"""Writes that are made ready before the database is locked.

The ORM takes several times longer to word a write than the database takes to make it, and does so under the lock.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from types import NoneType
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, JSONField, Model

MOST_VALUES = 900  # an older SQLite takes under a thousand in one statement
_AS_THEY_ARE = frozenset((str, int, bool, NoneType))


class Statement(NamedTuple):
    sql: str
    values: list[Any]


def in_batches(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _marks(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"


def _stored(field: "Field[Any, Any]", value: object, database: BaseDatabaseWrapper) -> object:
    if type(value) in _AS_THEY_ARE and not isinstance(field, JSONField):
        return value  # the field would take several calls to say the same
    return field.get_db_prep_save(value, database)


def inserts(rows: Iterable[Model]) -> Iterator[Statement]:
    database = connections[DEFAULT_DB_ALIAS]
    for table, alike in groupby(rows, key=lambda row: row._meta):
        fields = [field for field in table.concrete_fields if field is not table.auto_field]
        columns = ", ".join(f'"{field.column}"' for field in fields)
        for batch in in_batches(alike, MOST_VALUES // len(fields)):
            marks = ", ".join([_marks(len(fields))] * len(batch))
            values = [_stored(field, vars(row)[field.attname], database) for row in batch for field in fields]
            yield Statement(f'INSERT INTO "{table.db_table}" ({columns}) VALUES {marks}', values)


def updates(kind: type[Model], keys: Sequence[str], changes: Mapping[str, Any]) -> Iterator[Statement]:
    """The same changes to each of these rows."""
    database = connections[DEFAULT_DB_ALIAS]
    fields: list[Field[Any, Any]] = [field for field in kind._meta.concrete_fields if field.attname in changes]
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [_stored(field, changes[field.attname], database) for field in fields]
    for batch in in_batches(keys, MOST_VALUES):
        where = f'"{kind._meta.pk.column}" IN {_marks(len(batch))}'
        yield Statement(f'UPDATE "{kind._meta.db_table}" SET {settings} WHERE {where}', [*values, *batch])


def run(statements: Iterable[Statement]) -> None:
    ready = list(statements)
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        for statement in ready:
            cursor.execute(statement.sql, statement.values)
