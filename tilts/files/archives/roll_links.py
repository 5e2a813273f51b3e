"""How an archive's entries find their lasting knights again. A name alone never does it."""

from tilts.commands import roll_keeping
from tilts.commands.act import Act
from tilts.models import Jouster, Kind, LastingKnight, Tourney, statements
from tilts.models.night import Night
from tilts.models.roll import KnightState

from . import schema


def marks(night: Night) -> dict[str | None, str]:
    """By the knights' ids."""
    ids = [each.knight_id for each in night.jousters.values()]
    return dict(LastingKnight.objects.filter(id__in=ids).values_list("id", "mark"))


def link(act: Act, entries: list[Jouster], archived: list[schema.Jouster]) -> None:
    """A tourney that is here already comes in as a copy, so that its titles are not counted twice."""
    tourney = act.tourney
    if tourney.kind != Kind.TOURNEY:
        return
    twin = roll_keeping.twins_of(tourney).order_by("is_copy").first()
    tourney.is_copy = twin is not None
    known = _known_knights(tourney.host_id, twin, archived)
    mark_at = {each.number: each.knight for each in archived}
    taken = set()
    newcomers = []
    for entry in entries:
        knight_id = known.get(entry.number)
        if knight_id and knight_id not in taken:
            entry.knight_id = knight_id
        elif roll_keeping.belongs_on_the_roll(entry):
            newcomer = roll_keeping.knight_like(entry, tourney.host_id)
            if mark_at[entry.number] and knight_id is None:
                newcomer.mark = mark_at[entry.number]
            newcomers.append(newcomer)
            entry.knight_id = newcomer.id
        taken.add(entry.knight_id)
    statements.run(statements.inserts(newcomers))


def _known_knights(host_id: int, twin: Tourney | None, archived: list[schema.Jouster]) -> dict[int, str]:
    """Ids, by the entries' numbers: from the same tourney if it is here, else a mark, else a confirmed champion."""
    roll = LastingKnight.objects.filter(host_id=host_id).exclude(state=KnightState.DELETED)
    marked = {each.mark: each.as_merged().id for each in roll.filter(mark__in=[each.knight for each in archived])}
    stored = Jouster.objects.filter(knight__in=roll)
    champions = dict(stored.filter(id__in={each.same_as for each in archived}).values_list("id", "knight_id"))
    # The number of an entry that was removed can be given again, so the name must agree too.
    twin_entries = stored.filter(tourney=twin).values_list("number", "name", "knight_id") if twin else ()
    twins = {(number, name): knight_id for number, name, knight_id in twin_entries}
    known = {}
    for each in archived:
        if knight := twins.get((each.number, each.name)) or marked.get(each.knight) or champions.get(each.same_as):
            known[each.number] = knight
    return known
