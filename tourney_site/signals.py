"""However the terminal ends a command, it stops as it would for Ctrl-C."""

import signal
import sys
import time
from types import FrameType

from tilts import stopping

WINDOWS_CLOSE_EVENTS = (2, 5, 6)  # the window is closed, the user logs off, the computer shuts down
WINDOWS_GRACE_SECONDS = 10

_in_use: list[object] = []  # Windows calls the handler without holding a reference to it


def stop_in_good_order() -> None:
    stopping.is_own_process = True
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        import ctypes

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_console_event)
        _in_use.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        signal.signal(signal.SIGBREAK, _terminate)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup means that it should carry on
        signal.signal(signal.SIGHUP, _terminate)


def on_console_event(event: int) -> bool:
    """Windows calls this on a thread of its own, and kills the process as soon as it returns."""
    if event not in WINDOWS_CLOSE_EVENTS:
        return False
    signal.raise_signal(signal.SIGTERM)
    time.sleep(WINDOWS_GRACE_SECONDS)
    return True


def _terminate(number: int, frame: FrameType | None) -> None:
    signal.raise_signal(signal.SIGTERM)  # which Twisted handles while it is serving
