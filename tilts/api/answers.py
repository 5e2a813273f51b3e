"""The shapes of answers that are built elsewhere as plain mappings, for the OpenAPI document."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Shape(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Refused(Shape):
    detail: str = Field(description="Why, in a sentence that can be shown to a person.")
    field: str = Field("", description="The input at fault, if there is one.")
    consequences: list[str] = Field([], description="What would follow, when `confirm` is needed.")


class Done(Shape):
    ok: Literal[True]


class Created(Shape):
    code: str


class PrivateLink(Shape):
    key: str = Field(description="For `Authorization: Bearer KEY`.")
    link: str = Field(description="The path that gives a browser the same place.")


class Introduction(PrivateLink):
    id: str
    status: str = Field(description="`entered`, or else `pending`, `reserve` and so on.")


class Introductions(Shape):
    jousters: list[Introduction]


class FriendlyBout(Created, Introductions):
    bout: str


class PracticeBout(Created, Introduction):
    bout: str


class Receipt(PrivateLink):
    id: str
    state: str


class Spectating(Shape):
    id: str
    key: str = Field(description="For `Authorization: Bearer KEY`.")
    state: str = Field(description="Of the name: `shown`, `waiting` for approval, or `struck`.")


class Claimed(Shape):
    words: str
    ticket: str


class Invitation(Shape):
    id: str
    link: str
    expires_at: datetime


class NewKey(Shape):
    id: str
    label: str
    key: str


class Dismissed(Done):
    detail: str = Field(description="Who needs a new link, in words.")
    jousters: list[str] = Field(description="The ids of those whose links were replaced.")
    favours: list[str]


class RemovedHost(Done):
    tourneys: list[str] = Field(description="The codes of those that have passed to the site's owner.")


class Backup(Shape):
    id: str
    made_at: datetime
    occasion: str
    size: int = Field(description="In bytes.")


class Verdict(Shape):
    winner: Literal["a", "b"] | None
    score: list[int]
    points: list[tuple[Literal["a", "b"], str]] = Field(description="Who took each point, and why.")


OF_COMMANDS: dict[str, type[Shape]] = {
    "tourneys.claim": Claimed,
    "tourneys.spectate": Spectating,
    **dict.fromkeys(("tourneys.jousters", "tourneys.join", "tourneys.host-champion"), Introduction),
    **dict.fromkeys(("jousters.link", "jousters.relink"), Introduction),
    **dict.fromkeys(("tourneys.ask", "tourneys.favours", "favours.relink"), Receipt),
    **dict.fromkeys(("tourneys.herald", "tourneys.relink-herald"), PrivateLink),
    "tourneys.entries": Introductions,
    "tourneys.dismiss": Dismissed,
    "tourneys.invite": Invitation,
}
