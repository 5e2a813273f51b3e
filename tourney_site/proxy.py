"""Who is really asking, and over what, when a proxy or tunnel stands in front."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase, HttpResponseRedirect
from django.http.request import split_domain_port

from tilts import addresses
from tilts.addresses import THROUGH_TUNNEL, Tunnel, as_ip, is_loopback
from tilts.callers import Scope, address_of

LOCAL_VISIT = "tiltyard.local_visit"
UNKNOWN_VISITOR = "0.0.0.0"


def as_forwarded(scope: Scope) -> Scope:
    """An HTTP or websocket scope with the visitor's own address and scheme."""
    scope["root_path"] = ""  # daphne takes this from a header that anyone can send
    peer = address_of(scope) or "127.0.0.1"  # a Unix socket's peer has no address
    if settings.PUBLIC_URL:
        return _from_proxy(scope, peer)
    tunnel = addresses.tunnel
    if tunnel and _came_through(tunnel, scope, peer):
        return _from_tunnel(tunnel, scope)
    return scope


def _came_through(tunnel: Tunnel, scope: Scope, peer: str) -> bool:
    """The tunnel's program runs on this computer, but so does the owner's browser."""
    if not (is_loopback(peer) or peer == settings.BIND):
        return False
    if _last(scope, b"x-forwarded-for") or _last(scope, b"x-forwarded-proto"):
        return True
    return tunnel.url == "https://" + _last(scope, b"host")


def _from_tunnel(tunnel: Tunnel, scope: Scope) -> Scope:
    """Nothing is left in it that could pass for a visit from this computer."""
    scope[THROUGH_TUNNEL] = tunnel
    ip = as_ip(_last(scope, b"x-forwarded-for"))
    scope["client"] = [str(ip) if ip and not ip.is_loopback else UNKNOWN_VISITOR, 0]
    if _last(scope, b"x-forwarded-proto") != "http":
        scope["scheme"] = "https" if scope["type"] == "http" else "wss"
    if is_loopback(split_domain_port(_last(scope, b"host"))[0]):
        others = [(name, value) for name, value in scope["headers"] if name != b"host"]
        scope["headers"] = [*others, (b"host", urlsplit(tunnel.url).netloc.encode())]
    return scope


def _from_proxy(scope: Scope, peer: str) -> Scope:
    trusted = _is_trusted(peer)
    host = _last(scope, b"host")
    client = _last(scope, b"x-forwarded-for") if trusted else ""
    protocol = _last(scope, b"x-forwarded-proto") if trusted else ""
    if ip := as_ip(client):
        scope["client"] = [str(ip), 0]
    if protocol in ("https", "wss") or (not protocol and _is_presumed_secure(host, trusted)):
        scope["scheme"] = "https" if scope["type"] == "http" else "wss"
    scope[LOCAL_VISIT] = is_loopback(peer) and is_loopback(split_domain_port(host)[0]) and not (client or protocol)
    return scope


def _is_trusted(peer: str) -> bool:
    ip = as_ip(peer)
    return ip is not None and (ip.is_loopback or any(ip in network for network in settings.TRUSTED_PROXIES))


def _is_presumed_secure(host: str, trusted: bool) -> bool:
    """A proxy that does not say is taken to have ended TLS; redirecting it to itself would loop."""
    public = urlsplit(settings.PUBLIC_URL)
    return public.scheme == "https" and (trusted or split_domain_port(host)[0] == split_domain_port(public.netloc)[0])


def _last(scope: Scope, name: bytes) -> str:
    """A header's last item: the nearest proxy wrote that one, and the visitor may have written the rest."""
    values: list[bytes] = [value for key, value in scope["headers"] if key == name]
    return values[-1].decode("latin-1").rpartition(",")[2].strip().lower() if values else ""


class LocalVisitMiddleware:
    """Lets the host log in at http://localhost although the public address is https.

    Such a visit passed for https to escape the redirect. From here on it is plain http, as its Origin will say.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not (isinstance(request, ASGIRequest) and request.scope.get(LOCAL_VISIT)):
            return self.get_response(request)
        request.scope = {**request.scope, "scheme": "http"}
        response = self.get_response(request)
        # Safari keeps no secure cookie from localhost. 127.0.0.1 may be a proxy that sends no headers.
        if split_domain_port(request.headers["Host"])[0] == "localhost":
            for cookie in response.cookies.values():
                cookie["secure"] = ""
        return response


class TunnelMiddleware:
    """Holds the link's visitors to its name and to https. Django's settings for that would bind the Wi-Fi's too."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        tunnel = addresses.tunnel_of(request)
        if tunnel is None:
            return self.get_response(request)
        origin = f"https://{request.get_host().lower()}"
        if tunnel.url and origin != tunnel.url:
            return HttpResponseBadRequest("That is not this site's address.", content_type="text/plain")
        if not request.is_secure():
            return HttpResponseRedirect(origin + request.get_full_path(), preserve_request=True)
        response = self.get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = True
        return response
