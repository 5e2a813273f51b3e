"""The Content Security Policy's parts that depend on the request."""

from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase


class PolicyMiddleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if not report_only:
            # Older Safaris do not count the site's own websocket address as 'self'.
            origins = {f"{request.scheme}://{request.get_host()}", settings.PUBLIC_URL}
            # A policy has no way to spell an IPv6 address.
            sockets = sorted(origin.replace("http", "ws", 1) for origin in origins if origin and "[" not in origin)
            parts.update = {"connect-src": sockets, **(parts.update or {})}
            if request.resolver_match and request.resolver_match.url_name == "overlay":
                parts.update["style-src"] = ["'self'", "'unsafe-inline'"]  # OBS injects its Custom CSS as an element
        return parts
