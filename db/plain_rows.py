"""Load a table's rows as named tuples, for holding a whole region in memory.

They have the fields of the table's objects, in a fraction of the time and memory. Equal values in a
column are one object, so the lists in them must not be changed.
"""

from collections import namedtuple
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import orjson
from sqlalchemy import JSON, Column, Select, Text, cast, inspect, select
from sqlmodel import SQLModel


def select_plain(table: type[SQLModel]) -> Select[Any]:
    """JSON comes as text, so that each distinct value is decoded once."""
    return select(*(cast(c, Text) if isinstance(c.type, JSON) else c for c in _columns(table)))


def plain_rows(table: type[SQLModel], selected: Iterable[Sequence[Any]]) -> list[Any]:
    values = map(_shared, _columns(table), zip(*selected, strict=True))
    return list(map(_row_type(table)._make, zip(*values, strict=True)))


def _shared(column: Column[Any], values: Sequence[Any]) -> Iterable[Any]:
    is_json = isinstance(column.type, JSON)
    distinct = {value: orjson.loads(value) if is_json else value for value in set(values)}
    return map(distinct.__getitem__, values)


def _columns(table: type[SQLModel]) -> list[Column[Any]]:
    return list(inspect(table, raiseerr=True).columns)


@cache
def _row_type(table: type[SQLModel]) -> Any:
    return namedtuple(table.__name__, [column.name for column in _columns(table)])
