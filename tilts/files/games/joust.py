"""The typed joust in files. In a chat log: who its judge is, and which calls were for these two."""

from collections import defaultdict
from collections.abc import Iterator

from tilts.files.chat.terms import Message, meant
from tilts.files.text import quoted
from tilts.lulls import unhurried
from tilts.refusals import Invalid
from tilts.rules import joust
from tilts.rules.joust import Joust
from tilts.rules.sides import Pair
from tilts.rules.typed import JUDGE, plain

from .typed import Remark, TypedFiles

_WORDS = tuple(map(plain, joust.WORDS))
_STANCES = set(map(plain, joust.STANCES))


class JoustFiles(TypedFiles[Joust]):
    state_type = Joust

    def likely_judges(self, messages: list[Message], fighters: Pair[str], named: str) -> list[str]:
        """Of those who say JOUST, all but the ones whom the fighters plainly did not heed."""
        heeded: dict[str, set[int]] = defaultdict(set)  # for each caller, the lines with which exchanges opened
        calls: list[str] = []
        waiting: list[str] = []
        last_move = ""
        for message in unhurried(messages):
            if message.speaker in fighters:
                move = meant(message.text, _WORDS)
                if _opens_exchange(move, last_move):
                    for caller in waiting:
                        heeded[caller].add(message.line)
                waiting = []
                last_move = move or last_move
            elif message.text == joust.CALL and named in ("", message.speaker):
                calls.append(message.speaker)
                waiting.append(message.speaker)
        callers = list(dict.fromkeys(calls))
        if not callers:
            who = f"{quoted(named)} never says" if named else "No judge says"
            why = f"{who} {joust.CALL}, alone and in capitals, where the fighters are, so no exchange begins."
            raise Invalid(why, field=JUDGE)
        askers = {message.speaker for message in messages if message.text.upper() == "READY?"}
        best = max((heeded[caller] for caller in callers), key=len)
        likely = [caller for caller in callers if caller in askers or not heeded[caller] < best]
        return sorted(likely, key=lambda caller: (caller in askers, len(heeded[caller])))[::-1]

    def own_part(self, messages: list[Message], fighters: Pair[str], judge: str, start: Joust) -> list[Message]:
        """The lines of the three, less any exchange that the judge called for other knights."""
        exchanges: list[list[Message]] = [[]]
        for message in unhurried(messages):
            if message.speaker == judge and message.text == joust.CALL:
                exchanges.append([])
            exchanges[-1].append(message)
        kept = exchanges[0]
        have_met = False
        for exchange in exchanges[1:]:
            ours = {each.speaker for each in exchange if each.speaker in fighters and meant(each.text, _WORDS)}
            theirs = {each.speaker for each in exchange if each.speaker not in fighters and each.text in joust.STANCES}
            have_met = have_met or len(ours) == 2
            if ours and not have_met:
                _require_no_other_opponent(exchange, min(ours), theirs)
            if ours or len(theirs) < 2:
                kept += exchange
        return [message for message in kept if message.speaker in (*fighters, judge)]

    def notes(self, remarks: list[Remark]) -> Iterator[str]:
        if slip := next(filter(_is_miscalled, remarks), None):
            yield f"Line {slip.line}, {quoted(slip.text)}, starts no exchange: only a plain {joust.CALL} does."

    def may_be_engaged(self, state: Joust) -> bool:
        return state.riders is not None


def _is_miscalled(remark: Remark) -> bool:
    return remark.who == JUDGE and remark.text != joust.CALL and remark.text.upper().strip("!. ") == joust.CALL


def _opens_exchange(move: str, last_move: str) -> bool:
    if not last_move:
        return bool(move)
    return move in _STANCES and last_move not in _STANCES


def _require_no_other_opponent(exchange: list[Message], fighter: str, others: set[str]) -> None:
    moves = [message.speaker for message in exchange if message.speaker in others and message.text in joust.WORDS]
    if len(moves) > len(others):
        whom = f"{quoted(fighter)} seems to fight {quoted(moves[0])}"
        raise Invalid(f"From line {exchange[0].line}, {whom}. Check the names, or paste only this bout.", field="log")
