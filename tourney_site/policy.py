"""The Content Security Policy's one part that depends on the request."""

from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase


class SocketPolicyMiddleware(CSPMiddleware):
    """Names the site's own websocket address, which older Safaris do not count as 'self'."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if not report_only:
            origins = {f"{request.scheme}://{request.get_host()}", settings.PUBLIC_URL}
            # A policy has no way to spell an IPv6 address.
            sockets = sorted(origin.replace("http", "ws", 1) for origin in origins if origin and "[" not in origin)
            parts.update = {"connect-src": sockets, **(parts.update or {})}
        return parts
