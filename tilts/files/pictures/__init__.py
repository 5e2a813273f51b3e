"""Pictures to post: the champion, and the draw. Each is an SVG, which another process turns into a PNG."""

import logging
import subprocess
import sys
import threading
from functools import lru_cache

from tilts.models.night import Night
from tilts.refusals import Unavailable

from . import card, chart, rasteriser

PICTURES_KEPT = 8
LONGEST_SECONDS = 60

logger = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()  # the largest takes some 150 MB


@lru_cache(maxsize=PICTURES_KEPT)
def _rasterised(svg: str) -> bytes:
    program = [sys.executable, "-P", rasteriser.__file__]
    try:
        return subprocess.run(
            program, input=svg.encode(), capture_output=True, check=True, timeout=LONGEST_SECONDS
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        logger.error("A picture could not be drawn: %s %s", error, getattr(error, "stderr", ""))
        raise Unavailable("The picture could not be drawn just now. Try again in a moment.") from error


def _png(svg: str) -> bytes:
    with _one_at_a_time:
        return _rasterised(svg)


def champion(night: Night) -> bytes:
    """The size of a link's preview. With no champion, it announces the tourney."""
    return _png(night.remember("champion picture", night.tourney.version, lambda: card.svg(night)))


def draw(night: Night) -> bytes:
    """The brackets and tables. Before the draw, the roll."""
    return _png(night.remember("draw picture", night.draw_stamp, lambda: chart.svg(night)))
