"""What is said before and after a bout: the call, the result, and the score of its series or war."""

from tilts.models import Bout, By
from tilts.models.night import Night
from tilts.rules.sides import BY_LETTER, SIDES, Pair, Side

from . import stakes
from .cast import person, riders
from .people import Person, honoured
from .speaker import Speaker, joined, quotable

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
    if series := stakes.series_wins(night, bout):
        best_of, wins = series
        if not any(wins):
            return speaker.say("series.opens", number=speaker.number(best_of))
        if min(wins) == best_of // 2:
            return speaker.say("series.decider")
        return _score(speaker, "series.before", night, bout, wins)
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
    if a + b == 1:
        winner, loser = riders(night, bout) if a else riders(night, bout)[::-1]
        return joined(title, speaker.say("history.once", winner=winner, loser=loser))
    return joined(title, _score(speaker, "history.rivals", night, bout, (a, b)) if a + b else "")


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


def bare_call(speaker: Speaker, night: Night, bout: Bout) -> str:
    a, b = riders(night, bout)
    series = stakes.series_wins(night, bout)
    occasion = "again" if series and any(series[1]) else stakes.occasion(night, bout)
    return speaker.say(f"call.{occasion}", stage=stakes.title(night, bout), a=a, b=b)


def call(speaker: Speaker, night: Night, bout: Bout) -> str:
    opening = joined(bare_call(speaker, night, bout), _contest(speaker, night, bout))
    series = stakes.series_wins(night, bout)
    if series and any(series[1]):
        return opening
    return joined(opening, _history(speaker, night, bout), *(_salute(speaker, night, bout, side) for side in SIDES))


def tell_result(speaker: Speaker, winner: Person, loser: Person, by: str, score: Pair[int]) -> str:
    """The score is the winner's first."""
    margin = speaker.margin(*score, "points" if by == "points" else "lances")
    return speaker.say(f"victory.{by}", winner=winner, loser=loser, margin=margin)


def outcome(speaker: Speaker, night: Night, bout: Bout) -> str:
    if not bout.by:
        return ""
    won = bout.side_of(bout.winner_id)
    if won is not None and not all(bout.knights):
        return speaker.say("victory.bye", winner=person(night, bout.winner_id))
    if not all(bout.knights):
        return speaker.say("victory.nobody")
    a, b = riders(night, bout)
    if won is None:
        return speaker.say("victory.neither", a=a, b=b)
    if not bout.setup:  # no call has named them
        a = a._replace(short=a.full)
        b = b._replace(short=b.full)
    winner, loser = (a, b) if won is Side.A else (b, a)
    return tell_result(speaker, winner, loser, bout.by, (bout.score[won], bout.score[won.other]))


def _wins_after(wins: Pair[int], won: Side) -> Pair[int]:
    a, b = (wins[side] + int(side is won) for side in SIDES)
    return a, b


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
    if series := stakes.series_wins(night, bout):
        best_of, wins = series
        if bout.by != By.WALKOVER and _wins_after(wins, won)[won] <= best_of // 2:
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
    won = bout.side_of(bout.winner_id)
    if won is None or not all(bout.knights):
        return ""
    if series := stakes.series_wins(night, bout):
        if bout.by == By.WALKOVER:
            return speaker.say("series.walkover", winner=person(night, bout.winner_id))
        best_of, before = series
        wins = _wins_after(before, won)
        if wins[won] <= best_of // 2:
            return _score(speaker, "series.after", night, bout, wins)
        score = {"high": speaker.number(wins[won]), "low": speaker.number(wins[won.other])}
        return speaker.say("series.won", winner=person(night, bout.winner_id), **score)
    war = stakes.war_wins(night, bout)
    return _score(speaker, "war.after", night, bout, _wins_after(war, won)) if war else ""
