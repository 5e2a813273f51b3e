"""Where a row refers to a knight: by an id in the database, and by their number in an archive."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeAlias

from django.db.models import Model

from tilts.models import Jouster

Fields: TypeAlias = dict[str, Any]
Numbers: TypeAlias = Mapping[str, int]  # by the knights' ids

KNIGHT_LISTS = ("seats", "field_before_draw", "hand_seeding")  # of the tourney's own row


@cache
def knight_columns(model: type[Model]) -> frozenset[str]:
    return frozenset(column.name for column in model._meta.fields if column.related_model is Jouster)


def with_knights_as(rename: Callable[[Any], Any], data: Fields) -> Fields:
    """A log entry's data, with each knight in it named another way."""
    if "knights" in data:
        return data | {"knights": [rename(knight) for knight in data["knights"]]}
    if "winner" in data:
        return data | {"winner": rename(data["winner"])}
    return data
