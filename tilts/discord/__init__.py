"""Posts each night to its guild's Discord channel.

No command waits for any of it. `messages` says what the channel should hold, the database what it does hold, and a
`Courier` sends the difference. So whatever an outage or a restart interrupts is simply still to be done.
"""

from .threads import tend

__all__ = ["tend"]
