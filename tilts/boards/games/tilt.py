"""The tilt on screen: sealed ploys, then dice."""

from collections.abc import Iterator
from typing import NamedTuple

from tilts.boards.clock import Clock, clock
from tilts.boards.knights import names
from tilts.boards.next_action import Action, command
from tilts.boards.regions import Region
from tilts.fields.options import Options
from tilts.models import Bout
from tilts.models.night import Night
from tilts.rules.dice import FACES, Die
from tilts.rules.knights import Ploy
from tilts.rules.odds import known_pass_odds
from tilts.rules.plurals import counted
from tilts.rules.sides import Side
from tilts.rules.tilt import SPEND, Ending, Tilt
from tilts.voice.bouts import speaker_for
from tilts.voice.cast import riders
from tilts.voice.games.tilt import ToldPass, tell_last_pass, tell_passes

from . import die_labels, situation
from .shape import GameBoard, Kit, Mark, Passage, Progress, Question
from .tilt_odds import TiltOdds


class ShownPloy(NamedTuple):
    name: Ploy
    given_by: str  # "herald" or "clock", if not by its knight


class ShownDie(NamedTuple):
    side: Side
    kind: str
    purpose: str
    face: int
    needs: str
    success: bool
    again: bool
    caption: str
    working: str
    lances: int


class ShownPass(NamedTuple):
    number: int
    ploys: tuple[ShownPloy, ...]
    dice: tuple[ShownDie, ...]
    story: str
    upshot: str  # how the story ends, for a screen with no room for all of it
    complete: bool
    fallen: Side | None


class RerollChoice(NamedTuple):
    bout: str
    step: int
    stake: str
    clock: Clock | None


class PloyChoice(NamedTuple):
    bout: str
    number: int
    open: tuple[Ploy, ...]
    chosen: str
    locked: bool
    opponent_sealed: bool
    clock: Clock | None


def _shown_die(tilt: Tilt, index: int, place: int) -> ShownDie:
    ridden = tilt.passes[index]
    roll = ridden.rolls[place]
    die = roll.die
    breaks_lance = roll.success and die.purpose == tilt.rules.lance_breaks_on
    return ShownDie(
        side=die.side,
        kind=die.purpose,
        purpose=die_labels.purpose(die),
        face=roll.face,
        needs=die.needs,
        success=roll.success,
        again=die.again,
        caption=die_labels.caption(tilt, index, place),
        working=die_labels.working(roll),
        lances=ridden.ploys[die.side].lances if breaks_lance else 0,
    )


def _fallen(tilt: Tilt) -> Side | None:
    if tilt.winner is None or tilt.by not in (Ending.UNHORSED, Ending.WOUNDS):
        return None
    return tilt.winner.other


def _told(night: Night, bout: Bout) -> list[ToldPass]:
    return tell_passes(speaker_for(night, bout), bout.position, riders(night, bout))


def _shown_pass(bout: Bout, index: int, told: ToldPass) -> ShownPass:
    tilt: Tilt = bout.position
    ridden = tilt.passes[index]
    is_last = index == len(tilt.passes) - 1
    sentences = [each for each in told.sentences if each]
    return ShownPass(
        number=index + 1,
        ploys=tuple(map(ShownPloy, ridden.ploys, bout.hands[index])),
        dice=tuple(_shown_die(tilt, index, place) for place in range(len(ridden.rolls))),
        story=told.text,
        upshot=sentences[-1],
        complete=not (is_last and tilt.mid_pass),
        fallen=_fallen(tilt) if is_last else None,
    )


def _may_reroll(tilt: Tilt, side: Side) -> bool:
    return tilt.offer is not None and tilt.offer.die.side is side


def _die_fields(die: Die) -> dict[str, str]:
    return {"side": die.side.letter, "purpose": die.purpose, "needs": die.needs}


class TiltBoard(GameBoard):
    unit = "lance"
    margins = ("Unhorsings", "Lances")
    tie_break = "unhorsings and the lead in lances"
    play_macro = "cards.ridden"
    odds = TiltOdds()

    def margin_text(self, margin: tuple[int, ...]) -> str:
        match margin:
            case (unhorsings, lances):
                return f"{counted(unhorsings, 'unhorsing')}, {lances:+} {'lance' if abs(lances) == 1 else 'lances'}"
        return ""

    def move_in_words(self, move: object, names: dict[str, str]) -> str:
        match move:
            case [str(first), str(second)]:
                return f"{names['a']}'s {first.capitalize()} against {names['b']}'s {second.capitalize()}"
            case str():
                return "Spent a favour" if move == SPEND else "Kept the favour"
        return f"Rolled {move}"

    def mark(self, bout: Bout, side: Side) -> Mark:
        if _may_reroll(bout.position, side):
            return Mark("Weighing a re-roll", lit=True)
        if bout.position.mid_pass:
            return Mark()
        return Mark("Sealed", lit=True) if bout.sealed[side] else Mark("Choosing")

    def kit(self, bout: Bout, side: Side) -> Kit:
        tilt: Tilt = bout.position
        return Kit(tilt.knights[side], tilt.riders[side])

    def progress(self, night: Night, bout: Bout) -> Progress:
        tilt: Tilt = bout.position
        both = names(night, bout)
        extra = tilt.number - tilt.rules.passes
        play = f"Extra pass {extra}" if extra > 0 else f"Pass {tilt.number} of {tilt.rules.passes}"
        if tilt.offer:
            return Progress(play, f"{both[tilt.offer.die.side]} may spend a favour")
        if tilt.die:
            return Progress(play, f"{both[tilt.die.side]} rolls {die_labels.purpose(tilt.die)}")
        return Progress(play, "The herald will reveal the ploys" if all(bout.sealed) else "")

    def plays(self, night: Night, bout: Bout) -> list[ShownPass]:
        return [_shown_pass(bout, index, told) for index, told in enumerate(_told(night, bout))]

    def latest_play(self, night: Night, bout: Bout, region_id: str) -> Region:
        tilt: Tilt = bout.position
        told = tell_last_pass(speaker_for(night, bout), tilt, riders(night, bout))
        return Region(region_id, self.play_macro, _shown_pass(bout, len(tilt.passes) - 1, told))

    def stories(self, night: Night, bout: Bout) -> list[str]:
        return [told.text for told in _told(night, bout)]

    def briefs(self, night: Night, bout: Bout) -> list[str]:
        return [told.brief for told in _told(night, bout) if told.brief]

    def passages(self, night: Night, bout: Bout, index: int) -> list[Passage]:
        tilt: Tilt = bout.position
        both = names(night, bout)
        rolls = tilt.passes[index].rolls
        dice = (f"{both[roll.die.side]} {die_labels.purpose(roll.die)}: {die_labels.working(roll)}" for roll in rolls)
        return list(map(Passage, _told(night, bout)[index].sentences, ["", *dice, ""]))

    def controls(self, night: Night, bout: Bout, side: Side) -> Region:
        tilt: Tilt = bout.position
        if _may_reroll(tilt, side):
            offer = RerollChoice(bout.id, bout.step, die_labels.stake(tilt), clock(bout))
            return Region("controls", "rider.reroll", offer)
        view = PloyChoice(
            bout=bout.id,
            number=tilt.number,
            open=tilt.ploys_open(side),
            chosen=tilt.passes[-1].ploys[side] if tilt.mid_pass else bout.sealed[side],
            locked=tilt.mid_pass or all(bout.sealed),
            opponent_sealed=bool(bout.sealed[side.other]),
            clock=clock(bout),
        )
        return Region("controls", "rider.ploys", view)

    def situation(self, night: Night, bout: Bout, side: Side) -> str:
        tilt: Tilt = bout.position
        if tilt.mid_pass:
            return ""
        return situation.of_tilt(tilt, side, known_pass_odds(tilt) if night.options.show_odds else None)

    def open_pass(self, bout: Bout) -> int:
        tilt: Tilt = bout.position
        return tilt.number

    def is_awaited(self, bout: Bout, side: Side) -> bool:
        return _may_reroll(bout.position, side) if bout.position.mid_pass else not bout.sealed[side]

    def ploys_to_enter(self, bout: Bout, side: Side) -> tuple[Ploy, ...]:
        tilt: Tilt = bout.position
        sealed_by_knight = bout.sealed[side] and side not in bout.entered_by_staff()
        if tilt.mid_pass or all(bout.sealed) or sealed_by_knight:
            return ()
        return tilt.ploys_open(side)

    def question(self, night: Night, bout: Bout) -> Question:
        tilt: Tilt = bout.position
        both = names(night, bout)
        this_step = {"id": bout.id, "step": bout.step}
        if tilt.offer and night.rider(bout, tilt.offer.die.side).phoneless:
            spend = Action("Spend the favour", command("bouts.reroll", **this_step, spend=True))
            keep = Action("Keep it", command("bouts.reroll", **this_step, spend=False))
            return Question(f"Ask {both[tilt.offer.die.side]}: “{die_labels.stake(tilt)}”", (spend, keep))
        if tilt.die:
            asked = f"{both[tilt.die.side]} rolls {die_labels.purpose(tilt.die)}, needing {tilt.die.needs}."
            if night.options.dice == "table":
                faces = (Action(str(face), command("bouts.advance", **this_step, face=face)) for face in FACES)
                return Question(asked, tuple(faces))
            return Question(asked, (Action("Roll the die", command("bouts.advance", **this_step)),))
        if all(bout.sealed):
            reveal = Action("Reveal the ploys", command("bouts.advance", **this_step))
            return Question("Both ploys are sealed.", (reveal,))
        return Question()

    def tools(self, bout: Bout) -> list[Action]:
        if not bout.entered_by_staff():
            return []
        return [Action("Undo the entered ploy", command("bouts.undo", id=bout.id, step=bout.step))]

    def api_fields(self, bout: Bout) -> dict[str, object]:
        tilt: Tilt = bout.position
        return {
            "pass": tilt.number,
            "die": _die_fields(tilt.die) if tilt.die else None,
            "offer": _die_fields(tilt.offer.die) if tilt.offer else None,
            "stake": die_labels.stake(tilt),
        }

    def house_rules(self, options: Options) -> Iterator[str]:
        rules = options.rules
        yield f"A tilt is {counted(rules.passes, 'pass', 'passes')}, and a lance breaks on a {rules.lance_breaks_on}."
        if rules.naturals:
            yield "To hit and to wound, a 6 always succeeds and a 1 always fails."
        if rules.carry_wounds:
            yield "Wounds carry over from one tilt to the next."
        yield {
            "own": "Bring your own Body and Handling.",
            "equal": "Every knight has the same stats.",
            "budget": f"Share {options.budget} points between Body and Handling, from 2 to 6 each.",
        }[options.stats]
        if options.ploy_seconds:
            yield f"You have {counted(options.ploy_seconds, 'second')} to choose a ploy."
        if options.dice == "table":
            yield "Dice are rolled in the game."
        if options.virtues:
            yield "The champion earns a Virtue, and past champions may bear theirs."
        if options.favours:
            price = f"costs {options.price:,} {options.currency}" if options.price else "is free"
            yield f"A spectator's favour gives a knight a re-roll, and {price}."
