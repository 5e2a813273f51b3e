"""Where other people can reach this site: the base of every link and QR code."""

import time
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import Literal, NamedTuple

import ifaddr
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest
from django.http.request import split_domain_port

# Adapters of containers, virtual machines and VPNs, which a phone on the same Wi-Fi cannot reach.
VIRTUAL_PREFIXES = ("br-", "bridge", "docker", "tap", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg", "zt")
VIRTUAL_WORDS = ("hyper-v", "tailscale", "virtual", "vmware", "vpn")
LAN_SUFFIXES = (".local", ".lan", ".home", ".home.arpa", ".internal")
RELISTING_SECONDS = 10


@dataclass(frozen=True)
class Address:
    url: str  # with no closing slash
    reach: Literal["public", "lan", "local"]


class Network(NamedTuple):
    adapter: str
    ip: str


class Pace(NamedTuple):
    """How often some pages may poll, in seconds."""

    between_any: float
    shortest_wait: int
    longest_wait: int


@dataclass(frozen=True)
class Tunnel:
    """A way in from the internet that this process has opened, and how much it can carry."""

    most_sockets: int | None
    crowd_pace: Pace
    players_pace: Pace
    url: str = ""  # once it works


THROUGH_TUNNEL = "tiltyard.tunnel"  # in the scope of a request that came by it
tunnel: Tunnel | None = None  # set by tilts.sharing for as long as its program runs


def as_ip(host: str) -> IPv4Address | IPv6Address | None:
    try:
        ip = ip_address(host.strip("[]"))
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def is_loopback(host: str) -> bool:
    ip = as_ip(host)
    return ip.is_loopback if ip else host == "localhost"


def public_url() -> str:
    """The site's address on the internet just now, or "" if it has none."""
    present = tunnel
    return settings.PUBLIC_URL or (present.url if present else "")


def is_public() -> bool:
    """Whether the site can be reached from the internet just now."""
    return bool(public_url())


def tunnel_of(request: HttpRequest) -> Tunnel | None:
    """The tunnel that this request came by, if any."""
    return request.scope.get(THROUGH_TUNNEL) if isinstance(request, ASGIRequest) else None


def is_on_the_internet(address: str) -> bool:
    ip = as_ip(address)
    return ip is not None and ip.is_global


def networks() -> list[Network]:
    """This machine's IPv4 addresses, the likeliest to be the room's Wi-Fi first."""
    return _listed_networks(time.monotonic() // RELISTING_SECONDS)


@lru_cache(maxsize=1)
def _listed_networks(period: float) -> list[Network]:
    """Kept for that period, since every page asks, and Windows is slow to list its adapters."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(VIRTUAL_PREFIXES) or any(word in name for word in VIRTUAL_WORDS)
        for ip in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (ip.is_loopback or ip.is_link_local or ip.is_unspecified):
                is_usual = str(ip).startswith("192.")  # from a home router
                ranked.append((virtual, not ip.is_private, not is_usual, ip, adapter.nice_name))
    return [Network(adapter, str(ip)) for *_, ip, adapter in sorted(ranked)]


def lan_addresses() -> list[str]:
    return list(dict.fromkeys(network.ip for network in networks()))


def network_file() -> Path:
    """Holds the name of the adapter that the owner chose. Its address may differ from day to day."""
    return Path(settings.DATA_DIR) / "adapter.txt"


def chosen_network() -> Network | None:
    """None if the owner has chosen none, or theirs is not connected."""
    try:
        adapter = network_file().read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return None
    return next((network for network in networks() if network.adapter == adapter), None)


def listens_everywhere() -> bool:
    bind = as_ip(settings.BIND)
    return bind is not None and bind.is_unspecified


def site_address(request: HttpRequest) -> Address:
    if url := public_url():
        return Address(url, "public")
    return shareable_address(*split_domain_port(request.get_host()), scheme=request.scheme or "http")


def shareable_address(host: str, port: str, scheme: str = "http") -> Address:
    """The address as given, unless the server listens on the LAN as well and has a better one there."""
    if listens_everywhere() and _reach(host) != "public":
        if chosen := chosen_network():
            host = chosen.ip
        elif is_loopback(host):
            host = next(iter(lan_addresses()), host)
    return Address(f"{scheme}://{host}:{port}" if port else f"{scheme}://{host}", _reach(host))


def _reach(host: str) -> Literal["public", "lan", "local"]:
    if is_loopback(host):
        return "local"
    ip = as_ip(host)
    public = ip.is_global if ip else "." in host and not host.endswith(LAN_SUFFIXES)
    return "public" if public else "lan"
