"""Rows that every thread shares through a `Night`. The usual ways to change or follow one would fail in silence."""

import copy
from typing import Any, NoReturn, TypeVar

from django.db import models

_REMEDY = "Change it in a command, through `act.edit(row)`, `act.add(row)`, `act.drop(row)` or `act.tourney`."
_SAVED_FOR_YOU = "Take out `save()`: a command's changes are saved when it ends."


class SharedRowError(RuntimeError):
    pass


def _refuse_change(*arguments: Any, **named: Any) -> NoReturn:
    raise SharedRowError(
        "A row's list or mapping is shared by every thread, even after `act.edit`. "
        "Give the row a new one instead, as in `row.seats = [*row.seats, seat]`."
    )


class _FrozenList(list[Any]):
    append = extend = insert = remove = pop = clear = sort = reverse = _refuse_change
    __setitem__ = __delitem__ = __iadd__ = _refuse_change


class _FrozenDict(dict[str, Any]):
    update = setdefault = pop = popitem = clear = _refuse_change
    __setitem__ = __delitem__ = __ior__ = _refuse_change


_FROZEN: dict[type, type] = {list: _FrozenList, dict: _FrozenDict}


class SharedRow(models.Model):
    _is_shared = False  # set once a `Night` holds it

    class Meta:
        abstract = True

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_shared and not name.startswith("_"):
            raise SharedRowError(f"This {type(self).__name__} is shared by every thread. {_REMEDY}")
        frozen = _FROZEN.get(type(value))
        super().__setattr__(name, frozen(value) if frozen else value)

    def save(self, *args: Any, **kwargs: Any) -> None:
        raise SharedRowError(f"No screen would ever see this {type(self).__name__} saved. {_SAVED_FOR_YOU} {_REMEDY}")

    def delete(self, *args: Any, **kwargs: Any) -> Any:
        raise SharedRowError(f"No screen would ever see this {type(self).__name__} deleted. {_REMEDY}")


R = TypeVar("R", bound=SharedRow)


def share(*rows: SharedRow) -> None:
    for row in rows:
        row._is_shared = True


def private_copy(row: R) -> R:
    private = copy.copy(row)
    private._is_shared = False
    return private


class NoFollowingRouter:
    """Boards are drawn on the event loop, where a query is an error that would close every socket."""

    def db_for_read(self, model: type[models.Model], instance: object = None, **hints: Any) -> None:
        if getattr(instance, "_is_shared", False):
            raise SharedRowError(
                f"Do not follow a foreign key to {model.__name__} from a night's row. "
                "Look its id up in the night instead, as in `night.jousters[bout.a_id]`."
            )
