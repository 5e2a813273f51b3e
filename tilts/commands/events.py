"""The one place to hear that something happened: `committed.connect(receiver)`.

It is sent after each commit, on the command's own thread, with the tourney `before` and `after` as `Night`s. A
receiver must return at once, and hand slow work to a thread of its own. Its faults are logged, and fail nothing.
"""

from django.dispatch import Signal

committed = Signal()
