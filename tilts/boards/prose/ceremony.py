"""What is proclaimed around the bouts: the parade, the call, a point, a victory, the honours."""

import re
from enum import Enum, auto

from tilts.rules.knights import Virtue
from tilts.rules.sides import Pair

from .voice import counted, joined, margin, say, stopped


class Occasion(Enum):
    ORDINARY = auto()
    FINAL = auto()
    MELEE = auto()


_BEFORE_A_NAME = re.compile("s[ie]r|dame|lord|lady|(baron|count)(ess)?|duke|duchess|prince(ss)?|captain|squire", re.I)
_ENTRANCES = (
    "Make way for {knight}!",
    "My lords, my ladies, good people all: {knight}!",
    "Here, with banner flying, comes {knight}!",
    "Let the trumpets greet {knight}!",
    "Look to the gate, for here rides {knight}!",
    "Into the sunlight rides {knight}!",
    "Raise your voices for {knight}!",
)
_RENOWN = (
    "This knight bears the Virtue of {virtue}.",
    "Mark the Virtue of {virtue} on that shield.",
    "The Virtue of {virtue} rides with this knight.",
    "Here is one honoured with the Virtue of {virtue}.",
)
_DEDICATIONS = (
    "{name} rides this day for {dedication}",
    "Every blow is dedicated to {dedication}",
    "The lance dips in salute to {dedication}",
    "Win or fall, {name} rides for {dedication}",
    "Whatever glory comes is pledged to {dedication}",
)
_FAVOURS = (
    "{name} wears {token}",
    "Bound to that arm is {token}",
    "For all to see, {name} bears {token}",
    "Close to the heart goes {token}",
)
_CALLS = (
    "{stage}! {a} and {b}, to the lists!",
    "{stage}: the marshal calls {a} to meet {b}.",
    "{stage}. Clear the field for {a} and {b}!",
    "Hear ye! {stage}: {a} against {b}. Take your places!",
    "{stage}. At one end, {a}; at the other, {b}. Make ready!",
    "{stage}! Come forth, {a}. Come forth, {b}. The crowd is waiting.",
    "{stage}. Squires, arm {a} and {b}, for their hour has come.",
)
_GREAT_CALLS = {
    Occasion.FINAL: (
        "The Final! Of all who came, {a} and {b} remain. To the lists!",
        "All rise for the Final: {a} against {b}, with the tourney at stake!",
        "Sound every trumpet! {a} and {b} meet in the Final.",
        "The Final is called. {a}, {b}: there is one wreath, and two of you.",
    ),
    Occasion.MELEE: (
        "One fight remains. {a} and {b}, stand forth for the Melee!",
        "The Melee! Let {a} and {b} close the day with steel.",
        "Keep your seats for the Melee: {a} against {b}!",
        "Light the torches! {a} faces {b} in the Melee.",
    ),
}
_VICTORIES = {
    "unhorsed": (
        "Victory to {winner}, who has unhorsed {loser}!",
        "{winner} alone is still in the saddle, and takes the tilt from {loser}!",
        "The tilt is {winner}'s. Someone catch {loser}'s horse!",
        "Hail {winner}, who has laid {loser} in the dust!",
        "No need to count lances: {winner} wins, and {loser} walks home.",
        "{winner} wins by a fall! A cheer, too, for {loser}.",
        "Let the roll show that {winner} bore {loser} to the ground!",
    ),
    "wounds": (
        "{loser} yields to wounds, and the tilt is {winner}'s!",
        "Victory to {winner}! Bind up the wounds of brave {loser}.",
        "{winner} wins, for {loser} is too sorely wounded to go on.",
        "The field is {winner}'s. Honour to {loser}, who rode to the last wound.",
    ),
    "lances": (
        "{winner} defeats {loser} by {lances}!",
        "The judges find for {winner} over {loser}, by {lances}.",
        "Count the splinters: {winner} has beaten {loser} by {lances}!",
        "Well ridden, {loser}, but the tilt is {winner}'s, by {lances}.",
        "By {lances}, {winner} carries the tilt against {loser}!",
        "Hail {winner}, victor over {loser} by {lances}!",
        "{loser} salutes {winner}, who wins by {lances}.",
    ),
    "roll_off": (
        "{winner} wins the roll-off and the tilt. No shame to {loser}!",
        "Skill could not part them, but fortune prefers {winner} to {loser}.",
        "By one throw of a die, {winner} prevails over {loser}!",
        "{loser} matched every lance, but the roll-off gives {winner} the tilt.",
    ),
    "points": (
        "{winner} defeats {loser} by {points}!",
        "The bout is {winner}'s, by {points}. Well fought, {loser}!",
        "Put up your arms! {winner} has bested {loser} by {points}.",
        "By {points}, {winner} wins the field from {loser}!",
        "Hail {winner}, victor over {loser} by {points}!",
    ),
    "ruling": (
        "By the marshal's ruling, {winner} prevails over {loser}.",
        "The judges have conferred, and rule for {winner} against {loser}.",
        "Hear the ruling: the bout between {winner} and {loser} goes to {winner}.",
        "It is ruled that {winner} has the better of {loser}.",
    ),
    "walkover": (
        "{loser} has left the lists, and {winner} has a walkover.",
        "{winner} takes the bout by walkover, in the absence of {loser}.",
        "No answer comes from {loser}'s tent. A walkover for {winner}.",
        "With {loser} gone from the field, {winner} wins by walkover.",
    ),
    "forfeit": (
        "{loser} forfeits, and the bout is {winner}'s.",
        "By {loser}'s forfeit, the victory goes to {winner}.",
        "{winner} holds the field, for {loser} has forfeited it.",
        "Let the roll show a forfeit by {loser}, and a win for {winner}.",
    ),
    "elsewhere": (
        "Word comes from another field: {winner} has defeated {loser}!",
        "A rider brings news that {winner} has overcome {loser}!",
        "They fought beyond these lists, and {winner} bested {loser}.",
        "It is reported and attested: {winner} has beaten {loser}!",
    ),
}
_FAULTS = {
    "typo": ("{other} fumbles the word.", "A slip of the hand from {other}!"),
    "advanced": ("{other} advances straight into the blow.", "{other} advances with an attack unanswered!"),
    "stance": ("{other} muddles the stance.", "{other} is caught out of stance."),
    "repeat": ("{other} tries one move three times running.", "The same move thrice from {other}!"),
    "clash": ("{other} attacks with a blow still unanswered.", "{other} strikes when it was time to defend."),
    "unanswered": ("Three attacks, and {other} answers none!", "{other} lets three blows go unanswered."),
    "wrong": ("{other} makes the wrong move.", "A false step from {other}!"),
    "time": ("{other} is a heartbeat too slow.", "The sand runs out on {other}."),
}
_POINTS = (
    "A point to {scorer}, {standing}.",
    "The judge signals for {scorer}, {standing}.",
    "That one goes to {scorer}, {standing}.",
    "Mark it for {scorer}, {standing}.",
    "The point falls to {scorer}, {standing}.",
)
_CROWNINGS = (
    "Hear ye, hear ye! {champion} is champion of {tourney}!",
    "Let it be cried from every tower: the champion of {tourney} is {champion}!",
    "Bring the wreath, for {champion} has won {tourney}!",
    "So ends {tourney}, and one name stands above the rest: {champion}!",
    "All rise for {champion}, champion of {tourney}!",
)
_SECONDS = ("Honour also to {name}, second only to one.", "A cheer for {name}, the worthy runner-up.")
_MELEE_WON = ("The Melee, too, belongs to {name}.", "Not content with that, {name} has won the Melee as well.")
_MELEE_LOST = ("In the Melee, the victor is {name}.", "The honours of the Melee go to {name}.")
_GIVERS = ("A share of the glory goes to {name}, whose favour the champion wore.", "Well bestowed, {name}'s favour!")
_FAREWELLS = ("The lists are closed.", "Now to the feast!", "Strike the tents, and ride safely home.", "Huzzah!")


def _styled(name: str, title: str, house: str) -> str:
    if _BEFORE_A_NAME.fullmatch(title):
        name = f"{title} {name}"
        title = ""
    elif title.startswith("the "):
        name = f"{name} {title}"
        title = ""
    seat = house if not house or house.startswith("of ") else f"of {house}"
    return ", ".join(filter(None, (name, title, seat))) if title else joined(name, seat)


def present(
    name: str,
    *,
    title: str = "",
    house: str = "",
    dedication: str = "",
    virtue: Virtue | None = None,
    favour: str = "",
    giver: str = "",
    seed: int,
) -> str:
    token = (f"the favour of {giver}" if giver else "a favour") + (f": {favour}" if favour else "")
    return joined(
        say(_ENTRANCES, seed, knight=_styled(name, title, house)),
        say(_RENOWN, seed, virtue=virtue.capitalize()) if virtue else "",
        stopped(say(_DEDICATIONS, seed, name=name, dedication=dedication)) if dedication else "",
        stopped(say(_FAVOURS, seed, name=name, token=token)) if favour or giver else "",
    )


def summon(names: Pair[str], stage: str, occasion: Occasion, seed: int) -> str:
    return say(_GREAT_CALLS.get(occasion, _CALLS), seed, stage=stage, a=names[0], b=names[1])


def victory(winner: str, loser: str, by: str, score: Pair[int], seed: int) -> str:
    """The score is the winner's first."""
    lances, points = margin(*score, "lance"), margin(*score, "point")
    return say(_VICTORIES[by], seed, winner=winner, loser=loser, lances=lances, points=points)


def tell_point(scorer: str, other: str, reason: str, score: Pair[int], seed: int) -> str:
    """The score is the scorer's first, and includes this point."""
    ours, theirs = score
    if ours == theirs:
        standing = f"who draws level at {counted(ours, 'point')} each"
    else:
        standing = f"who {'leads' if ours > theirs else 'trails'} by {margin(ours, theirs, 'point')}"
    turn = ours + theirs
    return joined(
        say(_FAULTS[reason], seed, turn, other=other), say(_POINTS, seed, turn, scorer=scorer, standing=standing)
    )


def honours(
    tourney: str, champion: str, *, runner_up: str = "", melee_victor: str = "", giver: str = "", seed: int
) -> str:
    melee = _MELEE_WON if melee_victor == champion else _MELEE_LOST
    named = ((melee, melee_victor), (_GIVERS, giver), (_SECONDS, runner_up))
    return joined(
        say(_CROWNINGS, seed, champion=champion, tourney=tourney),
        *(say(wordings, seed, name=name) for wordings, name in named if name),
        say(_FAREWELLS, seed),
    )
