"""Entries: making them, changing them, and their private links."""

from collections.abc import Collection, Sequence
from typing import Any

from tilts import addresses
from tilts.access import links, rates
from tilts.access.actors import HERALD_POST, Role
from tilts.fields.entries import Amendment, Bearing, Enrolment, Entries, NewEntry, Profile, SignUp
from tilts.models import Jouster, Kind, Phase, Status
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.models.roll import KnightState, LastingKnight, roll_of, virtues_by_knight
from tilts.refusals import Illegal, Invalid, Missing, NameTaken
from tilts.rules import arms
from tilts.rules.draws.terms import FIELD_LIMIT
from tilts.rules.knights import BUDGET_STATS, ENTRY_LIMIT, STATS
from tilts.rules.names import folded

from . import naming, strangers, virtues
from .act import Act
from .catalogue import Answer, command
from .progress import sync_tourney


def introduction(jouster: Jouster) -> Answer:
    return {"id": jouster.id, **links.of_jouster(jouster).key_and_link, "status": jouster.status}


def has_room(act: Act) -> bool:
    return act.tourney.phase == Phase.PAGEANT and len(act.night.having(Status.ENTERED)) < act.night.place_count


def _place(act: Act) -> Status:
    if has_room(act):
        return Status.ENTERED
    # Strangers may have filled the field with junk, which must not stop the host.
    may_wait = act.party.roles & Role.HOST and any(each.origin for each in act.night.having(Status.ENTERED))
    if act.tourney.phase == Phase.PAGEANT and not act.night.options.cap and not may_wait:
        raise Illegal(f"The field is full: a tourney has at most {FIELD_LIMIT} knights.")
    return Status.RESERVE


def _post(act: Act, jouster: Jouster, rider: str | None) -> str:
    if rider:
        return act.party.posts[0] if rider == "me" else HERALD_POST
    # Only "me" can name a host, so naming nobody is not taken to mean that they have stopped riding.
    return "" if jouster.staff in (HERALD_POST, *act.party.posts) else jouster.staff


def describe(act: Act, jouster: Jouster, params: Bearing) -> None:
    """Copies what was given, and only that, so that two people editing do not undo each other."""
    changes: dict[str, Any] = params.model_dump(mode="json", exclude_unset=True, exclude={"late", "knight"})
    if "staff" in changes:
        changes["staff"] = _post(act, jouster, changes["staff"])
    if "virtue" in changes:
        changes["virtue"] = changes["virtue"] or ""
    changes["arms"] = arms.parse(params.arms).code if params.arms else jouster.arms
    for name, value in changes.items():
        setattr(jouster, name, value)
    if jouster.id not in act.night.jousters:
        jouster.house = _as_the_side_is_spelt(act.night, jouster.house)
    if jouster.status != Status.HOST_CHAMPION:
        _check_stats(act.night, jouster, changed=changes.keys())


def _as_the_side_is_spelt(night: Night, house: str) -> str:
    """A war's screens name each side by its first knight's house."""
    return next((side for side in night.sides() if folded(side) == folded(house)), house)


def budget_rule(night: Night) -> str:
    each = f"from {min(BUDGET_STATS)} to {max(BUDGET_STATS)}"
    return f"Body and Handling must add up to {night.options.budget}, and each be {each}."


def keeps_to_budget(night: Night, jouster: Jouster) -> bool:
    if not (night.asks_for_stats and night.options.stats == "budget"):
        return True
    stats = [jouster.body or 0, jouster.handling or 0]
    return sum(stats) == night.options.budget and all(stat in BUDGET_STATS for stat in stats)


def has_fit_stats(night: Night, jouster: Jouster) -> bool:
    has_both = jouster.body is not None and jouster.handling is not None
    return not night.asks_for_stats or (has_both and keeps_to_budget(night, jouster))


def _check_stats(night: Night, jouster: Jouster, changed: Collection[str]) -> None:
    if not night.asks_for_stats:
        return
    sets_stats = any(name in changed for name in ("body", "handling")) or jouster.id not in night.jousters
    if sets_stats and not keeps_to_budget(night, jouster):
        raise Invalid(budget_rule(night), field="body")
    for stat in ("body", "handling"):
        if getattr(jouster, stat) is None:
            raise Invalid(f"{stat.capitalize()} is needed: a whole number from {STATS[0]} to {STATS[-1]}.", field=stat)


def _require_a_side(night: Night, house: str) -> None:
    """In a war. Until two houses are known, any will do."""
    sides = night.sides()
    is_a_third = len(sides) == 2 and folded(house) not in map(folded, sides)
    if night.format.between_houses and (is_a_third or not house):
        choice = f": {' or '.join(sides)}" if len(sides) == 2 else ""
        raise Invalid(f"This is a war, so choose the house that you ride for{choice}.", field="house")


def _cure_for_namesake(act: Act, jouster: Jouster) -> str:
    """A knight who is picked from the roll comes with their name."""
    is_picked = jouster.knight_id and jouster.id not in act.before.jousters and act.party.roles & Role.HOST
    if not is_picked:
        return "Choose another, or add a house."
    if act.night.format.between_houses:
        return "Put the two on different sides, or leave one out."
    return "Leave one out, or first give the other a different house."


def _refuse_namesakes(act: Act) -> None:
    seen: set[tuple[str, str]] = set()
    for jouster in act.night.jousters.values():
        identity = (folded(jouster.name), folded(jouster.house))
        if identity in seen:
            raise NameTaken(f"The name {jouster.name} is taken. {_cure_for_namesake(act, jouster)}", field="name")
        seen.add(identity)


def entry_of(night: Night, knight_id: str) -> Jouster | None:
    return next((each for each in night.jousters.values() if each.knight_id == knight_id), None)


def _newcomer(act: Act, params: SignUp, status: Status, borne: set[str]) -> Jouster:
    if not params.name:
        raise Invalid("Name is needed.", field="name")
    jouster = Jouster(status=status, arms=arms.generate(params.name, borne).code)
    describe(act, jouster, params)
    return jouster


def _returner(act: Act, params: Enrolment, status: Status, knight: LastingKnight | None, earned: list[str]) -> Jouster:
    if knight is None:
        raise Missing("There is no such knight on this host's roll.", field="knight")
    if entry_of(act.night, knight.id):
        raise Illegal(f"{knight.label} is entered already.", field="knight")
    if knight.state == KnightState.RETIRED:
        raise Illegal(f"{knight.label} has retired. The host can bring them back, on the roll.", field="knight")
    jouster = Jouster(knight_id=knight.id, status=status, virtue=virtues.usual(earned), **knight.likeness)
    try:
        describe(act, jouster, params)
    except Invalid as refusal:
        raise Invalid(f"{knight.label}: {refusal}", field=refusal.field) from None
    return jouster


def enrol(
    act: Act, entries: Sequence[SignUp], status: Status | None = None, *, self_made: bool = False
) -> list[Jouster]:
    borne = {jouster.arms for jouster in act.night.jousters.values()}
    origin = strangers.origin(act) if self_made else ""
    # Sign-ups and the host's entries are counted apart, so that neither can shut the other out.
    room = ENTRY_LIMIT - sum(bool(jouster.origin) == bool(origin) for jouster in act.night.jousters.values())
    knight_ids = [each.knight for each in entries if isinstance(each, Enrolment) and each.knight]
    knights = roll_of(act.tourney.host_id).in_bulk(knight_ids)
    earned = virtues_by_knight(knight_ids, but=act.tourney.code) if knight_ids else {}
    enrolled: list[Jouster] = []
    for params in entries:
        if len(enrolled) >= room:
            raise Illegal(f"The registry is full: it holds at most {ENTRY_LIMIT} entries, reserves included.")
        place = status or _place(act)
        if isinstance(params, Enrolment) and params.knight:
            jouster = _returner(act, params, place, knights.get(params.knight), earned[params.knight])
        else:
            jouster = _newcomer(act, params, place, borne)
        jouster.origin = origin
        borne.add(jouster.arms)
        enrolled.append(act.add(jouster))
    _refuse_namesakes(act)
    return enrolled


def amend(act: Act, jouster: Jouster, params: SignUp) -> None:
    name = jouster.name
    house = jouster.house
    describe(act, jouster, params)
    if act.night.format.between_houses and jouster.id in act.tourney.seats and folded(house) != folded(jouster.house):
        raise Illegal("Nobody can change sides once a war is drawn. Take the draw back first.", field="house")
    _refuse_namesakes(act)
    if (name, house) != (jouster.name, jouster.house):
        naming.retell(act, {jouster.id: act.night.label(jouster.id)})
    if act.tourney.phase != Phase.PAGEANT and name != jouster.name and jouster.status != Status.PENDING:
        act.announce(Happening(What.RENAMED, (jouster.id,)))
    sync_tourney(act)


def _require_registry(act: Act, *, late: bool = False) -> None:
    # A walkover may have ended the tourney while the host was still looking for a reserve.
    over = act.tourney.phase == Phase.DONE and not (late and act.party.roles & Role.HOST)
    if act.tourney.kind != Kind.TOURNEY or over:
        raise Illegal("This tourney takes no more entries.")
    if act.tourney.phase != Phase.PAGEANT and not late:
        raise Illegal("The draw has been made. Mark the entry as late, and it will join the reserves.", field="late")


@command(Role.HOST, "jousters")
def enter(act: Act, params: NewEntry) -> Answer:
    """Enters a knight, and gives their `id` and `key`."""
    _require_registry(act, late=params.late)
    (jouster,) = enrol(act, [params])
    return introduction(jouster)


@command(Role.HOST)
def entries(act: Act, params: Entries) -> Answer:
    """Enters many knights: all of them, or none."""
    _require_registry(act, late=params.late)
    return {"jousters": [introduction(jouster) for jouster in enrol(act, params.entries)]}


def _waits_for_approval(act: Act) -> bool:
    if act.party.roles & Role.HOST:
        return False
    # A router's open port makes a site public without its knowing.
    from_afar = act.night.options.approval is None and addresses.is_on_the_internet(act.party.actor.address)
    return act.night.needs_approval or from_afar


def sign_up(act: Act, params: SignUp, house: str, *, is_vetted: bool = False) -> Jouster:
    if not act.tourney.signups_open:
        raise Illegal("Sign-ups are closed. Ask the host to enter you.")
    if act.party.jouster:
        raise Illegal(f"You are already entered, as {act.party.jouster.name}.")
    _require_registry(act, late=True)
    _require_a_side(act.night, house)
    strangers.require_share(act, act.night.jousters.values(), "sign-ups")
    waits = _waits_for_approval(act) and not is_vetted
    (jouster,) = enrol(act, [params], Status.PENDING if waits else None, self_made=True)
    is_late = act.tourney.is_drawn and act.night.options.check_in
    jouster.checked_in = is_late or act.night.check_in_is_open(act.now)
    jouster.staff = next(iter(act.party.posts), "")
    return jouster


@command(Role.ANYONE)
def join(act: Act, params: SignUp) -> Answer:
    """Signs oneself up."""
    rates.JOINS.spend(act.party.actor.address, act.tourney.code)
    return introduction(sign_up(act, params, params.house))


@command(Role.HOST, edits=True)
def edit(act: Act, jouster: Jouster, params: Amendment) -> None:
    """Changes the fields given. A live bout keeps the stats that it began with."""
    amend(act, jouster, params)


def is_fixed(night: Night, jouster: Jouster) -> bool:
    vetted = night.needs_approval and jouster.status != Status.PENDING
    return vetted or night.tourney.phase != Phase.PAGEANT


@command(Role.JOUSTER, edits=True)
def profile(act: Act, jouster: Jouster, params: Profile) -> None:
    """Changes one's own entry. Once the host has approved it or made the draw, only arms and pronouns can change."""
    changed = {name for name in params.model_fields_set if getattr(params, name) != getattr(jouster, name)}
    changed -= {"arms", "pronouns"}  # chosen from lists, so they need nobody's approval
    was_vetted = jouster.status != Status.PENDING and _waits_for_approval(act)
    if changed and (was_vetted or is_fixed(act.night, jouster)):
        raise Illegal(
            "Only your arms and pronouns can be changed now. Ask the host for anything else.", field=min(changed)
        )
    if "house" in changed:
        _require_a_side(act.night, params.house)
    amend(act, jouster, params)


@command(Role.HOST, "link")
def show_link(act: Act, jouster: Jouster) -> Answer:
    """Gives the knight's present key again."""
    return introduction(jouster)


@command(Role.HOST)
def relink(act: Act, jouster: Jouster) -> Answer:
    """Gives a fresh key. The old one stops working, open sockets included."""
    jouster.generation += 1
    return introduction(jouster)
