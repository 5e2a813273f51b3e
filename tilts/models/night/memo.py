"""What has been worked out for a tourney, kept from one version to the next until nobody asks for it any more."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
VERSIONS_KEPT = 200


class Memo:
    def __init__(self, source: "Memo | None" = None) -> None:
        self._source = source  # which is read, but never written to
        self._recent: dict[Hashable, tuple[object, Any]] = {}
        self._older: dict[Hashable, tuple[object, Any]] = {}
        self._versions = 0

    def last(self, name: Hashable) -> tuple[Any, Any] | None:
        """What it was valid for, and what was kept."""
        own = self._recent.get(name) or self._older.get(name)
        return own or (self._source.last(name) if self._source else None)

    def get(self, name: Hashable, valid_for: object, build: Callable[[], T]) -> T:
        kept: tuple[object, T] | None = self.last(name)
        if kept is None or kept[0] != valid_for:
            kept = (valid_for, build())
        self._recent[name] = kept
        return kept[1]

    def age(self) -> None:
        """Called for each new version."""
        self._versions += 1
        if self._versions % VERSIONS_KEPT == 0:
            self._older = self._recent
            self._recent = {}
