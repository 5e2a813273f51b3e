"""The words for what happened. They are made when it is shown, so a knight who is renamed is renamed everywhere."""

from tilts.models import Favour, Notice
from tilts.models.favour import CANCELLED
from tilts.models.happenings import Happening, SetPhrase, What
from tilts.models.hosts import Tiding, TidingKind
from tilts.models.night import Night
from tilts.rules.draws.round_names import title_of

# `knight` is the last who is named, `first` the first, and `others` all but the last.
SENTENCES = {
    What.WITHDREW: "{knight} withdrew.",
    What.DISQUALIFIED: "{knight} was disqualified.",
    What.REINSTATED: "{knight} was reinstated.",
    What.REPLACED: "{first} took the place of {knight}.",
    What.ARRIVED_LATE: "{knight} arrived late and joined the draw.",
    What.RENAMED: "An entry was renamed {knight}.",
    What.FAVOUR_CANCELLED: "The favour worn by {knight} was taken back.",
    What.FAVOUR_SPENT_FOR_THEM: "{knight}'s favour was spent on a re-roll, at their word.",
    What.AWARDED: "{bout} was awarded to {knight}.",
    What.FORFEITED: "{bout} was forfeited by {knight}.",
    What.BOTH_FORFEITED: "{bout} was forfeited by both knights.",
    What.BOTH_LEFT: "{bout} is not fought, for both knights have left.",
    What.REVERSED: "{bout} was reversed in favour of {knight}.",
    What.RESULT_UNDONE: "The result of {bout} was undone.",
    What.PASS_UNDONE: "The last pass of {bout} was undone.",
    What.PLOY_UNDONE: "A ploy that the herald entered in {bout} was taken back.",
    What.EXCHANGE_UNDONE: "The last exchange of {bout} was undone.",
    What.OPEN_EXCHANGE_UNDONE: "The open exchange of {bout} was undone.",
    What.CALL_UNDONE: "The call of {bout} was undone.",
    What.POINT_VOIDED: "Point {number} of {bout} was voided.",
    What.JUDGED_FROM_LOG: "{bout} was fought in chat, and judged from its log. {knight} won.",
    What.REMATCH: "{bout} is a rematch: no pairing of the round could avoid one.",
    What.SECOND_BYE: "{first} has another bye in {stage}: no pairing could avoid it without a rematch.",
    What.DRAW_TAKEN_BACK: "The draw was taken back.",
    What.RIDE_OFF: "Level for first: {knights}. They ride off for it.",
    What.LOTS_DRAWN: "Level for first: {others}. Lots were drawn, and fell to {knight}.",
    What.POOL_RIDE_OFF: "Level for a place in the knockout: {knights}. They ride off for it.",
    What.POOL_LOTS_DRAWN: "Level for a place in the knockout: {others}. Lots were drawn, and fell to {knight}.",
    What.ENDED_EARLY: "The tourney was ended early.",
    What.ENDED_WITHOUT_MELEE: "The tourney ends without a Melee.",
    What.ENDING_TAKEN_BACK: "The ending was taken back, and the tourney goes on.",
    What.RUNNER_UP_SENT: "{knight} goes to the Melee in the champion's place.",
    What.STOPPED: "{bout} is stopped.",
    What.RESULT_LOST: "{bout} loses its result.",
    What.AT_STAKE: "The bouts after {bout} stand, unless its new result makes them needless.",
    What.REROLL_RETURNED: "The re-roll comes back to {knight}.",
    What.WALKOVER_TAKEN_BACK: "The walkover in {bout} is taken back.",
    What.WALKOVER_GIVEN: "{bout} becomes a walkover.",
    What.PAIRED_AFRESH: "{stage} is paired afresh.",
    What.STRUCK_OUT: "Bouts struck out: {number}.",
    What.TITLE_LOST: "{knight} is no longer champion.",
    What.VIRTUE_LOST: "{knight} loses the Virtue of {virtue}.",
    What.VIRTUE_RESTORED: "{knight} has the Virtue of {virtue} again.",
    What.RESULT_RESTORED: "{bout} has its result again.",
    What.CROWNED: "{knight} is champion.",
    What.NOBODY_CROWNED: "Nobody is champion.",
    What.FAVOUR_RESTORED: "{knight} wears their favour again.",
    What.AND_MORE: "And {number} more.",
    What.DECLINED: "{knight} declined it.",
    What.TOOK_ANOTHER: "{knight} took another's favour.",
    What.WEARER_LEFT: "{knight} left the tourney.",
    What.OFFERED_KNIGHT_LEFT: "{knight} left the tourney.",
    What.RIDING_DONE: "{knight} has no bout left to ride.",
}
UNDO_BUTTONS = {
    What.RESULT_UNDONE: "Undo the result",
    What.PASS_UNDONE: "Undo the last pass",
    What.PLOY_UNDONE: "Undo the entered ploy",
    What.EXCHANGE_UNDONE: "Undo the last exchange",
    What.OPEN_EXCHANGE_UNDONE: "Undo the open exchange",
    What.CALL_UNDONE: "Undo the call",
}
SET_PHRASES: dict[str, str] = {
    SetPhrase.HERALD: "the herald",
    SetPhrase.KNIGHT: "the knight",
    SetPhrase.SOFTWARE: "Tiltyard",
    SetPhrase.NOBODY_MOVED: "Nobody moved.",
    SetPhrase.FOUGHT_IN_CHAT: "It was fought in chat.",
    SetPhrase.FAVOUR_TAKEN: "A favour was taken, so the same ploys and dice are entered again with it.",
}
MOST_NAMED = 12


def spelt_out(stored: str) -> str:
    """An author or a reason: a person's own words, or a `SetPhrase`."""
    return SET_PHRASES.get(stored, stored)


_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}


def name_of(night: Night, jouster_id: str | None) -> str:
    if jouster_id is None:
        return "nobody"
    return night.label(jouster_id) if jouster_id in night.jousters else "A knight"  # their entry was removed


def billing(names: list[str], title: str, in_series: int) -> str:
    """The bouts of a series have the same knights and the same title."""
    ordinal = _ORDINALS.get(in_series)
    which = f"{title}, {ordinal} bout" if ordinal else title
    return f"{' v '.join(names[:2])} ({which})"


def told(night: Night, happening: Happening) -> str:
    names = [name_of(night, knight) for knight in happening.knights] or [""]
    stage = title_of(happening.stage)
    return SENTENCES[happening.what].format(
        first=names[0],
        knight=names[-1],
        knights=", ".join(names),
        others=", ".join(names[:-1]),
        bout=billing(names, stage, happening.in_series),
        stage=stage,
        virtue=happening.stage.capitalize(),
        number=happening.number,
    )


def notice_text(night: Night, notice: Notice) -> str:
    return notice.text or " ".join(told(night, Happening.read(each)) for each in notice.happenings)


def why_returned(night: Night, favour: Favour) -> str:
    return told(night, Happening.read(favour.came_back)) if favour.came_back else favour.returned


def tiding_text(tiding: Tiding, night: Night | None) -> str:
    """`night` is its tourney's, if it has one."""
    if tiding.text:
        return tiding.text
    news = TidingKind(tiding.kind).label.format(**tiding.details)
    if night and tiding.kind == TidingKind.COHOST_REMOVED:
        return f"{news} {_who_needs_a_link(night, set(tiding.details['relinked']))}"
    return news


def _who_needs_a_link(night: Night, relinked: set[str]) -> str:
    knights = [night.label(each.id) for each in night.jousters.values() if each.id in relinked and not each.computer]
    givers = [each.giver for each in night.favours.values() if each.id in relinked and each.state not in CANCELLED]
    sentences = ["The herald's link has been replaced, so give your herald the new one."]
    if knights:
        sentences.append(f"These knights need their new private links: {_some_of(knights)}.")
    if givers:
        sentences.append(f"These givers need their new links, from Favours: {_some_of(givers)}.")
    sentences.append("Nobody else's link has changed.")
    return " ".join(sentences)


def _some_of(names: list[str]) -> str:
    named = ", ".join(names[:MOST_NAMED])
    return f"{named} and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else named
