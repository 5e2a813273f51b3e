"""A knight as the public sees them."""

from typing import NamedTuple

from tilts.models import Jouster, Status
from tilts.models.night import Night
from tilts.rules.games import Game
from tilts.rules.knights import Knight, Virtue

from .regions import Region


class Blazon(NamedTuple):
    """The least that names a knight."""

    id: str
    name: str
    arms: str


class Favoured(NamedTuple):
    description: str
    giver: str
    rerolls: int


class Portrait(NamedTuple):
    knight: Blazon
    title: str
    house: str
    dedication: str
    stats: Knight | None
    virtue: Virtue | None
    favour: Favoured | None
    standing: str  # "" for one who is simply in the field


def blazons(night: Night) -> dict[str | None, Blazon]:
    def build() -> dict[str | None, Blazon]:
        return {each.id: Blazon(each.id, night.label(each.id), each.arms) for each in night.jousters.values()}

    return night.remember("blazons", night.cast_stamp, build)


def favoured(night: Night, jouster: Jouster) -> Favoured | None:
    favour = night.worn_by(jouster.id)
    return Favoured(favour.description, favour.giver, night.rerolls_left(jouster)) if favour else None


def standing(night: Night, jouster: Jouster) -> str:
    if jouster.status != Status.RESERVE:
        return "" if jouster.status == Status.ENTERED else Status(jouster.status).label

    def places() -> dict[str, int]:
        return {reserve.id: place for place, reserve in enumerate(night.reserves(), 1)}

    return f"Reserve {night.remember('reserves', night.cast_stamp, places)[jouster.id]}"


def portrait(night: Night, jouster: Jouster) -> Portrait:
    return Portrait(
        blazons(night)[jouster.id],
        jouster.title,
        jouster.house,
        jouster.dedication,
        night.knight(jouster) if Game.TILT in (night.options.game, night.options.melee) else None,
        night.virtue_of(jouster),
        favoured(night, jouster),
        standing(night, jouster),
    )


def public_entries(night: Night) -> list[Jouster]:
    """A name that the host has not approved may be one that should not reach a stream."""
    return [jouster for jouster in night.jousters.values() if jouster.status != Status.PENDING]


def roll(night: Night) -> Region:
    def build() -> Region:
        entries = public_entries(night)
        rows = [Region(f"knight-{each.number}", "roll.knight", portrait(night, each)) for each in entries]
        return Region("roll", "roll.roll", len(rows), rows)

    return night.remember("roll", night.purse_stamp, build)
