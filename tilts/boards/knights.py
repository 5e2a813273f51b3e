"""A knight as the public sees them."""

from typing import NamedTuple

from tilts.models import Bout, Jouster, Status
from tilts.models.night import Night
from tilts.paths import url
from tilts.rules.games import GAMES
from tilts.rules.knights import Knight, Virtue
from tilts.rules.sides import Pair
from tilts.voice.people import honoured

from .regions import Region


class Nameplate(NamedTuple):
    """A knight's name and arms, as they are shown together."""

    id: str
    name: str
    arms: str


class WornFavour(NamedTuple):
    description: str
    giver: str
    rerolls: int


class Portrait(NamedTuple):
    knight: Nameplate
    title: str
    house: str
    dedication: str
    stats: Knight | None
    virtue: Virtue | None
    favour: WornFavour | None
    status: str  # "" for one who is simply in the field

    @property
    def pledge(self) -> str:
        """The dedication as a caption, however it was typed."""
        whom = honoured(self.dedication)
        if whom is None:
            return f"“{self.dedication}”"
        return f"Rides for {whom or 'no one'}" if self.dedication else ""


class OnTheRoll(NamedTuple):
    portrait: Portrait
    href: str  # of their lasting record


def nameplates(night: Night) -> dict[str | None, Nameplate]:
    def build() -> dict[str | None, Nameplate]:
        return {each.id: Nameplate(each.id, night.label(each.id), each.arms) for each in night.jousters.values()}

    return night.remember("nameplates", night.entries_stamp, build)


def names(night: Night, bout: Bout) -> Pair[str]:
    return night.label(bout.a_id), night.label(bout.b_id)


def worn_favour(night: Night, jouster: Jouster) -> WornFavour | None:
    favour = night.worn_by(jouster.id)
    if favour is None:
        return None
    return WornFavour(favour.description.removesuffix("."), favour.giver, night.rerolls_left(jouster))


def status_label(night: Night, jouster: Jouster) -> str:
    if jouster.status != Status.RESERVE:
        return "" if jouster.status == Status.ENTERED else Status(jouster.status).label

    def places() -> dict[str, int]:
        return {reserve.id: place for place, reserve in enumerate(night.reserves(), 1)}

    place = night.remember("reserves", night.entries_stamp, places)[jouster.id]
    return f"Reserve {place}"


def _stats_matter(night: Night) -> bool:
    melee = night.options.melee_game
    return night.game.needs_stats or (melee is not None and GAMES[melee].needs_stats)


def portrait(night: Night, jouster: Jouster) -> Portrait:
    return Portrait(
        knight=nameplates(night)[jouster.id],
        title=jouster.title,
        house=jouster.house,
        dedication=jouster.dedication,
        stats=night.knight(jouster) if _stats_matter(night) else None,
        virtue=night.virtue_of(jouster),
        favour=worn_favour(night, jouster),
        status=status_label(night, jouster),
    )


def _on_the_roll(night: Night, jouster: Jouster) -> OnTheRoll:
    has_page = jouster.knight_id and not night.tourney.is_copy
    return OnTheRoll(portrait(night, jouster), url("career", night.code, str(jouster.knight_id)) if has_page else "")


def roll(night: Night) -> Region:
    def build() -> Region:
        entries = night.public_entries()
        rows = [Region(f"knight-{each.number}", "roll.knight", _on_the_roll(night, each)) for each in entries]
        return Region("roll", "roll.roll", len(rows), rows)

    return night.remember("roll", night.rerolls_stamp, build)
