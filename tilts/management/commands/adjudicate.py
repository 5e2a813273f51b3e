import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from tilts.files.chatlog import LOG_SIZE, read_log
from tilts.files.games import CHAT_GAMES, files_of
from tilts.files.games.shape import Sheet
from tilts.files.games.typed import tell_lines
from tilts.files.score_sheets import SHEETS_SIZE, read_sheets, verdict
from tilts.files.text import printable, read_file
from tilts.refusals import Invalid, Refusal
from tilts.rules.games import GAME_NAMES, Game
from tilts.rules.sides import BY_LETTER, Pair

_LOG_OPTIONS = ("game", "a", "b", "judge", "points", "channel")


class Command(BaseCommand):
    help = "Judges score sheets or, with --game, --a and --b, a chat log."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="score sheets in JSON Lines, or a chat log; - for standard input")
        parser.add_argument("--json", action="store_true", help="print one JSON verdict a line, not the story")
        log = parser.add_argument_group("for a chat log")
        log.add_argument("--game", metavar="|".join(CHAT_GAMES), type=str.lower)
        log.add_argument("--a", metavar="NAME", help="one jouster")
        log.add_argument("--b", metavar="NAME", help="the other")
        log.add_argument("--judge", metavar="NAME", help="by default, whoever calls JOUST (or TIME in swordplay)")
        log.add_argument("--channel", metavar="NAME", help="such as Say or Party; by default, where the moves are made")
        log.add_argument("--points", metavar="N", type=int, help="to win: 3 in the joust and 2 in swordplay by default")

    def handle(self, *args: Any, **options: Any) -> None:
        if any(options[name] is not None for name in _LOG_OPTIONS):
            self._judge_log(options)
        else:
            self._judge_sheets(read_file(options["file"], SHEETS_SIZE), as_json=options["json"])

    def _judge_log(self, options: dict[str, Any]) -> None:
        if options["game"] not in CHAT_GAMES or not (options["a"] and options["b"]):
            choices = " or ".join(f"--game {game}" for game in CHAT_GAMES)
            raise Invalid(f"A chat log needs {choices}, and both --a NAME and --b NAME.")
        game = Game(options["game"])
        data = read_file(options["file"], LOG_SIZE)
        given = {name: options[name] for name in _LOG_OPTIONS if name != "game" and options[name] is not None}
        log = read_log(data, game=game, **given)
        if options["json"]:
            self.stdout.write(json.dumps(log.verdict()))
        else:
            judged = f"judged by {log.judge}" if log.judge else "with no judge to call TIME"
            story = tell_lines(log.remarks, log.names, log.judge, log.tally)
            self._tell([f"{_billing(game, log.names)}, {judged}", *log.notes, *story])

    def _judge_sheets(self, data: bytes, *, as_json: bool) -> None:
        illegal = []
        for number, sheet in enumerate(read_sheets(data)):
            if number and not as_json:
                self.stdout.write("\n")
            if isinstance(sheet, Refusal):
                illegal.append(str(sheet))
                self._tell([json.dumps({"error": str(sheet)}) if as_json else f"Illegal sheet. {sheet}"])
            elif as_json:
                self.stdout.write(json.dumps(verdict(sheet.state)))
            else:
                self._tell(_tell_sheet(sheet, number))
        if len(illegal) == 1:
            raise Invalid(f"A score sheet is illegal. {illegal[0]}")
        if illegal:
            raise Invalid(f"{len(illegal)} score sheets are illegal. The first: {illegal[0]}")

    def _tell(self, story: Iterable[str]) -> None:
        for paragraph in story:
            self.stdout.write(printable(paragraph))


def _billing(game: Game, names: Pair[str]) -> str:
    return f"{GAME_NAMES[game]}: {names[0]} against {names[1]}"


def _tell_sheet(sheet: Sheet, seed: int) -> Iterator[str]:
    a, b = (sheet.setup.get(letter, {}).get("name") or f"Knight {letter.upper()}" for letter in BY_LETTER)
    yield _billing(Game(sheet.setup["game"]), (a, b))
    yield from files_of(sheet.setup).story(sheet, (a, b), seed)
