"""What must be true of a tourney after every command, whatever it was."""

from collections import Counter, defaultdict
from itertools import permutations

from tilts.access.actors import Party, Role
from tilts.boards import api_answers, cries, regions, screens
from tilts.files.score_sheets import read_sheet
from tilts.models import Bout, Cry, LogEntry, Tourney
from tilts.models.bout import FOUGHT
from tilts.models.night import PARTS, Night
from tilts.models.night.memory import caught_up
from tilts.models.picks import Pick, Picker
from tilts.rules import games
from tilts.rules.tilt import Tilt
from tilts.voice.stakes import series_of


def brought_up_to_date(night):
    return caught_up(night, Tourney.objects.get(code=night.code))


def afresh(code):
    return brought_up_to_date(Night.blank(Tourney(code=code, version=-1)))


def contents(night):
    rows = [night.tourney, *(row for kind in PARTS for row in night.rows(kind).values())]
    return [{field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields} for row in rows]


def results(night):
    return {bout.id: (bout.winner_id, bout.by) for bout in night.in_state("done")}


def at_stake(night):
    """The bouts that have been ridden, or begun, in a series of which an earlier bout is open."""
    places = {bout: series.bout for bout in night.bouts.values() if (series := series_of(night, bout))}
    return {
        later.id
        for earlier, later in permutations(places, 2)
        if {*earlier.seats} == {*later.seats} and places[earlier] < places[later]
        if earlier.state != "done" and later.was_contested
    }


def boards(night, host):
    parties = [Party(host, Role.ANYONE | Role.OWNER)]
    parties += [Party(host, Role.JOUSTER, jouster=jouster) for jouster in night.jousters.values()]
    parties += [Party(host, Role.GIVER, favour=favour) for favour in night.favours.values()]
    return {
        (name, getattr(party.jouster or party.favour, "id", "")): screens.board(name, night, party)
        for name, screen in screens.SCREENS.items()
        for party in parties
        if party.roles & screen.allowed
    }


def _outline(region):
    return region.id, region.macro, region.view, [_outline(child) for child in region.children]


def check_screens(night, fresh, host, shown):
    """As a socket would, it renders only what has changed from `shown`."""
    built = boards(fresh, host)
    for screen, remembered in boards(night, host).items():
        for was, is_now in zip(map(_outline, remembered), map(_outline, built[screen]), strict=True):
            assert was == is_now, (screen, was, is_now)
        for kind, region_id, content in regions.changes(shown.get(screen, ()), remembered):
            assert kind == "order" or region_id in content
        shown[screen] = remembered
    assert api_answers.of_tourney(night) == api_answers.of_tourney(fresh)


def check_cries(night):
    """Every one can be worded, and those that stand tell each bout once."""
    told = [cries.tell(night, cry) for cry in night.rows(Cry).values()]
    assert all(cry.text for cry in told)
    standing = Counter((cry.bout, cry.kind) for cry in told if not cry.undone)
    for bout in night.bouts.values():
        assert standing[bout.id, "call"] == bool(bout.setup)
        assert standing[bout.id, "result"] == (bout.state == "done" and all(bout.knights))


def check_knights(night):
    riding = Counter(knight for bout in night.in_state("live") for knight in bout.knights)
    assert set(riding.values()) <= {1}
    for bout in night.in_state("live") + night.in_state("ready"):
        assert not any(night.jousters[knight].gone for knight in bout.knights)
    assert all(bout.state == "live" for bout in night.bouts.values() if bout.wake or bout.timers)
    assert all(bout.state in ("live", "struck") for bout in night.bouts.values() if any(bout.sealed))


def check_tokens(night, ever_devout):
    spent = Counter()
    for bout in night.bouts.values():
        tilt = bout.position if bout.setup else None
        rolls = [roll for ridden in tilt.passes for roll in ridden.rolls] if isinstance(tilt, Tilt) else []
        dice = [roll.die for roll in rolls] + [getattr(tilt, "die", None)]
        spent.update(bout.knights[die.side] for die in dice if die and die.again)
    for knight in night.jousters:
        assert night.rerolls_spent(knight) == spent[knight]
        assert spent[knight] <= (0 if night.worn_by(knight) is None else 2 if knight in ever_devout else 1)


def check_picks(night):
    """Points are paid and taken back bout by bout, and must add up to what the rules give."""
    points = Counter()
    for pick in Pick.objects.filter(bout__tourney_id=night.code):
        bout = night.bouts[pick.bout_id]
        assert pick.jouster_id in bout.knights
        if pick.jouster_id == bout.winner_id and bout.by not in ("bye", "walkover", "forfeit"):
            points[pick.picker_id] += 1 + (2 * bout.picks[bout.winner_id] < sum(bout.picks.values()))
    assert Counter(dict(Picker.objects.filter(tourney_id=night.code).values_list("id", "points"))) == points


def _replayed(entries):
    setup, moves, result = {}, [], None
    for entry in entries:
        match entry.kind:
            case "begin":
                setup = entry.data["setup"]
            case "moves":
                moves = moves + entry.data["moves"]
            case "undo":
                moves = moves[: entry.data["keep"]]
            case "result":
                result = entry.data["winner"], entry.data["by"], entry.data["score"]
            case "reopen":
                result = None
            case "reset":
                setup, moves, result = {}, [], None
    return setup, moves, result


def check_logs(night, since):
    bouts, logs = Bout.objects.filter(tourney_id=night.code, version__gt=since), defaultdict(list)
    for entry in LogEntry.objects.filter(bout__in=bouts).order_by("sequence"):
        logs[entry.bout_id].append(entry)
    for bout in bouts:
        assert [entry.sequence for entry in logs[bout.id]] == list(range(1, bout.step + 1))
        stored = (bout.winner_id, bout.by, bout.score) if bout.state == "done" else None
        assert _replayed(logs[bout.id]) == (bout.setup, bout.moves, stored)
        judged = (
            games.of(bout.setup).result(read_sheet(games.sheet(bout.setup, bout.moves)).state) if bout.setup else None
        )
        if bout.by in FOUGHT:
            assert (bout.knights[judged.winner], judged.by, list(judged.score)) == stored
