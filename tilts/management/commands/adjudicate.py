import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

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
        given = {name: options[name] for name in _LOG_OPTIONS if options[name] is not None}
        if given:
            self._judge_log(options["file"], given, as_json=options["json"])
        else:
            self._judge_sheets(read_file(options["file"], SHEETS_SIZE), as_json=options["json"])

    def _judge_log(self, file: str, given: dict[str, Any], *, as_json: bool) -> None:
        from tilts.files.chatlog import LOG_SIZE, read_log  # slow to import, and score sheets do not need it

        if given.get("game") not in CHAT_GAMES or not (given.get("a") and given.get("b")):
            choices = " or ".join(f"--game {game}" for game in CHAT_GAMES)
            raise Invalid(f"A chat log needs {choices}, and both --a NAME and --b NAME.")
        game = Game(given.pop("game"))
        log = read_log(read_file(file, LOG_SIZE), game=game, **given)
        if as_json:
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
    a, b = names
    return f"{GAME_NAMES[game]}: {a} against {b}"


def _tell_sheet(sheet: Sheet, seed: int) -> Iterator[str]:
    a, b = (sheet.setup.get(letter, {}).get("name") or f"Knight {letter.upper()}" for letter in BY_LETTER)
    yield _billing(Game(sheet.setup["game"]), (a, b))
    yield from files_of(sheet.setup).story(sheet, (a, b), seed)
