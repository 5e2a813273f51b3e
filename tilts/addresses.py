"""Where other people can reach this site: the base of every link and QR code."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Literal

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

# Adapters of containers, virtual machines and VPNs, which a phone on the same Wi-Fi cannot reach.
VIRTUAL_PREFIXES = ("br-", "bridge", "docker", "tap", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg", "zt")
VIRTUAL_WORDS = ("hyper-v", "tailscale", "virtual", "vmware", "vpn")
LAN_SUFFIXES = (".local", ".lan", ".home", ".home.arpa", ".internal")


@dataclass(frozen=True)
class Address:
    url: str  # with no closing slash
    reach: Literal["public", "lan", "local"]


def as_ip(host: str) -> IPv4Address | IPv6Address | None:
    try:
        ip = ip_address(host.strip("[]"))
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def is_loopback(host: str) -> bool:
    ip = as_ip(host)
    return ip.is_loopback if ip else host == "localhost"


def is_public() -> bool:
    """Whether the site can be reached from the internet just now."""
    return bool(settings.PUBLIC_URL)


def is_on_the_internet(address: str) -> bool:
    ip = as_ip(address)
    return ip is not None and ip.is_global


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be the room's Wi-Fi first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(VIRTUAL_PREFIXES) or any(word in name for word in VIRTUAL_WORDS)
        for ip in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (ip.is_loopback or ip.is_link_local or ip.is_unspecified):
                ranked.append((virtual, not ip.is_private, ip.packed[0] != 192, ip))
    return list(dict.fromkeys(str(ip) for *_, ip in sorted(ranked)))


def site_address(request: HttpRequest) -> Address:
    if settings.PUBLIC_URL:
        return Address(settings.PUBLIC_URL, "public")
    return shareable_address(*split_domain_port(request.get_host()), scheme=request.scheme or "http")


def shareable_address(host: str, port: str, scheme: str = "http") -> Address:
    """The address as given, unless it is loopback and the server listens on the LAN as well."""
    bind = as_ip(settings.BIND)
    if is_loopback(host) and bind and bind.is_unspecified:
        host = next(iter(lan_addresses()), host)
    return Address(f"{scheme}://{host}:{port}" if port else f"{scheme}://{host}", _reach(host))


def _reach(host: str) -> Literal["public", "lan", "local"]:
    if is_loopback(host):
        return "local"
    ip = as_ip(host)
    public = ip.is_global if ip else "." in host and not host.endswith(LAN_SUFFIXES)
    return "public" if public else "lan"
