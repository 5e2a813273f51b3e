"""How large a request's body may be."""

from django.conf import settings

from tilts.access.priority import Priority
from tilts.refusals import TooLarge, Unidentified

STRANGERS_LIMIT = 2**20


def check_size(method: str, path: str, size: int, priority: Priority) -> None:
    is_archive = method == "POST" and path in settings.ARCHIVE_PATHS
    limit = settings.ARCHIVE_LIMIT if is_archive else settings.BODY_LIMIT
    if size > limit:
        raise TooLarge(f"That is too large to send here: the limit is {limit // 2**20} MB.")
    if size > STRANGERS_LIMIT and priority is not Priority.STAFF:
        if is_archive:
            raise Unidentified("Only a host can import an archive. Log in, or send a host's key.")
        raise TooLarge("That is too large to send here: the limit is 1 MB, unless you are the host or the herald.")
