"""What an archive holds, with the type and the limit of every value. A knight is referred to by their `number`.

Each class is named after the model that it carries. To carry a new column, add a field of the same name here, with a
default so that older archives still import.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import reduce
from operator import or_
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    AliasChoices,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    FailFast,
    Field,
    GetPydanticSchema,
    ValidateAs,
    ValidationError,
)
from pydantic_core import core_schema, to_json

from tilts.commands.games.typed import LINE_LIMIT
from tilts.fields.entries import Entry
from tilts.fields.options import Options
from tilts.fields.values import Between, Id, Name, Sentence, Title, Values, Words, explain
from tilts.files.games import GAME_FILES
from tilts.files.score_sheets import read_setup
from tilts.files.text import printable
from tilts.models import BoutState, By, FavourState, Phase, Status
from tilts.models.bout import SALUTES
from tilts.models.cry import CryKind, Said
from tilts.models.favour import FAVOUR_LIMIT
from tilts.models.happenings import What
from tilts.models.picks import PICKER_LIMIT, NameState
from tilts.models.tourney import EarlyEnding
from tilts.refusals import Invalid, Refusal
from tilts.rules import arms
from tilts.rules.knights import ENTRY_LIMIT, Virtue
from tilts.voice.phrases import checked

from . import pieces
from .pieces import Piece, Pieces

FORMAT = "tiltyard-archive"
VERSION = 3
ROW_LIMIT = 100_000  # of bouts, of notices, and of the entries in one log
MOVE_LIMIT = LINE_LIMIT + 1000  # the judge may still speak once the knights may not
KEY_WANTED = "should be a place in the draw, such as M1.2"

T = TypeVar("T")
K = TypeVar("K")


def _complaining(message: str) -> GetPydanticSchema:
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


def _in_range(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 3000:
        raise ValueError("must be between the years 1970 and 3000")
    return moment.astimezone(UTC)


ListOf: TypeAlias = Annotated[list[T], FailFast()]
Two: TypeAlias = tuple[T, T]
Number = Annotated[int, Between(1, 500_000)]
Count = Annotated[int, Between(0, 500_000)]
Amount = Annotated[int, Between(0, 1_000_000_000)]
Seat = Annotated[int, Between(0, ENTRY_LIMIT - 1)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_range)]
OneLine = Annotated[
    str,
    Field(pattern="^[^\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]*$"),
    _complaining("Input should be one line of text, with no control characters"),
]
Author = Annotated[OneLine, Field(max_length=150)]
Setup = Annotated[dict[str, Any], _read_by(lambda raw: read_setup(raw) if raw else {})]
_ANY_MOVE: Any = reduce(or_, (files.move_type for files in GAME_FILES.values()))
_MOVES_IN_WORDS = ", or ".join(dict.fromkeys(files.move_is for files in GAME_FILES.values()))
Move = Annotated[_ANY_MOVE, Field(union_mode="left_to_right"), _complaining(f"Input should be {_MOVES_IN_WORDS}")]
Moves = Annotated[ListOf[Move], Field(max_length=MOVE_LIMIT)]
# The format's plan says which keys exist. Their numbers are bounded, since a format may count up to them.
Key = Annotated[
    str, Field(max_length=30, pattern=r"^([A-Za-z.]+([1-9][0-9]{0,2})?)+$"), _complaining(f"Input {KEY_WANTED}")
]


class Jouster(Entry):
    """Whatever is added to an `Entry` is carried too."""

    number: Number
    arms: Annotated[Name, _read_by(lambda code: arms.parse(code).code)]
    knight: Id = ""  # the mark of their lasting knight
    same_as: Id = Field("", exclude=True)  # only in version 1: the past champion that the host said this was
    status: Status
    left_late: bool = Field(False, exclude=True)  # only in version 1
    checked_in: bool
    staff: Literal["host", "herald"] | None  # type: ignore[assignment]  # "me" would mean nothing in a file
    cheers: Amount


class Happening(Values):
    what: What
    knights: Annotated[ListOf[Count | None], Field(max_length=ENTRY_LIMIT + 1)]  # 0 for an entry that was removed
    stage: Words
    number: Count
    in_series: Count = 0


class Favour(Values):
    giver: Name
    state: FavourState
    price: Amount
    sold_at: Moment | None
    description: Words
    bearer: Number | None
    returned: Annotated[OneLine, Field(max_length=280)]
    came_back: Happening | None = None
    currency: Title | None = None  # in version 1, the tourney's


class BeginData(Values):
    setup: Setup
    knights: Two[Number | None]


class MovesData(Values):
    moves: Moves


class ReasonData(Values):
    why: Sentence


class UndoData(ReasonData):
    keep: Count


class ResultData(ReasonData):
    winner: Number | None
    by: By
    score: Two[Count]


class Logged(Values, Generic[K, T]):
    kind: K
    data: T
    by: Author
    at: Moment


_AnyLogged = Annotated[
    Logged[Literal["begin"], BeginData]
    | Logged[Literal["moves"], MovesData]
    | Logged[Literal["undo"], UndoData]
    | Logged[Literal["result"], ResultData]
    | Logged[Literal["reopen", "reset"], ReasonData],
    Field(discriminator="kind"),
]


class LogEntry(NamedTuple):
    """One that has been checked. A million of them as models would fill the memory, and stall its collector."""

    kind: str
    data: bytes  # JSON
    by: str
    at: datetime

    @classmethod
    def of(cls, logged: Logged[Any, Any]) -> "LogEntry":
        return cls(logged.kind, to_json(logged.data), logged.by, logged.at)


class Bout(Values):
    """A bout, without what is sealed and without its clocks."""

    number: Number
    key: Key
    section: Name
    round: Annotated[int, Between(1, 10_000)]
    round_name: Name = Field(validation_alias=AliasChoices("round_name", "title"))  # the latter before version 3
    seats: Two[Seat | None]
    a: Number | None
    b: Number | None
    state: BoutState
    setup: Setup
    moves: Moves
    spent: Two[Annotated[int, Between(0, 2)]]
    hands: Annotated[ListOf[Two[Literal["", "herald", "clock"]]], Field(max_length=MOVE_LIMIT)]
    salutes: Two[Annotated[int, Between(0, len(SALUTES))]]
    ready: Two[Annotated[int, Between(0, 1)]]
    engaged: bool
    exchange: Count
    paused: bool
    winner: Number | None
    by: By | None
    score: Two[Count]
    ended: Count
    past_wins: Two[Count] = (0, 0)
    defender: Literal["", "a", "b"] = ""
    picks: Two[Count] | None = None  # for each side, once they are closed
    turns: Annotated[dict[Words, Annotated[ListOf[Amount], Field(max_length=MOVE_LIMIT)]], Field(max_length=999)] = {}
    log: Annotated[ListOf[Annotated[LogEntry, ValidateAs(_AnyLogged, LogEntry.of)]], Field(max_length=ROW_LIMIT)]


class Notice(Values):
    text: OneLine  # if there are happenings, it is only their wording
    happenings: Annotated[ListOf[Happening], Field(max_length=100)] = []
    by: Author
    why: Sentence
    at: Moment


class Cry(Values):
    """One that still stands. `subject` is the number of its bout, or the place of its notice, from 1."""

    kind: CryKind
    subject: Count
    knights: Annotated[ListOf[Number], Field(max_length=2)]
    why: Sentence
    stage: Count
    start: Count
    end: Count
    closes: bool
    said: Said


class Picker(Values):
    name: Words
    jouster: Number | None
    state: NameState
    for_a: Annotated[ListOf[Number], Field(max_length=ROW_LIMIT)]  # the bouts in which they picked side a
    for_b: Annotated[ListOf[Number], Field(max_length=ROW_LIMIT)]
    # In void Melees, which a reinstatement may restore: the bout's place in `bouts`, from 1, and the knight.
    set_aside: Annotated[ListOf[Two[Number]], Field(max_length=ROW_LIMIT)] = []


class Standing(Values):
    seat: Seat
    rank: Number
    played: Count
    wins: Count
    losses: Count
    byes: Count
    margin: Annotated[ListOf[Annotated[int, Between(-10_000_000, 10_000_000)]], Field(max_length=2)]
    why: Words


class Tourney(Values):
    """The tourney's own row."""

    name: Name
    kind: Literal["tourney", "friendly"]
    listed: bool
    starts_at: Moment | None
    created_at: Moment
    phase: Phase
    signups_open: bool
    presenting: Number | None
    seats: Annotated[ListOf[Number | None], Field(max_length=ENTRY_LIMIT)]
    tie_breaks: Annotated[
        ListOf[tuple[Annotated[ListOf[Seat], Field(max_length=ENTRY_LIMIT)], Seat | None]], Field(max_length=999)
    ]
    champion: Number | None
    runner_up: Number | None
    runner_up_fights: bool
    virtue: Virtue | None
    check_in_open: bool | None = None
    field_before_draw: Annotated[ListOf[Number], Field(max_length=ENTRY_LIMIT)] = []
    hand_seeding: Annotated[ListOf[Number], Field(max_length=ENTRY_LIMIT)] = []
    phrases: Annotated[dict[str, ListOf[str]], _read_by(checked)] = {}
    turns: Annotated[dict[Words, Amount], Field(max_length=999)] = {}
    melee_waived: bool = False
    ending: EarlyEnding | None = None
    places: Annotated[ListOf[Standing], Field(max_length=ENTRY_LIMIT)] = []


class Header(BaseModel):
    """What every version begins with."""

    model_config = ConfigDict(defer_build=True)

    format: Piece[str]
    version: Piece[Any] = None


class Archive(Values):
    format: Piece[str]
    version: Piece[int]
    tourney: Piece[Tourney]
    settings: Piece[Options]
    jousters: Annotated[Pieces[Jouster], Field(max_length=2 * ENTRY_LIMIT)]  # the host's, and sign-ups
    favours: Annotated[Pieces[Favour], Field(max_length=2 * FAVOUR_LIMIT)]  # sales, and requests
    bouts: Annotated[Pieces[Bout], Field(max_length=ROW_LIMIT)]
    notices: Annotated[Pieces[Notice], Field(max_length=ROW_LIMIT)]
    cries: Annotated[Pieces[Cry], Field(max_length=20 * ROW_LIMIT)] = []
    pickers: Annotated[Pieces[Picker], Field(max_length=PICKER_LIMIT)] = []
    fans: Annotated[Pieces[tuple[Number, Count]], Field(max_length=ENTRY_LIMIT)] = []  # a knight, and how many


def not_imported(why: str) -> Invalid:
    return Invalid(f"Nothing was imported. {why}", field="file")


_NOT_OURS = "That file is not a Tiltyard archive."


def _check_header(parts: pieces.Parts) -> None:
    try:
        header = Header.model_validate(parts, strict=True)
    except ValidationError:
        raise not_imported(_NOT_OURS) from None
    if header.format != FORMAT:
        raise not_imported(_NOT_OURS)
    if isinstance(header.version, int) and header.version > VERSION:
        raise not_imported(f"The archive is of a newer format than version {VERSION}. Upgrade Tiltyard to import it.")
    if header.version not in range(1, VERSION + 1):
        raise not_imported(f"The archive's format version is unknown. This Tiltyard reads versions 1 to {VERSION}.")


def read_archive(text: str) -> Archive:
    try:
        parts = pieces.split(text)
    except ValueError as error:
        raise not_imported(f"The file is not JSON, or is cut short: {error}.") from None
    _check_header(parts)
    try:
        return Archive.model_validate(parts, strict=True)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)
        place = "/".join(str(step)[:40] for step in faults[0]["loc"])
        raise not_imported(printable(f"At {place}: {explain(faults)}"[:300])) from None
