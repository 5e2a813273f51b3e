"""The table of formats. Each is a module that ends in its `RULES`, and a line in each list below."""

from enum import StrEnum

from . import double_elimination, knockout, pools, round_robin, swiss, war
from .terms import FormatRules

__all__ = ["FORMATS", "Format", "FormatRules"]


class Format(StrEnum):
    KNOCKOUT = "knockout"
    DOUBLE_ELIMINATION = "double_elimination"
    ROUND_ROBIN = "round_robin"
    SWISS = "swiss"
    POOLS = "pools"
    WAR = "war"


FORMATS: dict[Format, FormatRules] = {
    Format.KNOCKOUT: knockout.RULES,
    Format.DOUBLE_ELIMINATION: double_elimination.RULES,
    Format.ROUND_ROBIN: round_robin.RULES,
    Format.SWISS: swiss.RULES,
    Format.POOLS: pools.RULES,
    Format.WAR: war.RULES,
}
