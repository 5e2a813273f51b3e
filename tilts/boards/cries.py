"""The night's cries, in plain words. They are worded when read, so a knight who is renamed is renamed in all."""

from typing import NamedTuple

from tilts import wording
from tilts.fields.chats import Telling
from tilts.models import Bout, By, Cry, CryKind, Notice
from tilts.models.cry import OF_A_BOUT
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.voice import ceremony, stakes
from tilts.voice.speaker import joined

from . import play_by_play
from .games import board_of
from .knights import names


class Told(NamedTuple):
    kind: CryKind
    bout: str  # its id, if it is about one
    knights: tuple[str, ...]
    text: str
    dice: str
    undone: bool
    said: bool
    shorter: tuple[str, ...]  # the same in ever fewer words, for a chat in which the text would take several lines


class _Words(NamedTuple):
    forms: tuple[str, ...]  # the fullest first
    dice: str = ""


def _bout(night: Night, cry: Cry) -> Bout:
    return cry.kept_bout() if cry.undone else night.bouts[cry.subject]


def _with_reason(text: str, why: str) -> str:
    if not why:
        return text
    stop = "" if why.endswith((".", "!", "?", "…")) else "."
    return f"{text} The reason: {why}{stop}"


def _welcome(night: Night, cry: Cry, telling: Telling) -> _Words:
    return _Words((ceremony.welcome(night), f"Welcome to {night.tourney.name}!"))


def _parade(night: Night, cry: Cry, telling: Telling) -> _Words:
    return _Words((ceremony.presentation(night, cry.knights[0]) or night.label(cry.knights[0]),))


def _draw(night: Night, cry: Cry, telling: Telling) -> _Words:
    plain = "The draw is made."
    if cry.undone:
        return _Words((plain,))
    return _Words((ceremony.draw(night), ceremony.draw(night, brief=True), plain))


def _round(night: Night, cry: Cry, telling: Telling) -> _Words:
    bout = _bout(night, cry)
    opening = "" if cry.undone else ceremony.new_round(night, bout)
    return _Words((opening, f"Next comes: {bout.title}."))


def _call(night: Night, cry: Cry, telling: Telling) -> _Words:
    bout = _bout(night, cry)
    a, b = names(night, bout)
    plain = f"{bout.title}: {a} v {b}."
    if bout.id not in night.bouts:
        return _Words((plain,))  # the draw that set its stakes is gone
    return _Words((play_by_play.summons(night, bout), play_by_play.summons(night, bout, brief=True), plain))


def _play(night: Night, cry: Cry, telling: Telling) -> _Words:
    bout = _bout(night, cry)
    start = cry.start if telling == "full" else 0
    beats = board_of(bout).beats(night, bout, cry.stage)[start : cry.end]
    dice = " · ".join(beat.dice for beat in beats if beat.dice)
    text = joined(*(beat.text for beat in beats)) or f"{dice}."
    if telling == "full" or len(beats) == 1:
        return _Words((text,), dice)
    barest = f"Pass {cry.stage + 1}. {beats[-1].text}"
    return _Words((text, play_by_play.briefs(night, bout)[cry.stage], barest), dice)


def _result(night: Night, cry: Cry, telling: Telling) -> _Words:
    bout = _bout(night, cry)
    if bout.winner_id is None:
        both = Happening(
            What.BOTH_FORFEITED if bout.by == By.FORFEIT else What.BOTH_LEFT, bout.knights, bout.round_name
        )
        text = f"{wording.told(night, both)} Neither {'wins' if night.format.is_table else 'goes on'}."
        return _Words((_with_reason(text, cry.why),))
    plain = _with_reason(f"{' v '.join(names(night, bout))}: {play_by_play.verdict(night, bout)}.", cry.why)
    outcome = play_by_play.outcome(night, bout)
    explained = _with_reason(outcome, cry.why)
    if cry.undone:
        return _Words((explained, plain))  # it no longer decides anything
    sequel = play_by_play.victory(night, bout).removeprefix(outcome).strip()
    score = play_by_play.contest_score(night, bout)
    return _Words((joined(explained, sequel, score), joined(explained, score), explained, plain))


def _notice(night: Night, cry: Cry, telling: Telling) -> _Words:
    notice = night.rows(Notice)[cry.subject]
    return _Words((_with_reason(wording.notice_text(night, notice), notice.why),))


def _honours(night: Night, cry: Cry, telling: Telling) -> _Words:
    if not cry.knights:
        return _Words(("The tourney is over, with no champion.",))
    plain = wording.told(night, Happening(What.CROWNED, tuple(cry.knights)))
    return _Words((plain,) if cry.undone else (ceremony.honours(night), plain))


_WORDS = {
    CryKind.WELCOME: _welcome,
    CryKind.PARADE: _parade,
    CryKind.DRAW: _draw,
    CryKind.ROUND: _round,
    CryKind.CALL: _call,
    CryKind.PLAY: _play,
    CryKind.RESULT: _result,
    CryKind.NOTICE: _notice,
    CryKind.HONOURS: _honours,
}
_TITLES = {
    CryKind.WELCOME: "The welcome",
    CryKind.PARADE: "The parade",
    CryKind.DRAW: "The draw",
    CryKind.ROUND: "A new round",
    CryKind.NOTICE: "From the marshal",
    CryKind.HONOURS: "The honours",
}


def tell(night: Night, cry: Cry, telling: Telling = "full") -> Told:
    kind = CryKind(cry.kind)
    if all(knight in night.jousters for knight in cry.knights):
        words = _WORDS[kind](night, cry, telling)
    else:
        words = _Words(("A knight who was to ride is no longer entered.",))
    text, *shorter = filter(None, words.forms)
    return Told(
        kind=kind,
        bout=cry.subject if kind in OF_A_BOUT else "",
        knights=tuple(cry.knights),
        text=text,
        dice=words.dice,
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
