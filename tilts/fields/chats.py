"""The chat that the herald's lines are pasted into, and how fully the night is told there."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from .values import Between, Values, line_of

Telling: TypeAlias = Literal["full", "pass", "bout"]

ROOMY = 1000  # characters, in which a whole pass always fits
MESSAGE_LENGTHS = {"wow": 255, "ffxiv": 500, "eso": 350, "gw2": 199, "discord": 2000}

# Averages of a knockout of tilts: the call and the result, a share of the rounds' cries, and the passes.
_CRIES_ABOUT_A_BOUT = 2.4
_PASSES_A_BOUT = 2.4
_CHARACTERS_A_PASS = 320


class ChatOptions(Values):
    chat: Literal["wow", "ffxiv", "eso", "gw2", "discord", "other"] = "wow"
    chat_limit: Annotated[int, Between(40, 10_000)] = Field(255, description="In characters, for the chat `other`.")
    chat_prefix: Annotated[str, Field(max_length=12), line_of(12)] = ""
    telling: Telling | None = Field(None, description="Null for `bout` in a game's chat, and `full` in a roomy one.")

    @property
    def chat_room(self) -> int:
        """How long a message can be."""
        return MESSAGE_LENGTHS.get(self.chat, self.chat_limit)

    @property
    def chosen_telling(self) -> Telling:
        return self.telling or ("full" if self.chat_room >= ROOMY else "bout")

    def lines_a_bout(self, stretch: float = 1) -> float:
        """About how many the herald pastes, for a bout that is that many times the usual length."""
        if self.chosen_telling == "bout":
            return _CRIES_ABOUT_A_BOUT
        # The last line of a pass is half empty, on average.
        lines_a_pass = max(1, _CHARACTERS_A_PASS / self.chat_room + 0.5) if self.chosen_telling == "full" else 1
        return _CRIES_ABOUT_A_BOUT + stretch * _PASSES_A_BOUT * lines_a_pass
