"""A screen is a tree of regions. Each is rendered once per change, and only those that changed are sent.

A frame is JSON. `put` maps a region's id to its HTML without its children; `order` maps a region's id to the ids
of its children, so it also says which have gone. `v` is the tourney's version.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, cast

from django.template import engines
from django.template.backends.jinja2 import Jinja2
from markupsafe import Markup
from pydantic_core import to_json

INNER = Markup("<!--inner-->")  # where a region's macro wants its children
FRAME_BYTES = 8000


@cache
def _macro(name: str) -> Callable[[str, object], str]:
    template, macro = name.split(".")
    module = cast(Jinja2, engines["jinja2"]).env.get_template(f"regions/{template}.html").module
    return cast(Callable[[str, object], str], getattr(module, macro))


class Region:
    """The macro sees nothing but `view`, so equal views mean equal HTML."""

    __slots__ = ("_shell", "children", "id", "macro", "view")

    def __init__(self, id: str, macro: str, view: object = None, children: Sequence["Region"] = ()) -> None:
        self.id = id
        self.macro = macro
        self.view = view
        self.children = children
        self._shell: str | None = None

    @property
    def shell(self) -> str:
        if self._shell is None:
            self._shell = str(_macro(self.macro)(self.id, self.view)).strip()
        return self._shell

    def __html__(self) -> str:
        return self.shell.replace(INNER, "".join(child.__html__() for child in self.children))


class Change(NamedTuple):
    kind: str  # "put" or "order"
    id: str
    content: str | list[str]


def changes(before: Sequence[Region], after: Sequence[Region]) -> Iterator[Change]:
    """Children come before the order that places them."""
    known = {region.id: region for region in before}
    for region in after:
        was = known.get(region.id)
        if was is region:
            continue
        if was is None or was.macro != region.macro or was.view != region.view:
            yield Change("put", region.id, region.shell)
        else:
            region._shell = was._shell
        may_have_lost_children = bool(was.children) if was else INNER in region.shell
        if region.children or may_have_lost_children:
            yield from changes(was.children if was else (), region.children)
            ids = [child.id for child in region.children]
            if was is None or ids != [child.id for child in was.children]:
                yield Change("order", region.id, ids)


def encode(message: dict[str, Any]) -> str:
    return to_json(message).decode()


def _frame(version: int, batch: Iterable[Change], **more: object) -> str:
    message: dict[str, Any] = {"v": version, **more}
    for kind, region_id, content in batch:
        message.setdefault(kind, {})[region_id] = content
    return encode(message)


def whole(version: int, regions: Sequence[Region]) -> str:
    return _frame(version, changes((), regions), whole=True)


def frames(version: int, found: Sequence[Change]) -> list[str]:
    """One frame if it fits. Otherwise several, in the screen's order, which puts the lists first."""
    if not found:
        return []
    frame = _frame(version, found)
    if len(frame.encode()) <= FRAME_BYTES:
        return [frame]
    batches: list[list[Change]] = [[]]
    room = FRAME_BYTES - 50
    for change in found:
        size = len(encode({change.id: change.content}).encode())
        if size > room and batches[-1]:
            batches.append([])
            room = FRAME_BYTES - 50
        batches[-1].append(change)
        room -= size
    return [_frame(version, batch) for batch in batches]
