from tilts.rules.tilt import Tilt
from tilts.voice.passes import tell_passes
from tilts.voice.people import ANYONE
from tilts.voice.speaker import Speaker


def rehearse(speaker: Speaker, tilt: Tilt) -> None:
    tell_passes(speaker, tilt, (ANYONE, ANYONE))
