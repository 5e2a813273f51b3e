"""Everything that a host can set for a tourney."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from tilts.rules.draws import Format
from tilts.rules.draws.terms import FIELD_LIMIT
from tilts.rules.games import Game

from .chats import ChatOptions
from .house_rules import HouseRules
from .values import Between, Flag, Id, Sentence, Story, Title, Words

_MELEES = [*(game.value for game in Game), "elsewhere", "none"]


def _a_melee(choice: str) -> str:
    if choice not in _MELEES:
        raise ValueError(f"must be one of {', '.join(_MELEES)}")
    return str(choice)


def _odd(length: int) -> int:
    if length % 2 == 0:
        raise ValueError("must be 1, 3 or 5")
    return length


SeriesLength = Annotated[int, Between(1, 5), AfterValidator(_odd), Field(json_schema_extra={"enum": [1, 3, 5]})]
MeleeGame = Annotated[str, AfterValidator(_a_melee), Field(json_schema_extra={"enum": [*_MELEES]})]


class Options(ChatOptions):
    game: Game = Game.TILT
    format: Format = Format.KNOCKOUT
    third_place: Flag = Field(False, description="In a knockout, with or without pools.")
    rounds: Annotated[int, Between(1, 20)] | None = Field(None, description="Swiss only; null for a knockout's number.")
    pools: Annotated[int, Between(1, FIELD_LIMIT // 2)] | None = Field(None, description="Null for pools of 4 or more.")
    advance: Annotated[int, Between(1, 64)] | None = Field(None, description="How many go on from a pool; null for 2.")
    best_of: SeriesLength = Field(1, description="1, 3 or 5. In a knockout, with or without pools.")
    best_of_from: Literal["final", "semi_finals", "start"] = "final"
    first_house: Words = Field("", description="In a war, a side that jousters can choose when they sign up.")
    second_house: Words = Field("", description="The other.")
    stats: Literal["own", "equal", "budget"] = "own"
    budget: Annotated[int, Between(4, 12)] = Field(8, description="What Body and Handling add up to, each 2 to 6.")
    melee: MeleeGame = "swordplay"
    rules: HouseRules = HouseRules()
    virtues: Flag = True
    grudge_matches: Flag = Field(True, description="Two knights who are out may fight a bout that counts for nothing.")

    season: Id | None = Field(None, description="The code of one of the host's seasons.")
    about: Story = Field("", description="The invitation's story.")
    place: Sentence = Field("", description="Where it is held, in the game or out of it.")
    prizes: Story = ""

    approval: Flag | None = Field(None, description="Sign-ups wait for the host. Null: while the site is public.")
    cap: Annotated[int, Between(2, FIELD_LIMIT)] | None = Field(None, description="Later entries become reserves.")
    check_in: Flag = Field(False, description="Only those who check in, or sign up while it is open, are drawn.")

    favours: Flag = Field(True, description="Spectators may ask for tokens.")
    price: Annotated[int, Between(0, 1_000_000_000)] = 0
    currency: Title = "gold"
    stock: Annotated[int, Between(0, 1000)] | None = None
    reroll_seconds: Annotated[int, Between(1, 600)] = 20

    pace: Literal["at_once", "herald"] = "at_once"
    dice: Literal["server", "table"] = "server"
    ploy_seconds: Annotated[int, Between(1, 3600)] | None = Field(None, description="To give a ploy, or say READY.")
    auto_lists: Annotated[int, Between(0, FIELD_LIMIT // 2)] = Field(0, description="Bouts kept live by themselves.")
    show_odds: Flag = True
    picks: Flag = Field(True, description="The crowd may pick winners, for a leaderboard.")

    judge: Literal["software", "herald"] = "software"
    tapping: Flag = False
    show_table: Flag = Field(True, description="Show swordplay's attacks and defences to the fighters.")

    @property
    def melee_game(self) -> Game | None:
        """None if there is no Melee, or it is fought elsewhere."""
        return Game(self.melee) if self.melee in tuple(Game) else None

    @classmethod
    def stored(cls, chosen: dict[str, Any]) -> "Options":
        """A setting that has been retired is passed over, so removing its field needs no migration."""
        known = {name: value for name, value in chosen.items() if name in cls.model_fields}
        rules = {name: value for name, value in known.get("rules", {}).items() if name in HouseRules.model_fields}
        return cls.model_validate(known | {"rules": rules})

    def changed(self, changes: dict[str, Any]) -> "Options":
        now = self.model_dump()
        return Options.model_validate({**now, **changes, "rules": {**now["rules"], **changes.get("rules", {})}})


def stored_format(chosen: dict[str, Any]) -> Format:
    """Without checking the other settings."""
    return Format(chosen.get("format", Options.model_fields["format"].default))
