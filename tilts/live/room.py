"""How many sockets this process holds, and who gives way when that is all it can. A page that has none polls."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tilts.access import rates
from tilts.access.priority import Priority
from tilts.addresses import THROUGH_TUNNEL, is_loopback
from tilts.callers import address_of
from tilts.refusals import Unavailable

from .audience import Socket

TRY_LATER = 1013
MOST_FOR_A_KEY = 8
MOST_FOR_A_POST = 64  # a herald's link may be shared, and a host has several screens
MOST_FROM_AN_ADDRESS = 2000


class Occupant(NamedTuple):
    """Whoever opened a private socket."""

    name: str
    priority: Callable[[], Priority]  # it changes while the socket is open, as when the draw is made


class Room:
    def __init__(self) -> None:
        self._ceiling: float = math.inf
        self._crowd: dict[Socket, None] = {}  # each of these is in order of arrival
        self._private: dict[Socket, Occupant] = {}
        self._by_occupant: defaultdict[str, list[Socket]] = defaultdict(list)
        self._households: dict[Socket, str] = {}
        self._from_household: defaultdict[str, int] = defaultdict(int)
        self._closing: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._crowd) + len(self._private)

    def limit(self, most: int | None) -> None:
        """Hold at most so many sockets; None lifts the limit. Once serving, call it on the event loop."""
        self._ceiling = math.inf if most is None else most
        while len(self) > self._ceiling:
            socket = self._gives_way_to(Priority.SEATED)
            if socket is None:
                return
            self._turn_out(socket)

    def enter(self, socket: Socket, address: str, occupant: Occupant | None = None) -> None:
        """Raises `Unavailable` if there is no room, but never for a seated jouster or staff."""
        priority = occupant.priority() if occupant else Priority.STRANGER
        household = rates.household(address)
        if occupant:
            theirs = self._by_occupant.get(occupant.name, [])
            if len(theirs) >= (MOST_FOR_A_POST if priority is Priority.STAFF else MOST_FOR_A_KEY):
                self._turn_out(theirs[0])  # the oldest, which may be a sleeping phone's
        # Loopback is this computer, or a proxy that has not said whom it speaks for.
        greedy = self._from_household.get(household, 0) >= MOST_FROM_AN_ADDRESS and not is_loopback(address)
        if greedy and priority is Priority.STRANGER:
            raise Unavailable("This address has as many live connections as one may.")
        if len(self) >= self._ceiling:
            if lesser := self._gives_way_to(priority):
                self._turn_out(lesser)
            elif priority < Priority.SEATED:
                raise Unavailable("The server has as many live connections as it can hold.")
        self._households[socket] = household
        self._from_household[household] += 1
        if occupant:
            self._private[socket] = occupant
            self._by_occupant[occupant.name].append(socket)
        else:
            self._crowd[socket] = None

    def leave(self, socket: Socket) -> None:
        household = self._households.pop(socket, None)
        if household is None:
            return
        self._from_household[household] -= 1
        if not self._from_household[household]:
            del self._from_household[household]
        self._crowd.pop(socket, None)
        if occupant := self._private.pop(socket, None):
            self._by_occupant[occupant.name].remove(socket)
            if not self._by_occupant[occupant.name]:
                del self._by_occupant[occupant.name]

    def _gives_way_to(self, priority: Priority) -> Socket | None:
        """The latest spectator; else the latest of the lowest priority; else a knight's second socket."""
        if priority is Priority.STRANGER:
            return None
        if self._crowd:
            return next(reversed(self._crowd))
        priorities = {socket: occupant.priority() for socket, occupant in reversed(self._private.items())}
        lowest = min(priorities, key=priorities.__getitem__, default=None)
        if lowest and priorities[lowest] < min(priority, Priority.SEATED):
            return lowest
        for oldest, *others in self._by_occupant.values():
            if others and priorities[oldest] <= min(priority, Priority.SEATED):
                return oldest
        return None

    def _turn_out(self, socket: Socket) -> None:
        self.leave(socket)
        task = asyncio.create_task(socket.close(TRY_LATER))
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)


room = Room()
tunnel_room = Room()  # those of them that came by the tunnel, whose ceiling does not bind the room's Wi-Fi


def enter_rooms(socket: Socket, scope: Mapping[str, Any], occupant: Occupant | None = None) -> None:
    """Call `leave_rooms` afterwards, even if this raises."""
    address = address_of(scope)
    if tunnel := scope.get(THROUGH_TUNNEL):
        tunnel_room.limit(tunnel.most_sockets)
        tunnel_room.enter(socket, address, occupant)
    room.enter(socket, address, occupant)


def leave_rooms(socket: Socket) -> None:
    room.leave(socket)
    tunnel_room.leave(socket)
