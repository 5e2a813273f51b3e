"""Making tourneys, changing their settings, and deleting them."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from django.conf import settings
from django.utils import timezone
from pydantic import AfterValidator, AwareDatetime, Field

from tilts import notify
from tilts.access import lookup, rates
from tilts.access.actors import Actor, Role, party_to
from tilts.models import Kind, Phase, Status, Tourney
from tilts.models.night import load
from tilts.models.options import ChatOptions, HouseRules, Options
from tilts.models.values import Flag, Id, Name, Values
from tilts.refusals import Illegal, Invalid
from tilts.rules.games import Game
from tilts.rules.names import folded

from . import draw, naming, registry
from .act import Act, founding, writing
from .admission import fill_places
from .catalogue import Answer, command
from .hosts import require_host
from .progress import review

PRACTICE_LASTS = timedelta(hours=1)
_OWN_FIELDS = {"name", "listed", "starts_at"}
_FIXED_BY_THE_DRAW = ("game", "format", "rounds")


def _this_age(moment: datetime) -> datetime:
    if not 2000 <= moment.year <= 2999:
        raise ValueError("must be between the years 2000 and 2999")
    return moment.astimezone(UTC)


class Settings(Options):
    name: Name = ""
    listed: Flag = Field(False, description="Shown on the site's front page.")
    starts_at: Annotated[AwareDatetime, AfterValidator(_this_age)] | None = None


class NewTourney(Settings):
    name: Name
    copy_of: Id = Field("", description="The code of a tourney whose settings are the starting point.")


class Friendly(Values):
    game: Game = Game.TILT
    rules: HouseRules = HouseRules()
    tapping: Flag = False
    judge: Literal["software", "herald"] = "software"
    a: registry.Entry
    b: registry.Entry


class Practice(Values):
    game: Game = Game.TILT
    tapping: Flag = False


class Deletion(Values):
    confirm: Flag = False


def _apply(act: Act, order: Settings) -> None:
    act.set_options(**order.model_dump(exclude_unset=True, exclude={*_OWN_FIELDS, "copy_of"}))
    for name in _OWN_FIELDS & order.model_fields_set:
        setattr(act.tourney, name, getattr(order, name))


def first_options() -> Options:
    """Under a public address the code may be seen on a stream, so sign-ups wait for approval."""
    return Options(approval=bool(settings.PUBLIC_URL))


def create(actor: Actor, order: NewTourney) -> Answer:
    tourney = Tourney(host_id=require_host(actor), chosen=first_options().model_dump(mode="json"))
    if order.copy_of:
        model = lookup.find(order.copy_of, actor)
        party_to(model, actor).require(Role.HOST)
        if model.tourney.kind != Kind.TOURNEY:
            raise Illegal("That is a single bout, and has no tourney's settings to copy.", field="copy_of")
        tourney.chosen = model.tourney.chosen
    with founding(tourney, actor) as act:
        _apply(act, order)
    return {"code": tourney.code}


def _single_bout(act: Act, order: Friendly) -> Answer:
    act.set_options(**order.model_dump(exclude={"a", "b"}), melee="none", favours=False, auto_lists=1)
    knights = registry.enrol(act, [order.a, order.b], Status.ENTERED)
    draw.start(act, draw.Seeding(seeding="entry"))
    (bout,) = act.night.bouts
    return {"code": act.tourney.code, "bout": bout, "jousters": [registry.introduction(each) for each in knights]}


def create_friendly(actor: Actor, order: Friendly) -> Answer:
    name = naming.bill(order.a.name, order.b.name)
    with founding(Tourney(host_id=require_host(actor), kind=Kind.FRIENDLY, name=name), actor) as act:
        return _single_bout(act, order)


def create_practice(actor: Actor, code: str, order: Practice) -> Answer:
    """A bout against the computer, in a tourney of its own that is listed nowhere and is soon swept away."""
    rates.PRACTICES.spend(actor.address)
    night = load(code)
    knight, parent = party_to(night, actor).jouster, night.tourney
    you = registry.Entry(name="The stranger", body=4, handling=4)
    if knight and folded(knight.name) != "the squire":
        you = registry.Entry(name=knight.name, arms=knight.arms, body=knight.body or 4, handling=knight.handling or 4)
    squire = registry.Entry(name="The squire", body=4, handling=4, computer=True)
    tourney = Tourney(host_id=parent.host_id, kind=Kind.PRACTICE, name="Practice", parent_id=parent.parent_id or code)
    tourney.chosen = {"show_odds": night.options.show_odds}
    with founding(tourney, Actor()) as act:
        bout = Friendly(game=order.game, tapping=order.tapping, rules=night.options.rules, a=you, b=squire)
        answer = _single_bout(act, bout)
    return {"code": answer["code"], "bout": answer["bout"], **answer["jousters"][0]}


def sweep_practices() -> None:
    old = Tourney.objects.filter(kind=Kind.PRACTICE, created_at__lt=timezone.now() - PRACTICE_LASTS)
    if old.exists():
        with writing():
            old.delete()


@command(Role.HOST, "settings")
def change_settings(act: Act, order: Settings) -> None:
    """Changes the settings given. A live bout keeps the house rules that it began with."""
    was = act.night.options
    _apply(act, order)
    if act.tourney.kind == Kind.PRACTICE:
        raise Illegal("A practice bout has no settings.")
    if act.tourney.kind == Kind.FRIENDLY and act.night.options.melee != "none":
        raise Illegal("A single bout has no Melee.", field="melee")
    if act.tourney.phase != Phase.PAGEANT:
        for name in _FIXED_BY_THE_DRAW:
            if getattr(was, name) != getattr(act.night.options, name):
                raise Illegal(f"The {name} cannot change after the draw. Take the draw back first.", field=name)
    fill_places(act)
    review(act)
    if act.undone:
        raise Illegal(f"That would undo play. {' '.join(act.undone)}")


@command(Role.STAFF)
def chat(act: Act, order: ChatOptions) -> None:
    """Sets which chat the herald's lines are cut to fit."""
    act.set_options(**order.model_dump(exclude_unset=True))


def delete(actor: Actor, code: str, order: Deletion) -> Answer:
    with writing():
        night = load(code, lock=True)
        party_to(night, actor).require(Role.OWNER)
        if not order.confirm:
            raise Invalid("Deleting a tourney cannot be undone, so it must be confirmed.", field="confirm")
        Tourney.objects.filter(code=code).delete()
    notify.changed(code, night.tourney.version + 1)
    return {"ok": True}
