"""The owner stops the site from a page, as Ctrl-C would."""

import signal
import threading

from django.conf import settings

from tilts.refusals import Illegal

FAREWELL_SECONDS = 1  # for the answer to reach the owner

is_own_process = False  # the `tiltyard` command sets it; under any other server, that server says when to stop


def is_possible() -> bool:
    """One of several processes could stop only itself."""
    return is_own_process and not settings.DATABASE_URL


def stop_soon() -> None:
    if not is_possible():
        raise Illegal("This site cannot be stopped from here. Whoever set up its server can stop it there.")
    timer = threading.Timer(FAREWELL_SECONDS, signal.raise_signal, [signal.SIGTERM])
    timer.daemon = True
    timer.start()
