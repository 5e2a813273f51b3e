from types import SimpleNamespace

import ifaddr
import pytest

from tests.doors.callers import Browser, Page
from tests.guild import Refused
from tilts import addresses
from tilts.addresses import Address, _listed_networks, lan_addresses, site_address


@pytest.fixture
def adapters(monkeypatch):
    def fit(**ips):
        found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in ips.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
        _listed_networks.cache_clear()

    yield fit
    _listed_networks.cache_clear()


def test_adapters_are_listed_again_only_after_a_while(adapters, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(addresses, "time", clock)
    adapters(en0="192.168.1.9")
    assert lan_addresses() == ["192.168.1.9"]
    monkeypatch.setattr(ifaddr, "get_adapters", list)
    assert lan_addresses() == ["192.168.1.9"]
    clock.monotonic = lambda: addresses.RELISTING_SECONDS
    assert lan_addresses() == []


def test_the_wifi_comes_before_virtual_adapters(adapters):
    adapters(
        lo="127.0.0.1", vmnet8="192.168.0.1", eth1="169.254.3.3", eth0="10.0.0.4", en0="192.168.1.9", six=("::1", 0, 0)
    )
    assert lan_addresses() == ["192.168.1.9", "10.0.0.4", "192.168.0.1"]


@pytest.mark.parametrize(
    ("bind", "host", "url", "reach"),
    [
        ("0.0.0.0", "localhost:8000", "http://192.168.1.9:8000", "lan"),
        ("::", "[::1]:8000", "http://192.168.1.9:8000", "lan"),
        ("127.0.0.1", "localhost:8000", "http://localhost:8000", "local"),
        ("0.0.0.0", "10.0.0.4:8000", "http://10.0.0.4:8000", "lan"),
        ("0.0.0.0", "laptop.local", "http://laptop.local", "lan"),
        ("0.0.0.0", "example.org", "http://example.org", "public"),
    ],
)
def test_links_use_an_address_that_others_can_reach(adapters, settings, rf, bind, host, url, reach):
    adapters(en0="192.168.1.9")
    settings.BIND = bind
    assert site_address(rf.get("/", HTTP_HOST=host)) == Address(url, reach)


def test_with_no_network_links_are_local(adapters, settings, rf):
    adapters(lo="127.0.0.1")
    settings.BIND = "0.0.0.0"
    assert site_address(rf.get("/", HTTP_HOST="127.0.0.1:80")) == Address("http://127.0.0.1:80", "local")


def test_the_public_address_wins(settings, rf):
    settings.PUBLIC_URL = "https://example.org"
    assert site_address(rf.get("/", HTTP_HOST="localhost")) == Address("https://example.org", "public")


def test_the_owners_choice_of_network_follows_its_adapter(adapters, settings, rf, host, tmp_path):
    def link():
        return site_address(rf.get("/", HTTP_HOST="localhost:8000")).url

    settings.BIND = "0.0.0.0"
    settings.DATA_DIR = tmp_path
    adapters(cable="192.168.56.1", wifi="10.0.0.4")
    browser = Browser.of_host(host)
    browser.send("/host/site/", {"adapter": "wifi"})
    assert link() == "http://10.0.0.4:8000"
    assert Page(browser.get("/host/site/")).form("adapter").values["adapter"] == ["wifi"]
    adapters(cable="192.168.56.1", wifi="10.0.0.5")
    assert link() == "http://10.0.0.5:8000"
    adapters(cable="192.168.56.1")
    assert link() == "http://192.168.56.1:8000"
    with pytest.raises(Refused, match="not connected"):
        host.post("/network", adapter="wifi")
    adapters(cable="192.168.56.1", wifi="10.0.0.5")
    assert host.get("/network")["chosen"] == "wifi"
    assert host.post("/network", adapter=None)["chosen"] is None
