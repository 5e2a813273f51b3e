"""The ways in which a call to Discord fails. None carries the webhook's address."""


class Unreachable(Exception):
    """Try again later."""


class TooFast(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Gone(Exception):
    """The webhook has been deleted."""


class MessageDeleted(Exception):
    """By a moderator, presumably, so it is not posted again."""


class Rejected(Exception):
    """Discord will not take this one message: a server's word filter, say."""

    def __init__(self, code: int) -> None:
        self.code = code
