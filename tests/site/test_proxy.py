from dataclasses import replace

import pytest

from tilts import addresses
from tilts.refusals import Invalid
from tilts.sharing.quick import QuickLink
from tourney_site.environment import public_url, trusted_proxies
from tourney_site.proxy import as_forwarded

FORWARDED = {"x_forwarded_for": "198.51.100.1, 203.0.113.7", "x_forwarded_proto": "https"}


def seen(peer, kind="http", **headers):
    pairs = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    scope = as_forwarded({"type": kind, "client": [peer, 1], "headers": pairs})
    return scope["client"][0], scope.get("scheme")


def test_without_a_public_address_no_header_is_believed():
    assert seen("127.0.0.1", **FORWARDED) == ("127.0.0.1", None)


@pytest.mark.parametrize(
    ("peer", "headers", "expected"),
    [
        ("127.0.0.1", FORWARDED, ("203.0.113.7", "https")),
        ("::ffff:127.0.0.1", FORWARDED | {"kind": "websocket"}, ("203.0.113.7", "wss")),
        ("10.1.2.3", FORWARDED, ("203.0.113.7", "https")),
        ("192.168.1.5", FORWARDED, ("192.168.1.5", None)),
        ("192.168.1.5", {"host": "example.org", "x_forwarded_proto": "http"}, ("192.168.1.5", "https")),
        ("127.0.0.1", {"host": "example.org", "x_forwarded_proto": "http"}, ("127.0.0.1", None)),
        ("127.0.0.1", {"x_forwarded_for": "unknown"}, ("127.0.0.1", "https")),
    ],
)
def test_only_the_proxy_is_believed(settings, peer, headers, expected):
    settings.PUBLIC_URL, settings.TRUSTED_PROXIES = "https://example.org", trusted_proxies("10.0.0.0/8, ::2")
    assert seen(peer, **headers) == expected


@pytest.mark.parametrize(
    ("given", "origin"),
    [("HTTPS://Example.org:443/", "https://example.org"), ("http://[::1]:8080", "http://[::1]:8080"), ("", "")],
)
def test_the_public_address_is_spelt_as_a_browser_would(given, origin):
    assert public_url(given) == origin


@pytest.mark.parametrize(
    "given",
    ["example.org", "ftp://example.org", "https://example.org/lists", "https://a@example.org", "http://a:99999"],
)
def test_a_public_address_is_an_origin_and_no_more(given):
    with pytest.raises(Invalid, match="TILTYARD_PUBLIC_URL"):
        public_url(given)


@pytest.mark.parametrize("url", ["", "https://quick.example"])
@pytest.mark.parametrize(
    ("peer", "headers", "expected"),
    [
        ("127.0.0.1", FORWARDED, ("203.0.113.7", "https")),
        ("::1", FORWARDED | {"kind": "websocket"}, ("203.0.113.7", "wss")),
        ("127.0.0.1", {"x_forwarded_for": "127.0.0.1"}, ("0.0.0.0", "https")),
        ("127.0.0.1", {"x_forwarded_proto": "https"}, ("0.0.0.0", "https")),
        ("127.0.0.1", {"host": "localhost:8000"}, ("127.0.0.1", None)),
        ("192.168.1.5", FORWARDED, ("192.168.1.5", None)),
    ],
)
def test_a_tunnels_visitor_never_passes_for_local(monkeypatch, url, peer, headers, expected):
    monkeypatch.setattr(addresses, "tunnel", replace(QuickLink.tunnel, url=url))
    assert seen(peer, **headers) == expected
