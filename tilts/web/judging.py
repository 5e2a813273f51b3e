"""The page that judges a bout fought in chat, and ends it."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse

from tilts.access import lookup
from tilts.access.actors import Role
from tilts.commands import bouts, judged
from tilts.commands.catalogue import parse
from tilts.files import chatlog, judging
from tilts.files.chat.speakers import chat_name
from tilts.files.chatlog import Hearing, JudgedLog
from tilts.models import Bout, BoutState, By
from tilts.models.night import Night
from tilts.refusals import Refusal, Stale
from tilts.rules.sides import BY_LETTER

from .visits import Visit, actor_of, get_or_post, go, visit

_MOST_VOICES = 60


class OpenBout(NamedTuple):
    id: str
    billing: str


@get_or_post
def judge(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.STAFF)
    bout = lookup.row(here.night, Bout, request.GET["bout"]) if request.GET.get("bout") else None
    typed = _as_typed(here, bout)
    hearing = None
    log = None
    refusal = None
    try:
        if request.method == "POST":
            hearing = chatlog.hear(typed["log"], typed["a"], typed["b"], typed["judge"])
            if bout:
                typed |= {side: chat_name(typed[side], hearing.voices) for side in BY_LETTER}
            if bout and "end" in request.POST:
                return _end(here, bout, typed)
            log = _judged(here.night, bout, typed)
        elif bout:
            judged.open_setup(here.night, bout)
    except Refusal as error:
        refusal = error
    context = _who_was_heard(hearing) | _about(here.night, bout)
    response = here.page("run/judge.html", typed=typed, judged=log, refusal=refusal, **context)
    if request.method != "POST":
        response.status_code = 200  # it only says why that bout is closed
    return response


def _as_typed(here: Visit, bout: Bout | None) -> dict[str, str]:
    posted = here.request.POST
    night = here.night
    typed = {name: posted.get(name, "") for name in judging.BoutLog.model_fields}
    if bout is None:
        typed["game"] = posted.get("game", night.options.game)
        typed["points"] = posted.get("points", str(night.options.rules.points or ""))
        return typed
    # A toss may have swapped the sides since the form was opened, so it says whose each name is.
    given = {
        posted.get(f"{letter}_id", bout.knights[side]): typed[letter]
        for letter, side in BY_LETTER.items()
        if letter in posted
    }
    for letter, side in BY_LETTER.items():
        if knight := night.jousters.get(bout.knights[side] or ""):
            typed[letter] = given.get(knight.id, knight.name)
    return typed


def _judged(night: Night, bout: Bout | None, typed: dict[str, str]) -> JudgedLog:
    if bout:
        return judging.judge_bout(night, bout, parse(judging.BoutLog, typed))
    return judging.judge(parse(judging.PastedLog, {**typed, "points": typed["points"] or None}))


def _end(here: Visit, bout: Bout, typed: dict[str, str]) -> HttpResponse:
    actor = actor_of(here.request)
    try:
        log = _judged(here.night, bout, typed)
        if _outcome(bout, log) != here.request.POST["end"]:
            raise Stale("The bout has changed since this log was judged, so nothing was done. Judge it again.")
        judging.end_bout(actor, here.night, bout, log)
    except Stale:
        now = lookup.row(lookup.find(here.night.code, actor), Bout, bout.id)
        is_second_tap = now.by == By.POINTS and _ending(now.winner_id, now.score) == here.request.POST["end"]
        if not is_second_tap:
            raise
    return go(here.request, here.url("bout", bout.id))


def _outcome(bout: Bout, log: JudgedLog) -> str:
    tally = log.tally
    return "" if tally.winner is None else _ending(judging.knights_of(bout, log)[tally.winner], list(tally.score))


def _ending(winner: str | None, score: list[int]) -> str:
    """What the button promises, so that it does that or nothing."""
    return f"{winner} {max(score)} {min(score)}"


def _who_was_heard(hearing: Hearing | None) -> dict[str, Any]:
    if hearing is None:
        return {"voices": [], "unlisted": 0, "channels": []}
    voices = sorted(hearing.voices, key=lambda voice: voice.moves + voice.calls, reverse=True)
    channels = list(dict.fromkeys(message.channel for message in hearing.messages))
    return {
        "voices": voices[:_MOST_VOICES],
        "unlisted": len(voices[_MOST_VOICES:]),
        "channels": channels[:_MOST_VOICES],
    }


def _about(night: Night, bout: Bout | None) -> dict[str, Any]:
    if bout and judged.is_open(night, bout):
        return {
            "bout": bout,
            "billing": bouts.versus(night, bout),
            "knights": {letter: night.label(bout.knights[side]) for letter, side in BY_LETTER.items()},
            "outcome": lambda log: _outcome(bout, log),
        }
    waiting = [*night.in_state(BoutState.LIVE), *night.in_state(BoutState.READY)]
    offered = [OpenBout(each.id, bouts.versus(night, each)) for each in waiting if judged.is_open(night, each)]
    return {"bout": None, "open_bouts": offered, "closed": bout}
