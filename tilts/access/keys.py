"""The secrets that people hold in place of an account, and the API keys of those who have one."""

import hashlib
import secrets
from enum import StrEnum
from typing import NamedTuple

from django.utils.crypto import constant_time_compare, salted_hmac

from tilts.paths import url

API_PREFIX = "ty_"


class Holder(StrEnum):
    JOUSTER = "j"
    KNIGHT = "k"
    DEVICE = "d"
    HERALD = "h"
    GIVER = "g"
    SPECTATOR = "s"
    FIRST_HOST = "f"
    INVITED = "i"
    PASSWORD = "p"
    OWNER = "o"


class Badge(NamedTuple):
    """What a private link says of its bearer. Raising the generation on the row it names revokes it."""

    holder: Holder
    id: str
    generation: str = "0"

    @property
    def key(self) -> str:
        claim = f"{self.holder}{self.id}.{self.generation}"
        return f"{claim}.{salted_hmac('tiltyard.badge', claim, algorithm='sha256').hexdigest()[:32]}"

    @property
    def path(self) -> str:
        return url("private-link", "KEY").replace("KEY", self.key)  # so that no key is remembered

    @property
    def key_and_link(self) -> dict[str, str]:
        """As the API hands them over."""
        return {"key": self.key, "link": self.path}


def read_badge(key: str) -> Badge | None:
    """None unless this site signed it."""
    parts = key[1:].split(".")
    if len(parts) != 3 or not key.isascii() or key[0] not in tuple(Holder):
        return None
    row_id, generation, _ = parts
    badge = Badge(Holder(key[0]), row_id, generation)
    return badge if constant_time_compare(badge.key, key) else None


def new_api_key() -> str:
    return API_PREFIX + secrets.token_hex(24)


def api_key_for(ticket: str) -> str:
    return API_PREFIX + salted_hmac("tiltyard.api-key", ticket, algorithm="sha256").hexdigest()[:48]


def digest(api_key: str) -> str:
    return hashlib.sha256(api_key.encode(errors="replace")).hexdigest()
