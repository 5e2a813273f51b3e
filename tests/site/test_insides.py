"""The launcher overrides and reads what daphne, autobahn and Twisted do not promise to keep."""

import subprocess
import sys
import tomllib
from importlib.metadata import version

import pytest

from tests.site.processes import ROOT, environment

# Before raising one of these, read what has changed in the classes that tourney_site/launcher extends.
READ_AGAINST = {"autobahn": (26, 11), "daphne": (4, 2), "Twisted": (26, 10)}
STALE_OVERRIDES = """
import re, django
django.setup()
from tourney_site.launcher import connections, http, server, websocket
for ours in (connections.Port, http.Request, http.Channel, http.Factory, websocket.Socket):
    theirs = ours.__base__
    print(*(name for name in vars(ours) if re.match("[a-z]+[A-Z]", name) and not hasattr(theirs, name)), end="")
"""


@pytest.mark.parametrize("package", READ_AGAINST)
def test_nothing_newer_than_what_was_read_is_installed_or_allowed(package):
    major, minor = READ_AGAINST[package]
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (bounds,) = (each for each in dependencies if each.startswith(f"{package}>="))
    assert bounds.endswith(f",<{major}.{minor + 1}")
    assert tuple(map(int, version(package).split(".")[:2])) <= (major, minor)


def test_each_override_still_overrides_something(tmp_path):
    """In a process of its own, because importing daphne installs a reactor."""
    command = [sys.executable, "-c", STALE_OVERRIDES]
    done = subprocess.run(command, env=environment(tmp_path), cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
