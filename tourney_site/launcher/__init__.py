"""Runs daphne in this process, fitted for ten thousand websockets and for strangers.

Only this package touches the insides of daphne, autobahn and Twisted. pyproject.toml holds them to the versions that
it was read against, and tests/site/test_insides.py fails when one is raised.
"""

from .server import Launcher, raise_open_file_limit

__all__ = ["Launcher", "raise_open_file_limit"]
