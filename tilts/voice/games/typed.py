from typing import Any

from tilts.voice.passes import tell_points
from tilts.voice.people import ANYONE
from tilts.voice.speaker import Speaker


def rehearse(speaker: Speaker, position: Any) -> None:
    list(tell_points(speaker, position.tally, (ANYONE, ANYONE)))
