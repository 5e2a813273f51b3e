"""Django's SQLite backend, which can put off taking the lock, and waits out another program's only once.

If every writer waited in turn, they would hold all the worker threads, and nothing could be read either.
"""

from django.db import OperationalError
from django.db.backends.sqlite3 import base

SECOND_WAIT_SECONDS = 0.02


class DatabaseWrapper(base.DatabaseWrapper):
    locked_out = False  # for every thread's connection
    begins_late = False  # whoever sets this calls `begin` before the transaction's first write

    def _start_transaction_under_autocommit(self) -> None:
        if not self.begins_late:
            self.begin()

    def begin(self) -> None:
        self.begins_late = False
        hurried = DatabaseWrapper.locked_out
        if hurried:
            self._wait_at_most(SECOND_WAIT_SECONDS)
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            DatabaseWrapper.locked_out = False
        except OperationalError:
            DatabaseWrapper.locked_out = True
            raise
        finally:
            if hurried:
                self._wait_at_most(self.settings_dict["OPTIONS"]["timeout"])

    def _wait_at_most(self, seconds: float) -> None:
        self.connection.execute(f"PRAGMA busy_timeout={round(seconds * 1000)}")
