"""Hosts' logins. This module is the site's SESSION_ENGINE."""

from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        """A cookie can spell a NUL, which PostgreSQL refuses even to look for."""
        super().__init__(session_key if session_key and session_key.isalnum() else None)
