"""What is said before and after a bout: the call, the result, and the score of its series or war."""

from tilts.models import Bout, By
from tilts.models.night import Night
from tilts.rules.sides import BY_LETTER, SIDES, Pair, Side

from . import stakes
from .cast import person, riders
from .people import honoured
from .speaker import Speaker, joined, quotable, tell_result

_GREAT = ("final", "second_final", "melee")
_NOT_CALLED = (By.WALKOVER, By.FORFEIT, By.ELSEWHERE)


def speaker_for(night: Night, bout: Bout) -> Speaker:
    return Speaker(night.tourney.phrases, bout.number, bout.turns)


def _score(speaker: Speaker, chapter: str, night: Night, bout: Bout, wins: Pair[int]) -> str:
    ahead = Side.B if wins[Side.B] > wins[Side.A] else Side.A
    knights = riders(night, bout)
    return speaker.say(
        f"{chapter}_level" if wins[Side.A] == wins[Side.B] else f"{chapter}_lead",
        knight=knights[ahead],
        rival=knights[ahead.other],
        house=night.rider(bout, ahead).house,
        rival_house=night.rider(bout, ahead.other).house,
        high=speaker.number(max(wins)),
        low=speaker.number(min(wins)),
    )


def _contest(speaker: Speaker, night: Night, bout: Bout) -> str:
    if series := stakes.series_before(night, bout):
        if not any(series.wins):
            return speaker.say("series.opens", number=speaker.number(series.best_of))
        if min(series.wins) == series.best_of // 2:
            return speaker.say("series.decider")
        return _score(speaker, "series.before", night, bout, series.wins)
    war = stakes.war_wins(night, bout)
    return _score(speaker, "war.before", night, bout, war) if war and any(war) else ""


def _old_scores(speaker: Speaker, night: Night, bout: Bout) -> str:
    """From earlier nights. A title is told of in its holder's first bout and in the final."""
    title = ""
    if bout.defender:
        holder = bout.knights[BY_LETTER[bout.defender]]
        if stakes.occasion(night, bout) == "final" or not stakes.earlier_bouts(night, bout, holder):
            title = speaker.say("history.title", knight=person(night, holder))
    a, b = bout.past_wins
    if a + b == 0:
        return title
    if a + b == 1:
        knights = riders(night, bout)
        won = Side.A if a else Side.B
        return joined(title, speaker.say("history.once", winner=knights[won], loser=knights[won.other]))
    return joined(title, _score(speaker, "history.rivals", night, bout, (a, b)))


def _history(speaker: Speaker, night: Night, bout: Bout) -> str:
    """What lies between these two, or behind them."""
    knights = riders(night, bout)
    pasts = [stakes.earlier_bouts(night, bout, knight) for knight in bout.knights]
    if meetings := [each for each in pasts[Side.A] if bout.b_id in each.knights]:
        won = Side.A if meetings[-1].winner_id == bout.a_id else Side.B
        return speaker.say("history.rematch", winner=knights[won], loser=knights[won.other])
    if old_scores := _old_scores(speaker, night, bout):
        return old_scores
    told = [_last_bout(speaker, night, bout.knights[side], pasts[side][-1]) for side in SIDES if pasts[side]]
    return joined(*told)


def _last_bout(speaker: Speaker, night: Night, jouster_id: str | None, last: Bout) -> str:
    knight = person(night, jouster_id)
    rival = person(night, last.b_id if last.a_id == jouster_id else last.a_id)
    if last.winner_id != jouster_id:
        return speaker.say("history.lost", knight=knight, rival=rival)
    return speaker.say("history.unhorsed" if last.by == By.UNHORSED else "history.won", knight=knight, rival=rival)


def _salute(speaker: Speaker, night: Night, bout: Bout, side: Side) -> str:
    """A knight's own words would wear thin, so they are kept for the first time and for great occasions."""
    entry = night.rider(bout, side)
    is_due = stakes.occasion(night, bout) in _GREAT or not stakes.earlier_bouts(night, bout, entry.id)
    if not (entry.salute and is_due):
        return ""
    return speaker.say("own.salute", knight=person(night, entry.id), words=quotable(entry.salute))


def _continues_a_series(night: Night, bout: Bout) -> bool:
    series = stakes.series_before(night, bout)
    return series is not None and any(series.wins)


def bare_call(speaker: Speaker, night: Night, bout: Bout) -> str:
    a, b = riders(night, bout)
    occasion = "again" if _continues_a_series(night, bout) else stakes.occasion(night, bout)
    return speaker.say(f"call.{occasion}", stage=stakes.title(night, bout), a=a, b=b)


def call(speaker: Speaker, night: Night, bout: Bout) -> str:
    opening = joined(bare_call(speaker, night, bout), _contest(speaker, night, bout))
    if _continues_a_series(night, bout):
        return opening
    return joined(opening, _history(speaker, night, bout), *(_salute(speaker, night, bout, side) for side in SIDES))


def outcome(speaker: Speaker, night: Night, bout: Bout) -> str:
    if not bout.by:
        return ""
    won = bout.side_of(bout.winner_id)
    if not all(bout.knights):
        if won is None:
            return speaker.say("victory.nobody")
        return speaker.say("victory.bye", winner=person(night, bout.winner_id))
    a, b = riders(night, bout)
    if won is None:
        return speaker.say("victory.neither", a=a, b=b)
    if not bout.setup:  # no call has named them
        a = a._replace(short=a.full)
        b = b._replace(short=b.full)
    winner, loser = (a, b) if won is Side.A else (b, a)
    return tell_result(speaker, winner, loser, bout.by, (bout.score[won], bout.score[won.other]))


def _last_words(speaker: Speaker, night: Night, bout: Bout, side: Side, *, has_won: bool) -> str:
    entry = night.rider(bout, side)
    words = entry.victory if has_won else entry.defeat
    if not words:
        return ""
    earlier = [each for each in stakes.earlier_bouts(night, bout, entry.id) if each.round_name != bout.round_name]
    has_said_it = any((each.winner_id == entry.id) == has_won for each in earlier)
    if has_said_it and stakes.occasion(night, bout) not in _GREAT:
        return ""
    key = "own.victory" if has_won else "own.defeat"
    return speaker.say(key, knight=person(night, entry.id), words=quotable(words))


def victory(speaker: Speaker, night: Night, bout: Bout) -> str:
    result = outcome(speaker, night, bout)
    won = bout.side_of(bout.winner_id)
    if won is None or not all(bout.knights):
        return result
    series = stakes.series_after(night, bout)
    if series and bout.by != By.WALKOVER and not (series.is_won and series.leader is won):
        return result
    winner = person(night, bout.winner_id)
    occasion = stakes.occasion(night, bout)
    prize = speaker.say(f"prize.{occasion}", winner=winner) if occasion in ("semi_final", "third", "melee") else ""
    if bout.by in _NOT_CALLED:
        return joined(result, prize)
    whom = honoured(night.rider(bout, won).dedication) if occasion in ("semi_final", "third", *_GREAT) else ""
    return joined(
        result,
        prize,
        speaker.say("prize.dedication", winner=winner, dedication=whom) if whom else "",
        _last_words(speaker, night, bout, won, has_won=True),
        _last_words(speaker, night, bout, won.other, has_won=False),
    )


def contest_score(speaker: Speaker, night: Night, bout: Bout) -> str:
    if bout.winner_id is None or not all(bout.knights):
        return ""
    if war := stakes.war_wins_after(night, bout):
        return _score(speaker, "war.after", night, bout, war)
    series = stakes.series_after(night, bout)
    if series is None:
        return ""
    if bout.by == By.WALKOVER:
        return speaker.say("series.walkover", winner=person(night, bout.winner_id))
    if not series.is_won:
        return _score(speaker, "series.after", night, bout, series.wins)
    winner = riders(night, bout)[series.leader]
    high = speaker.number(max(series.wins))
    low = speaker.number(min(series.wins))
    return speaker.say("series.won", winner=winner, high=high, low=low)
