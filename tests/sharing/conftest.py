import pytest

from tests.sharing.tunnels import Tunnels, eventually
from tilts import sharing
from tilts.sharing import cloudflared, keeper


@pytest.fixture
def tunnels(tmp_path_factory, monkeypatch, settings):
    tunnels = Tunnels(tmp_path_factory.mktemp("tunnels"))
    for name, value in tunnels.variables.items():
        monkeypatch.setenv(name, value)
    settings.DATA_DIR = tmp_path_factory.mktemp("data")
    monkeypatch.setattr(cloudflared, "LATEST_RELEASE", (tunnels.folder / "no-release").as_uri())
    monkeypatch.setattr(keeper, "LOOK_SECONDS", 0.02)
    monkeypatch.setattr(keeper, "FIRST_REST_SECONDS", 0.02)
    return tunnels


@pytest.fixture
def announced(tunnels):
    """While the site may be shared. It holds what the console would be told."""
    told = []
    with sharing.available(8123, announce=told.append):
        yield told
    assert tunnels.running() == []


@pytest.fixture
def becomes(host):
    def wait(state):
        return eventually(lambda: (found := host.get("/sharing"))["state"] == state and found)

    return wait
