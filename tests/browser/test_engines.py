"""The other two engines. They call home, so each night has a network of its own, with nothing but loopback."""

import os
import subprocess
import sys

import pytest

from tests.site.processes import ROOT

# With processes of its own too, nothing outlives the night, however it ends.
CUT_OFF = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
# `timeout` comes first also because xvfb-run hangs as process 1.
ON_A_SCREEN = ["timeout", "300", "xvfb-run", "--auto-servernum"]


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_a_short_night_runs_from_the_hosts_link_to_a_champion(engine, tmp_path):
    night = [sys.executable, "-m", "tests.browser.short_night", engine, tmp_path]
    done = subprocess.run(
        [*CUT_OFF, *ON_A_SCREEN, *night],
        cwd=ROOT,
        env=os.environ | {"HOME": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
