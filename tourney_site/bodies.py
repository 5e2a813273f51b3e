"""How large a request's body may be."""

import json

from django.conf import settings

from tilts.refusals import Refusal, TooLarge


def check_size(method: str, path: str, size: int) -> None:
    limit = settings.ARCHIVE_LIMIT if method == "POST" and path in settings.ARCHIVE_PATHS else settings.BODY_LIMIT
    if size > limit:
        raise TooLarge(f"That is too large to send here: the limit is {limit // 2**20} MB.")


def detail(refusal: Refusal) -> bytes:
    """The body of an answer that is given before any view is reached."""
    return json.dumps({"detail": str(refusal)}).encode()
