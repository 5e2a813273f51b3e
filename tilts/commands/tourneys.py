"""Making tourneys, changing their settings, and deleting them."""

import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from django.utils import timezone
from pydantic import AfterValidator, AwareDatetime, Field

from tilts import notify
from tilts.access import lookup, rates
from tilts.access.actors import Actor, Role, party_to
from tilts.fields.chats import ChatOptions
from tilts.fields.entries import Entry
from tilts.fields.house_rules import HouseRules
from tilts.fields.options import Options
from tilts.fields.values import Flag, Id, Name, Values
from tilts.models import Kind, Status, Tourney
from tilts.models.night import load
from tilts.refusals import Illegal, Invalid, Unavailable
from tilts.rules.draws import FORMATS
from tilts.rules.games import Game
from tilts.rules.knights import EQUAL_STAT
from tilts.rules.names import folded

from . import discord, draw, limbo, naming, registry, roll_keeping, seasons
from .act import Act, acting, founding
from .admission import share_places
from .catalogue import Answer, Confirmation, command
from .hosts import require_host
from .locks import locking, writing
from .progress import sync_draw, sync_tourney

PRACTICE_LASTS = timedelta(hours=1)
_SWEPT_AT_ONCE = 5
_REST_SECONDS = 0.03
_OWN_FIELDS = {"name", "listed", "starts_at"}
_FIXED_BY_THE_DRAW = ("game", "format", "stats", "budget")  # and the formats' own settings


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
    a: Entry
    b: Entry


class Practice(Values):
    game: Game = Game.TILT
    tapping: Flag = False


def _apply(act: Act, params: Settings) -> None:
    act.set_options(**params.model_dump(exclude_unset=True, exclude={*_OWN_FIELDS, "copy_of"}))
    for name in _OWN_FIELDS & params.model_fields_set:
        setattr(act.tourney, name, getattr(params, name))
    if act.night.options.best_of > 1 and "best_of" not in act.night.format.settings:
        advice = "Choose single bouts first, or keep to a knockout."
        raise Invalid(f"A series needs a knockout, with or without pools. {advice}", field="best_of")
    one_side = folded(act.night.options.first_house)
    if one_side and one_side == folded(act.night.options.second_house):
        raise Invalid("A war needs two different houses.", field="second_house")
    seasons.check_membership(act)
    if act.tourney.starts_at != act.before.tourney.starts_at:
        act.tourney.check_in_open = None
    if act.night.check_in_is_open(act.now):
        act.tourney.check_in_open = True


def create(actor: Actor, params: NewTourney) -> Answer:
    tourney = Tourney(host_id=require_host(actor))
    if params.copy_of:
        original = lookup.find(params.copy_of, actor)
        party_to(original, actor).require(Role.HOST)
        if original.tourney.kind != Kind.TOURNEY:
            raise Illegal("That is a single bout, and has no tourney's settings to copy.", field="copy_of")
        tourney.chosen = original.tourney.chosen
        if not seasons.is_open_to(tourney.host_id, original.options.season):
            tourney.chosen = tourney.chosen | {"season": None}
    with founding(tourney, actor) as act:
        _apply(act, params)
        discord.start_as_usual(act)
    return {"code": tourney.code}


def single_bout(act: Act, params: Friendly) -> Answer:
    act.set_options(**params.model_dump(exclude={"a", "b"}), melee="none", favours=False, auto_lists=1)
    knights = registry.enrol(act, [params.a, params.b], Status.ENTERED)
    draw.start(act, draw.Seeding(seeding="entry"))
    (bout,) = act.night.bouts
    return {"code": act.tourney.code, "bout": bout, "jousters": [registry.introduction(each) for each in knights]}


def create_friendly(actor: Actor, params: Friendly) -> Answer:
    name = naming.bill(params.a.name, params.b.name)
    with founding(Tourney(host_id=require_host(actor), kind=Kind.FRIENDLY, name=name), actor) as act:
        return single_bout(act, params)


def create_practice(actor: Actor, code: str, params: Practice) -> Answer:
    """A bout against the computer, in a tourney of its own that is listed nowhere and is soon swept away."""
    rates.PRACTICES.spend(actor.address)
    night = load(code)
    knight = party_to(night, actor).jouster
    parent = night.tourney
    you = Entry(name="The stranger", body=EQUAL_STAT, handling=EQUAL_STAT)
    if knight and folded(knight.name) != "the squire":
        body, handling = night.stats(knight)
        you = Entry(name=knight.name, arms=knight.arms, body=body or EQUAL_STAT, handling=handling or EQUAL_STAT)
    squire = Entry(name="The squire", body=EQUAL_STAT, handling=EQUAL_STAT, computer=True)
    tourney = Tourney(host_id=parent.host_id, kind=Kind.PRACTICE, name="Practice", parent_id=parent.parent_id or code)
    tourney.chosen = {"show_odds": night.options.show_odds}
    with founding(tourney, Actor()) as act:
        bout = Friendly(game=params.game, tapping=params.tapping, rules=night.options.rules, a=you, b=squire)
        answer = single_bout(act, bout)
    yours, _ = answer.pop("jousters")
    return {**answer, **yours}


def sweep_practices() -> None:
    """A few at a time, with a rest between, since every tourney's ploys wait for the same lock."""
    old = Tourney.objects.filter(kind=Kind.PRACTICE, created_at__lt=timezone.now() - PRACTICE_LASTS)
    while codes := list(old.values_list("code", flat=True)[:_SWEPT_AT_ONCE]):
        with writing():
            Tourney.objects.filter(code__in=codes).delete()
        time.sleep(_REST_SECONDS)


@command(Role.HOST, "settings", edits=True)
def change_settings(act: Act, params: Settings) -> None:
    """Changes the settings given. A live bout keeps the house rules that it began with."""
    was = act.night.options
    _apply(act, params)
    if act.tourney.kind == Kind.PRACTICE:
        raise Illegal("A practice bout has no settings.")
    if act.tourney.kind == Kind.FRIENDLY and act.night.options.melee != "none":
        raise Illegal("A single bout has no Melee.", field="melee")
    if act.tourney.is_drawn:
        _check_fits_the_draw(act, was)
    if act.before.format.between_houses and act.night.format.between_houses:
        _rename_side(act, was.first_house, act.night.options.first_house)
        _rename_side(act, was.second_house, act.night.options.second_house)
    share_places(act)
    if (was.melee, was.third_place) != (act.night.options.melee, act.night.options.third_place):
        act.tourney.melee_waived = act.tourney.melee_waived and was.melee == act.night.options.melee
        sync_draw(act)  # these two can give a finished tourney another bout
    sync_tourney(act)
    if act.undone:
        raise Illegal(" ".join(["That would undo play.", *act.in_words(act.undone)]))


def _rename_side(act: Act, old: str, new: str) -> None:
    """Its knights go with it, unless that would mix them with another house's, which could not be undone."""
    if old == new or not (old and new):
        return
    houses = (*act.before.sides(), *(each.house for each in act.before.jousters.values()))
    if folded(new) != folded(old) and folded(new) in map(folded, houses):
        return
    for jouster in act.before.jousters.values():
        if folded(jouster.house) == folded(old):
            act.edit(act.night.jousters[jouster.id]).house = new


def _check_fits_the_draw(act: Act, was: Options) -> None:
    now = act.night.options
    fixed = [*_FIXED_BY_THE_DRAW, *(name for rules in FORMATS.values() for name in rules.settings)]
    if not act.tourney.ended_early:
        fixed = [name for name in fixed if name != "third_place"]
    for name in fixed:
        if getattr(was, name) != getattr(now, name):
            setting = name if name in ("game", "format") else f"setting {name.replace('_', ' ')}"
            raise Illegal(f"The {setting} cannot change after the draw. Take the draw back first.", field=name)
    drawn = sum(holder is not None for holder in act.tourney.seats)
    if now.cap != was.cap and act.night.place_count < drawn:
        raise Illegal(f"The draw has {drawn} knights. To have fewer, take the draw back first.", field="cap")


@command(Role.STAFF, edits=True)
def chat(act: Act, params: ChatOptions) -> None:
    """Sets which chat the herald's lines are cut to fit."""
    act.set_options(**params.model_dump(exclude_unset=True))


def _let_a_copy_count(deleted: Tourney, actor: Actor) -> None:
    """It takes its original's place in the records."""
    twin = roll_keeping.twins_of(deleted).order_by("is_copy", "code").first()
    if twin and twin.is_copy and not deleted.is_copy:
        with acting(twin.code, actor) as act:
            act.tourney.is_copy = False


def delete(actor: Actor, code: str, params: Confirmation) -> Answer:
    with locking(code) as night:
        party_to(night, actor).require(Role.OWNER)
        if not params.confirm:
            raise Invalid("Deleting a tourney cannot be undone, so it must be confirmed.", field="confirm")
        limbo.banish(code)
        roll_keeping.after_deletion(night)
    notify.changed(code, night.tourney.version + 1)
    _let_a_copy_count(night.tourney, actor)
    with suppress(Unavailable):  # it has gone all the same, and the sweep will finish
        limbo.clear(code)
    return {"ok": True}
