"""One page of a long list. Django's `Paginator` would count the whole list, which no screen needs."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from django.db.models import QuerySet

T = TypeVar("T")
PAGE = 50
_LAST_PAGE = 100_000  # a far larger offset would overflow the database's integers


class Page(NamedTuple, Generic[T]):
    rows: list[T]
    number: int  # from 0
    more: bool


def page_of(rows: "Sequence[T] | QuerySet[Any, T]", number: int) -> Page[T]:
    first = PAGE * min(max(number, 0), _LAST_PAGE)
    with_one_more = list(rows[first : first + PAGE + 1])
    return Page(with_one_more[:PAGE], number, more=len(with_one_more) > PAGE)
