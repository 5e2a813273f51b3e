"""The night's cries, in plain words. They are worded when read, so a knight who is renamed is renamed in all."""

from typing import NamedTuple

from tilts import wording
from tilts.fields.chats import Telling
from tilts.models import Bout, By, Cry, CryKind, Notice
from tilts.models.cry import OF_A_BOUT
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.voice import ceremony, stakes
from tilts.voice.speaker import joined, stopped

from . import play_by_play
from .games import board_of
from .knights import names

_TITLES = {
    CryKind.WELCOME: "The welcome",
    CryKind.PARADE: "The parade",
    CryKind.DRAW: "The draw",
    CryKind.ROUND: "A new round",
    CryKind.NOTICE: "From the marshal",
    CryKind.HONOURS: "The honours",
}


class Told(NamedTuple):
    kind: CryKind
    bout: str  # its id, if it is about one
    knights: tuple[str, ...]
    text: str
    dice: str
    undone: bool
    said: bool
    shorter: tuple[str, ...]  # the same in ever fewer words, for a chat in which the text would take several lines


def _bout(night: Night, cry: Cry) -> Bout:
    return cry.kept_bout() if cry.undone else night.bouts[cry.subject]


def _with_reason(text: str, why: str) -> str:
    return f"{text} The reason: {stopped(why)}" if why else text


def _draw(night: Night, cry: Cry) -> list[str]:
    plain = "The draw is made."
    return [plain] if cry.undone else [ceremony.draw(night), ceremony.draw(night, brief=True), plain]


def _round(night: Night, cry: Cry) -> list[str]:
    bout = _bout(night, cry)
    plain = f"Next comes: {bout.title}."
    return [plain] if cry.undone else [ceremony.new_round(night, bout), plain]


def _call(night: Night, bout: Bout) -> list[str]:
    a, b = names(night, bout)
    plain = f"{bout.title}: {a} v {b}."
    if bout.id not in night.bouts:
        return [plain]  # the draw that set its stakes is gone
    return [play_by_play.summons(night, bout), play_by_play.summons(night, bout, brief=True), plain]


def _play(night: Night, cry: Cry, telling: Telling) -> tuple[list[str], str]:
    """Its wordings, and its dice."""
    bout = _bout(night, cry)
    game = board_of(bout)
    start = cry.start if telling == "full" else 0
    beats = game.passages(night, bout, cry.play)[start : cry.end]
    dice = " · ".join(beat.dice for beat in beats if beat.dice)
    text = joined(*(beat.text for beat in beats)) or f"{dice}."
    if telling == "full" or len(beats) == 1:
        return [text], dice
    barest = f"Pass {cry.play + 1}. {beats[-1].text}"
    return [text, game.briefs(night, bout)[cry.play], barest], dice


def _result(night: Night, cry: Cry) -> list[str]:
    bout = _bout(night, cry)
    if bout.winner_id is None:
        what = What.BOTH_FORFEITED if bout.by == By.FORFEIT else What.BOTH_LEFT
        both = wording.told(night, Happening(what, bout.knights, bout.round_name))
        neither = "Neither wins." if night.format.is_table else "Neither goes on."
        return [_with_reason(f"{both} {neither}", cry.why)]
    a, b = names(night, bout)
    plain = _with_reason(f"{a} v {b}: {play_by_play.verdict(night, bout)}.", cry.why)
    outcome = play_by_play.outcome(night, bout)
    explained = _with_reason(outcome, cry.why)
    if cry.undone:
        return [explained, plain]  # it no longer decides anything
    sequel = play_by_play.victory(night, bout).removeprefix(outcome).strip()
    score = play_by_play.contest_score(night, bout)
    return [joined(explained, sequel, score), joined(explained, score), explained, plain]


def _honours(night: Night, cry: Cry) -> list[str]:
    if not cry.knights:
        return ["The tourney is over, with no champion."]
    plain = wording.told(night, Happening(What.CROWNED, tuple(cry.knights)))
    return [plain] if cry.undone else [ceremony.honours(night), plain]


def _wordings(night: Night, cry: Cry) -> list[str]:
    """Of any cry but a play, the fullest first. Some may be empty, but never all."""
    match cry.kind:
        case CryKind.WELCOME:
            return [ceremony.welcome(night), f"Welcome to {night.tourney.name}!"]
        case CryKind.PARADE:
            return [ceremony.presentation(night, cry.knights[0]) or night.label(cry.knights[0])]
        case CryKind.DRAW:
            return _draw(night, cry)
        case CryKind.ROUND:
            return _round(night, cry)
        case CryKind.CALL:
            return _call(night, _bout(night, cry))
        case CryKind.RESULT:
            return _result(night, cry)
        case CryKind.NOTICE:
            notice = night.rows(Notice)[cry.subject]
            return [_with_reason(wording.notice_text(night, notice), notice.why)]
        case CryKind.HONOURS:
            return _honours(night, cry)
    raise ValueError(f"There are no words for a cry of the kind {cry.kind!r}.")


def tell(night: Night, cry: Cry, telling: Telling = "full") -> Told:
    kind = CryKind(cry.kind)
    dice = ""
    if any(knight not in night.jousters for knight in cry.knights):
        wordings = ["A knight who was to ride is no longer entered."]
    elif kind is CryKind.PLAY:
        wordings, dice = _play(night, cry, telling)
    else:
        wordings = _wordings(night, cry)
    text, *shorter = filter(None, wordings)
    return Told(
        kind=kind,
        bout=cry.subject if kind in OF_A_BOUT else "",
        knights=tuple(cry.knights),
        text=text,
        dice=dice,
        undone=cry.undone,
        said=bool(cry.said),
        shorter=tuple(shorter),
    )


def title(night: Night, cry: Cry) -> str:
    """The heading that it stands under."""
    if cry.kind not in OF_A_BOUT:
        return _TITLES[CryKind(cry.kind)]
    both = (wording.name_of(night, knight) for knight in cry.knights)
    return f"{stakes.title(night, _bout(night, cry))}: {' v '.join(both)}"
