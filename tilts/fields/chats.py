"""The chat that the herald's lines are pasted into."""

from typing import Annotated, Literal

from pydantic import Field

from .values import Between, Values, line_of


class ChatOptions(Values):
    chat: Literal["wow", "ffxiv", "discord", "other"] = "wow"
    chat_limit: Annotated[int, Between(40, 10_000)] = Field(255, description="In characters, for the chat `other`.")
    chat_prefix: Annotated[str, Field(max_length=12), line_of(12)] = ""

    @property
    def lines_a_bout(self) -> float:
        """About how many the herald pastes, for forecasts."""
        return 8
