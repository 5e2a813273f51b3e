"""Keeps private links out of the log."""

import logging
import re

PRIVATE_LINK = re.compile(r"(/|%2F)k\1[^/\s'\"]+", re.IGNORECASE)


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return PRIVATE_LINK.sub("/k/[private]", super().format(record))
