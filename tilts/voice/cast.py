"""Everyone of one night, as the herald speaks of them."""

from tilts.models import Bout, Jouster
from tilts.models.night import Night
from tilts.rules.sides import Pair

from .people import Person, favour_to_name, short_names


def _named(night: Night, knights: list[Jouster]) -> dict[str | None, Person]:
    entered = [Person(each.short_name, night.label(each.id), each.pronouns) for each in knights]
    named: dict[str | None, Person] = {}
    for knight, person, short in zip(knights, entered, short_names(entered), strict=True):
        favour = night.worn_by(knight.id)
        named[knight.id] = person._replace(short=short, favour=favour_to_name(favour.description) if favour else "")
    return named


def cast(night: Night) -> dict[str | None, Person]:
    def build() -> dict[str | None, Person]:
        approved = night.public_entries()
        # A latecomer gives way, so that the names in bouts already told stay as they were.
        early = set(night.tourney.field_before_draw)
        return _named(night, approved) | _named(night, [each for each in approved if each.id in early])

    return night.remember("cast", night.entries_stamp, build)


def person(night: Night, jouster_id: str | None) -> Person:
    """One who is still to be approved is given no short name."""
    return cast(night).get(jouster_id) or Person(night.label(jouster_id), night.label(jouster_id))


def riders(night: Night, bout: Bout) -> Pair[Person]:
    return person(night, bout.a_id), person(night, bout.b_id)


def spoken_names(night: Night) -> set[str]:
    def build() -> set[str]:
        names = {name for each in cast(night).values() for name in (each.short, each.full)}
        return names | {name.removeprefix("The ") for name in names}

    return night.remember("spoken names", night.entries_stamp, build)
