"""What is proclaimed around the bouts: the welcome, the parade, the draw, each round, and the honours."""

from collections import Counter
from zlib import crc32

from tilts.models import Bout, Jouster, Kind
from tilts.models.night import Night

from . import stakes
from .cast import person
from .people import favour_to_name, honoured, house_to_name, styled
from .phrases import standard
from .speaker import Speaker, joined, quotable, stopped

_BYES_NAMED = 6


def first_turn(night: Night) -> int:
    """Where each list of wordings is begun, so that one night does not open like the last."""
    return crc32(night.tourney.name.encode()) % 1000


def _speaker(night: Night, turn: int = 0) -> Speaker:
    return Speaker(night.tourney.phrases, first_turn(night) + turn)


def welcome(night: Night) -> str:
    is_tourney = night.tourney.kind == Kind.TOURNEY
    return _speaker(night).say("night.welcome", tourney=night.tourney.name) if is_tourney else ""


def _present(speaker: Speaker, night: Night, entry: Jouster) -> str:
    knight = person(night, entry.id)
    style = styled(entry.name, entry.title)
    house = house_to_name(style, entry.house) if entry.house else ""
    told = [speaker.say("parade.entrance", style=style)]
    if house:
        told.append(speaker.say("parade.house", knight=knight, house=house))
    if entry.entrance:
        told.append(stopped(entry.entrance[0].upper() + entry.entrance[1:]))
    if virtue := night.virtue_of(entry):
        told.append(speaker.say("parade.virtue", knight=knight, virtue=virtue.capitalize()))
    if entry.dedication:
        whom = honoured(entry.dedication)
        if whom is None:
            told.append(speaker.say("parade.vow", knight=knight, words=quotable(entry.dedication)))
        else:
            key = "parade.dedication" if whom else "parade.unsworn"
            told.append(speaker.say(key, knight=knight, dedication=whom))
    if favour := night.worn_by(entry.id):
        told.append(
            speaker.say("parade.favour", knight=knight, favour=favour_to_name(favour.description), giver=favour.giver)
        )
    return joined(*told)


def presentation(night: Night, jouster_id: str) -> str:
    def parade() -> dict[str, str]:
        """One speaker presents them all in order of entry, and so goes through the wordings."""
        speaker = _speaker(night)
        return {each.id: _present(speaker, night, each) for each in night.public_entries()}

    return night.remember("parade", night.entries_stamp, parade).get(jouster_id, "")


def first_byes(night: Night) -> list[str]:
    """The ids of those who sit out the first round. A bracket keeps no bout for a bye."""
    seats = (seat for each in night.plan().pairings if each.round == 1 and each.bye for seat in each.seats)
    return list(filter(None, (night.tourney.seats[seat] for seat in seats if seat is not None)))


def draw(night: Night, *, brief: bool = False) -> str:
    tourney = night.tourney
    if tourney.kind != Kind.TOURNEY or not tourney.is_drawn:
        return ""
    speaker = _speaker(night)
    field = sum(holder is not None for holder in tourney.seats)
    told = [speaker.say("night.draw", number=speaker.number(field))]
    of_format = f"format.{night.options.format}"
    if of_format in standard():
        told.append(speaker.say(of_format))
    byes = [person(night, each).short for each in first_byes(night)]
    if 0 < len(byes) <= _BYES_NAMED and not brief:
        told.append(speaker.say("night.byes", names=", ".join(byes)))
    return joined(*told)


def new_round(night: Night, bout: Bout) -> str:
    """A round of one meeting needs no opening but its call."""

    def meetings() -> Counter[int]:
        places = {(each.round, each.section, each.pool, each.place) for each in night.plan().pairings if not each.bye}
        return Counter(number for number, section, *_ in places if section != "third")

    if night.remember("meetings", night.draw_stamp, meetings)[bout.round] < 2 or bout.section == "third":
        return ""
    speaker = _speaker(night, bout.round)
    if stakes.occasion(night, bout) == "semi_final":
        return speaker.say("night.semi_finals")
    trees = night.format.trees
    follows_pools = bout.section in trees and night.groups()
    if follows_pools or len(trees) > 1:  # each bracket counts its own rounds
        return speaker.say("night.stage", stage=bout.title)
    return speaker.say("night.round", number=speaker.number(bout.round))


def honours(night: Night) -> str:
    tourney = night.tourney
    if tourney.kind != Kind.TOURNEY or tourney.champion_id is None:
        return ""
    speaker = _speaker(night)
    entry = night.jousters[tourney.champion_id]
    champion = person(night, entry.id)
    told = []
    if night.format.between_houses:
        for group in night.groups():
            if group.has_won:
                first_in_line = night.jousters[tourney.seats[group.standings[0].seat]]
                told.append(speaker.say("honours.war", house=first_in_line.house))
    told.append(speaker.say("honours.champion", knight=champion, tourney=tourney.name))
    if whom := honoured(entry.dedication):
        told.append(speaker.say("honours.dedication", knight=champion, dedication=whom))
    if favour := night.worn_by(entry.id):
        told.append(speaker.say("honours.favour", knight=champion, favour=champion.favour, giver=favour.giver))
    if night.melee and night.melee.winner_id:
        victor = night.melee.winner_id
        key = "honours.melee_too" if victor == entry.id else "honours.melee"
        told.append(speaker.say(key, knight=person(night, victor)))
    if tourney.runner_up_id:
        told.append(speaker.say("honours.runner_up", knight=person(night, tourney.runner_up_id)))
    return joined(*told, speaker.say("honours.farewell"))
