"""What people want to know before they come: the host's own words, and this tourney's rules in ours."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from tilts.fields.options import Options
from tilts.models.night import Night
from tilts.rules.draws import FORMATS, pools
from tilts.rules.games import GAMES
from tilts.rules.plurals import counted

from .games import BOARDS

_SERIES = {
    "final": "The final is",
    "semi_finals": "From the semi-finals, meetings are",
    "start": "Knockout meetings are",
}


class Invitation(NamedTuple):
    name: str
    billing: str
    starts_at: datetime | None
    about: str
    place: str
    prizes: str
    rules: tuple[str, ...]


def _the_draw(options: Options) -> Iterator[str]:
    rules = FORMATS[options.format]
    yield rules.summary or f"{rules.name}."
    if rules.between_houses and options.first_house and options.second_house:
        yield f"Ride for {options.first_house} or for {options.second_house}."
    if "rounds" in rules.settings and options.rounds:
        yield f"It lasts {counted(options.rounds, 'round')}."
    if "advance" in rules.settings:
        yield f"{counted(options.advance or pools.USUAL_ADVANCE, 'knight goes', 'knights go')} on from each pool."
    if "best_of" in rules.settings and options.best_of > 1:
        yield f"{_SERIES[options.best_of_from]} the best of {options.best_of}."
    if "third_place" in rules.settings and options.third_place:
        yield "There is a bout for third place."


def _taking_part(options: Options) -> Iterator[str]:
    if options.melee_game:
        yield f"The winner may then meet the host's Champion in the Melee: {GAMES[options.melee_game].name.lower()}."
    elif options.melee == "elsewhere":
        yield "The winner may then meet the host's Champion in the Melee."
    if options.cap:
        yield f"There are {options.cap} places, and later entries are reserves."
    if options.check_in:
        yield "Check in on the night, or you will not be drawn."


def house_rules(options: Options) -> tuple[str, ...]:
    return (*_the_draw(options), *BOARDS[options.game].house_rules(options), *_taking_part(options))


def invitation(night: Night) -> Invitation:
    options = night.options
    return Invitation(
        name=night.tourney.name,
        billing=f"{night.game.name} · {night.format.name}",
        starts_at=night.tourney.starts_at,
        about=options.about,
        place=options.place,
        prizes=options.prizes,
        rules=house_rules(options),
    )
