"""What the typed games share on screen: READY, the judge's call, then an exchange of lines."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tilts.boards.clock import Clock, clock
from tilts.boards.next_action import Action, command
from tilts.boards.regions import Region
from tilts.fields.options import Options
from tilts.models import Bout
from tilts.models.night import Night
from tilts.paths import url
from tilts.rules import games
from tilts.rules.plurals import counted
from tilts.rules.sides import BY_LETTER, SIDES, Pair, Side
from tilts.rules.typed import JUDGE, exchanges, plain
from tilts.voice.bouts import speaker_for
from tilts.voice.cast import riders
from tilts.voice.games.typed import tell_points

from . import situation
from .shape import GameBoard, Mark, Progress, Question

LINES_SHOWN = 10


class ShownLine(NamedTuple):
    side: Side | None  # None for the judge
    text: str
    counted: bool
    blow: str  # "attack", "defence" or ""


class ShownExchange(NamedTuple):
    number: int
    lines: tuple[ShownLine, ...]
    score: Pair[int]
    scorer: Side | None = None
    reason: str = ""
    story: str = ""


class LatestExchange(NamedTuple):
    exchange: ShownExchange | None
    lines_in_bout: int


class Key(NamedTuple):
    """A button that sends a line."""

    label: str
    line: str
    primary: bool = False


class Cue(NamedTuple):
    """What a fighter is told, and the lines that they might tap."""

    prompt: str
    keys: tuple[Key, ...] = ()
    urgent: bool = False  # it is their moment
    short_keys: bool = False


class Keypad(NamedTuple):
    bout: str
    exchange: int
    cue: Cue
    typing: bool
    hint: str  # for one who types
    ready: bool
    engaged: bool
    clock: Clock | None


_READY = Key("READY", "READY", primary=True)
_NAY = Key("NAY", "NAY")


def keys_for(*lines: str) -> tuple[Key, ...]:
    return tuple(Key(line, line) for line in lines)


def blows(*, attacks: tuple[str, ...], defences: tuple[str, ...]) -> dict[str, str]:
    return dict.fromkeys(map(plain, defences), "defence") | dict.fromkeys(map(plain, attacks), "attack")


def _cannot_type(night: Night, bout: Bout, absent: list[str]) -> Question:
    who = " and ".join(absent)
    if any(night.rider(bout, side).computer for side in SIDES):
        advice = f"{who} cannot type here, and the computer cannot fight in chat. Rule on it, or undo the call"
        amend = Action("Rule or undo…", href=f"{url('bout', night.code, bout.id)}#amend")
        return Question(f"{advice}: the host can then lend them a link, or choose another game.", (amend,))
    judge = Action("Judge the log", href=f"{url('judge', night.code)}?bout={bout.id}")
    return Question(f"{who} cannot type here. Hold the bout in chat, then judge its log.", (judge,))


class TypedBoard(GameBoard):
    play_macro = "cards.past_exchange"
    call: str  # the herald's button that opens an exchange
    blows: Mapping[str, str] = {}  # what each line is, by its plain spelling
    typing_hint = ""

    @abstractmethod
    def engaged_status(self, night: Night, bout: Bout) -> str: ...

    @abstractmethod
    def engaged_cue(self, night: Night, bout: Bout, side: Side) -> Cue: ...

    def waiting_status(self, bout: Bout) -> str:
        return "Wait for the call…" if all(bout.ready) else "READY?"

    def waiting_cue(self, bout: Bout, side: Side) -> Cue:
        if bout.ready[side]:
            return Cue("Wait for the call…", (_NAY,))
        return Cue("The judge asks: READY?", (_READY, _NAY))

    def move_in_words(self, move: object, names: dict[str, str]) -> str:
        speakers = names | {JUDGE: "The judge"}
        match move:
            case [str(speaker), text] if speaker in speakers:
                return f"{speakers[speaker]}: {text}"
        return str(move)

    def mark(self, bout: Bout, side: Side) -> Mark:
        if bout.engaged:
            return Mark()
        return Mark("Ready", lit=True) if bout.ready[side] else Mark("Not ready")

    def progress(self, night: Night, bout: Bout) -> Progress:
        status = self.engaged_status(night, bout) if bout.engaged else self.waiting_status(bout)
        return Progress(f"First to {bout.position.tally.target}", status)

    def _shown_line(self, move: list[str], *, counted: bool) -> ShownLine:
        speaker, text = move
        return ShownLine(BY_LETTER.get(speaker), text, counted, self.blows.get(plain(text), ""))

    def plays(self, night: Night, bout: Bout) -> list[ShownExchange]:
        start = games.begin(bout.setup)
        tally = start.tally
        stories = self.stories(night, bout)
        reasons = games.of(bout.setup).reasons
        shown = []
        for number, (places, point) in enumerate(exchanges(start, bout.moves), 1):
            counted = set(places)
            end = places[-1] + 1 if point else len(bout.moves)
            lines = tuple(self._shown_line(bout.moves[at], counted=at in counted) for at in range(places[0], end))
            if point is None:
                shown.append(ShownExchange(number, lines, tally.score))
                continue
            tally = tally.award(*point)
            story = stories[number - 1]
            shown.append(ShownExchange(number, lines, tally.score, point.side, reasons[point.reason], story))
        return shown

    def stories(self, night: Night, bout: Bout) -> list[str]:
        return tell_points(speaker_for(night, bout), bout.position.tally, riders(night, bout))

    def latest_exchange(self, night: Night, bout: Bout) -> ShownExchange | None:
        def build() -> ShownExchange | None:
            return next(reversed(self.plays(night, bout)), None)

        return night.remember(("exchange", bout.id), (bout.version, night.entries_stamp), build)

    def latest_play(self, night: Night, bout: Bout, region_id: str) -> Region:
        latest = self.latest_exchange(night, bout)
        if latest:
            latest = latest._replace(lines=latest.lines[-LINES_SHOWN:])
        return Region(region_id, "cards.latest_exchange", LatestExchange(latest, len(bout.moves)))

    def controls(self, night: Night, bout: Bout, side: Side) -> Region:
        typing = not night.options.tapping
        cue = self.engaged_cue(night, bout, side) if bout.engaged else self.waiting_cue(bout, side)
        if bout.engaged and typing:
            cue = Cue(cue.prompt, urgent=cue.urgent)
        view = Keypad(
            bout=bout.id,
            exchange=bout.exchange,
            cue=cue,
            typing=typing,
            hint=self.typing_hint if typing else "",
            ready=bout.engaged or bool(bout.ready[side]),
            engaged=bout.engaged,
            clock=clock(bout),
        )
        return Region("controls", "rider.keys", view)

    def situation(self, night: Night, bout: Bout, side: Side) -> str:
        tally = bout.position.tally
        return situation.of_points(tally.score, tally.target, side)

    def is_awaited(self, bout: Bout, side: Side) -> bool:
        return not bout.engaged and not bout.ready[side]

    def question(self, night: Night, bout: Bout) -> Question:
        awaited = [night.rider(bout, side) for side in SIDES if self.is_awaited(bout, side)]
        if absent := [night.label(knight.id) for knight in awaited if knight.phoneless]:
            return _cannot_type(night, bout, absent)
        if all(bout.ready) and not bout.engaged and night.options.judge == "herald":
            call = Action(self.call, command("bouts.engage", id=bout.id, exchange=bout.exchange))
            return Question("Both are ready.", (call,))
        return Question()

    def tools(self, bout: Bout) -> list[Action]:
        tools = []
        if bout.engaged:
            tools.append(Action("Replay exchange", command("bouts.undo", id=bout.id, step=bout.step)))
        if bout.position.tally.points:
            tools.append(Action("Void last point", command("bouts.void", id=bout.id, step=bout.step)))
        return tools

    def house_rules(self, options: Options) -> Iterator[str]:
        points = options.rules.of(options.game)["points"]
        yield f"The first to {counted(points, 'point')} wins a bout."
        yield "Moves are tapped, not typed." if options.tapping else "Moves are typed, so bring a keyboard."
        if options.judge == "herald":
            yield "A person judges each exchange."
