"""What an archive holds, with the type and the limit of every value. A knight is referred to by their `number`."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import reduce
from operator import or_
from typing import Annotated, Any, Generic, Literal, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    FailFast,
    Field,
    GetPydanticSchema,
    ValidationError,
)
from pydantic_core import core_schema

from tilts.commands.games.typed import LINE_LIMIT
from tilts.models import BoutState, By, FavourState, Phase, Status
from tilts.models.bout import MELEE, SALUTES
from tilts.models.favour import FAVOUR_LIMIT
from tilts.models.happenings import What
from tilts.models.options import Options
from tilts.models.tourney import Ending as EarlyEnding
from tilts.models.values import Between, Id, Name, Notes, Save, Sentence, Stat, Title, Values, Words, explain
from tilts.refusals import Invalid, Refusal
from tilts.rules import arms
from tilts.rules.knights import ENTRY_LIMIT, Virtue

from .games import GAME_FILES
from .score_sheets import read_setup
from .text import printable

FORMAT, VERSION = "tiltyard-archive", 2
ROW_LIMIT = 100_000  # of bouts, of notices, and of the entries in one log
MOVE_LIMIT = LINE_LIMIT + 1000  # the judge may still speak once the knights may not

T = TypeVar("T")
K = TypeVar("K")


def _saying(message: str) -> GetPydanticSchema:
    """One complaint in place of pydantic's own, which would quote a pattern or list a union's members."""
    return GetPydanticSchema(
        lambda kind, schema_of: core_schema.custom_error_schema(
            schema_of(kind), "archive", custom_error_message=message
        )
    )


def _read_by(reader: Callable[[Any], Any]) -> AfterValidator:
    """Turns a reader's refusal into a complaint that says where it arose."""

    def read(value: Any) -> Any:
        try:
            return reader(value)
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None

    return AfterValidator(read)


def _this_age(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 3000:
        raise ValueError("must be between the years 1970 and 3000")
    return moment.astimezone(UTC)


Many: TypeAlias = Annotated[list[T], FailFast()]
Two: TypeAlias = tuple[T, T]
Number = Annotated[int, Between(1, 500_000)]
Tally = Annotated[int, Between(0, 500_000)]
Amount = Annotated[int, Between(0, 1_000_000_000)]
Seat = Annotated[int, Between(0, ENTRY_LIMIT - 1)]
Moment = Annotated[AwareDatetime, AfterValidator(_this_age)]
Prose = Annotated[
    str,
    Field(pattern="^[^\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]*$"),
    _saying("Input should be one line of text, with no control characters"),
]
Author = Annotated[Prose, Field(max_length=150)]
Setup = Annotated[dict[str, Any], _read_by(lambda raw: read_setup(raw) if raw else {})]
_ANY_MOVE: Any = reduce(or_, (files.move_type for files in GAME_FILES.values()))
_MOVES_IN_WORDS = ", or ".join(dict.fromkeys(files.move_in_words for files in GAME_FILES.values()))
Move = Annotated[_ANY_MOVE, _saying(f"Input should be {_MOVES_IN_WORDS}")]
Moves = Annotated[Many[Move], Field(max_length=MOVE_LIMIT)]
_PLACE = "[1-9][0-9]{0,2}"
Key = Annotated[
    str,
    Field(pattern=rf"^({MELEE}|([A-W]|X{_PLACE}\.){_PLACE}\.{_PLACE})$"),
    _saying("Input should be a place in the draw, such as M1.2"),
]


class Knight(Values):
    number: Number
    name: Name
    title: Title
    house: Words
    dedication: Sentence
    arms: Annotated[Name, _read_by(lambda code: arms.parse(code).code)]
    notes: Notes
    body: Stat | None
    handling: Stat | None
    armour_save: Save
    virtue: Virtue | None
    same_as: Id
    status: Status
    left_late: bool = Field(False, exclude=True)  # only in version 1
    checked_in: bool
    phoneless: bool
    computer: bool
    staff: Literal["host", "herald"] | None
    cheers: Amount


class Event(Values):
    what: What
    knights: Annotated[Many[Tally | None], Field(max_length=ENTRY_LIMIT + 1)]  # 0 for an entry that was removed
    stage: Words
    number: Tally


class Token(Values):
    giver: Name
    state: FavourState
    price: Amount
    sold_at: Moment | None
    description: Words
    bearer: Number | None
    returned: Annotated[Prose, Field(max_length=280)]
    came_back: Event | None = None
    currency: Title | None = None  # in version 1, the tourney's


class Beginning(Values):
    setup: Setup
    knights: Two[Number | None]


class Moving(Values):
    moves: Moves


class Reason(Values):
    why: Sentence


class Undoing(Reason):
    keep: Tally


class Ending(Reason):
    winner: Number | None
    by: By
    score: Two[Tally]


class Logged(Values, Generic[K, T]):
    kind: K
    data: T
    by: Author
    at: Moment


LogEntry = Annotated[
    Logged[Literal["begin"], Beginning]
    | Logged[Literal["moves"], Moving]
    | Logged[Literal["undo"], Undoing]
    | Logged[Literal["result"], Ending]
    | Logged[Literal["reopen", "reset"], Reason],
    Field(discriminator="kind"),
]


class Meeting(Values):
    """A bout, without what is sealed and without its clocks."""

    number: Number
    key: Key
    section: Literal["main", "losers", "final", "third", "ride_off", "melee"]
    round: Annotated[int, Between(1, 10_000)]
    title: Name
    seats: Two[Seat | None]
    a: Number | None
    b: Number | None
    state: BoutState
    setup: Setup
    moves: Moves
    spent: Two[Annotated[int, Between(0, 2)]]
    hands: Annotated[Many[Two[Literal["", "herald", "clock"]]], Field(max_length=MOVE_LIMIT)]
    salutes: Two[Annotated[int, Between(0, len(SALUTES))]]
    ready: Two[Annotated[int, Between(0, 1)]]
    engaged: bool
    exchange: Tally
    paused: bool
    winner: Number | None
    by: By | None
    score: Two[Tally]
    ended: Tally
    log: Annotated[Many[LogEntry], Field(max_length=ROW_LIMIT)]


class Announcement(Values):
    text: Prose
    happenings: Annotated[Many[Event], Field(max_length=100)] = []  # if there are any, `text` is only their wording
    by: Author
    why: Sentence
    at: Moment


class Place(Values):
    seat: Seat
    rank: Number
    played: Tally
    wins: Tally
    losses: Tally
    byes: Tally
    margin: Annotated[Many[Annotated[int, Between(-10_000_000, 10_000_000)]], Field(max_length=2)]
    why: Literal["", "head to head", "margin", "ride-off", "lots", "level"]


class Occasion(Values):
    """The tourney's own row."""

    name: Name
    kind: Literal["tourney", "friendly"]
    listed: bool
    starts_at: Moment | None
    created_at: Moment
    phase: Phase
    signups_open: bool
    presenting: Number | None
    seats: Annotated[Many[Number | None], Field(max_length=ENTRY_LIMIT)]
    tie_breaks: Annotated[
        Many[tuple[Annotated[Many[Seat], Field(max_length=ENTRY_LIMIT)], Seat | None]], Field(max_length=999)
    ]
    champion: Number | None
    runner_up: Number | None
    runner_up_fights: bool
    virtue: Virtue | None
    check_in_open: bool | None = None
    field_before_draw: Annotated[Many[Number], Field(max_length=ENTRY_LIMIT)] = []
    hand_seeding: Annotated[Many[Number], Field(max_length=ENTRY_LIMIT)] = []
    melee_waived: bool = False
    ending: EarlyEnding | None = None
    places: Annotated[Many[Place], Field(max_length=ENTRY_LIMIT)] = []


class Label(BaseModel):
    """What every version begins with."""

    model_config = ConfigDict(defer_build=True)

    format: str
    version: Any = None


class Archive(Values):
    format: str
    version: int
    tourney: Occasion
    settings: Options
    jousters: Annotated[Many[Knight], Field(max_length=2 * ENTRY_LIMIT)]  # the host's, and sign-ups
    favours: Annotated[Many[Token], Field(max_length=2 * FAVOUR_LIMIT)]  # sales, and requests
    bouts: Annotated[Many[Meeting], Field(max_length=ROW_LIMIT)]
    notices: Annotated[Many[Announcement], Field(max_length=ROW_LIMIT)]


def unsound(why: str) -> Invalid:
    return Invalid(f"Nothing was imported. {why}", field="file")


def _check_label(text: str) -> None:
    stranger = unsound("That file is not a Tiltyard archive.")
    try:
        label = Label.model_validate_json(text, strict=True)
    except ValidationError as error:
        if (first := error.errors()[0])["type"] == "json_invalid":
            raise unsound(f"The file is not JSON, or is cut short: {first['ctx']['error']}.") from None
        raise stranger from None
    if label.format != FORMAT:
        raise stranger
    if isinstance(label.version, int) and label.version > VERSION:
        raise unsound(f"The archive is of a newer format than version {VERSION}. Upgrade Tiltyard to import it.")
    if label.version not in range(1, VERSION + 1):
        raise unsound(f"The archive's format version is unknown. This Tiltyard reads versions 1 to {VERSION}.")


def read_archive(text: str) -> Archive:
    _check_label(text)
    try:
        return Archive.model_validate_json(text, strict=True)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[:1]
        place = "/".join(str(step)[:40] for step in first[0]["loc"])
        raise unsound(printable(f"At {place}: {explain(first)}"[:300])) from None
